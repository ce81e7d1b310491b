// Package zmtp speaks as much of ZeroMQ's wire protocol as Gazebo uses: ZMTP 3.0
// with the NULL mechanism (RFC 23). Each connection has its own goroutines and its
// own bounded queue, so a peer that stops reading holds up nobody else.
package zmtp

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
)

// The bits of a frame's first byte.
const (
	flagMore    = 1
	flagLong    = 2
	flagCommand = 4
)

const (
	maxFrames = 16
	// trustedLength is how much is allocated on a peer's word alone. Beyond it, memory follows what arrives.
	trustedLength = 1 << 20
)

var (
	errMalformed = errors.New("the peer does not follow ZMTP 3")
	errTooLarge  = errors.New("the message is too large")
)

// Message is the frames that travel together.
type Message [][]byte

// weight is roughly the memory that a queued message holds.
func (m Message) weight() int {
	const overhead = 32
	total := 0
	for _, frame := range m {
		total += overhead + len(frame)
	}
	return total
}

func appendHeader(to []byte, flags byte, length int) []byte {
	if length > math.MaxUint8 {
		return binary.BigEndian.AppendUint64(append(to, flags|flagLong), uint64(length))
	}
	return append(to, flags, byte(length))
}

// writeMessage leaves any error in w, whose Flush returns it.
func writeMessage(w *bufio.Writer, message Message) {
	for i, frame := range message {
		var flags byte
		if i < len(message)-1 {
			flags = flagMore
		}
		_, _ = w.Write(appendHeader(w.AvailableBuffer(), flags, len(frame)))
		_, _ = w.Write(frame)
	}
}

// readMessage returns the next message of at most limit bytes. It skips commands.
// With an error come the frames that were read before it.
func readMessage(r *bufio.Reader, limit int) (Message, error) {
	var message Message
	for len(message) < maxFrames {
		flags, body, err := readFrame(r, limit)
		if err != nil {
			return message, err
		}
		if flags&flagCommand != 0 {
			continue
		}
		limit -= len(body)
		message = append(message, body)
		if flags&flagMore == 0 {
			return message, nil
		}
	}
	return message, errMalformed
}

func readFrame(r *bufio.Reader, limit int) (flags byte, body []byte, err error) {
	if flags, err = r.ReadByte(); err != nil {
		return 0, nil, err
	}
	var field [8]byte
	start := len(field) - 1
	if flags&flagLong != 0 {
		start = 0
	}
	if _, err := io.ReadFull(r, field[start:]); err != nil {
		return 0, nil, err
	}
	length := binary.BigEndian.Uint64(field[:])
	if flags&^(flagMore|flagLong|flagCommand) != 0 {
		return 0, nil, errMalformed
	}
	if length > uint64(limit) {
		return 0, nil, errTooLarge
	}
	body, err = readBody(r, int(length))
	return flags, body, err
}

func readBody(r io.Reader, length int) ([]byte, error) {
	var body []byte
	for len(body) < length {
		have := len(body)
		part := min(length-have, max(trustedLength, 3*have))
		body = slices.Grow(body, part)[:have+part]
		if _, err := io.ReadFull(r, body[have:]); err != nil {
			return nil, err
		}
	}
	return body, nil
}
