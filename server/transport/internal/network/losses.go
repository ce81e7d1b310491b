package network

import (
	"fmt"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport/internal/zmtp"
)

// maxLosses bounds the warnings, and what is remembered of them.
const maxLosses = 100

var errReplyTooLarge = fmt.Errorf("its reply is larger than the limit of %d MiB", maxMessageBytes>>20)

// refuse tells of a message or a request that is too large. Both start with their name.
func (e *Endpoint) refuse(start zmtp.Message) {
	if len(start) > 0 {
		e.warnOnce(problem.Place{}.
			Warningf("another process sent more than the limit of %d MiB to %.200s, so its connection is closed",
				maxMessageBytes>>20, e.plainName(string(start[0]))).
			Advise("send smaller messages"))
	}
}

// warnOnce is for a loss that would repeat with each message. The endpoint must not be locked.
func (e *Endpoint) warnOnce(warning problem.Problem) {
	e.mu.Lock()
	isNews := !e.warned[warning.Message] && len(e.warned) < maxLosses
	if isNews {
		e.warned[warning.Message] = true
	}
	e.mu.Unlock()
	if isNews {
		e.report(warning)
	}
}
