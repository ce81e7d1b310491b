package plugintest

import (
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/transport"
)

// Ask calls a service, and runs the UI thread until it answers.
func Ask[Reply proto.Message](f *Fixture, service string, request proto.Message) (reply Reply) {
	f.t.Helper()
	answered := false
	transport.CallAsync(f.Host().Node(), service, request, func(got Reply, err error) {
		if reply, answered = got, true; err != nil {
			f.t.Errorf("%s: %v", service, err)
		}
	})
	f.Until("an answer from "+service, func() bool { return answered })
	return reply
}
