package zmtp

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"strings"
)

// SocketType is the part that one end of a connection plays.
type SocketType string

// The socket types that Gazebo uses.
const (
	Pub    SocketType = "PUB"
	Sub    SocketType = "SUB"
	Router SocketType = "ROUTER"
)

var counterpart = map[SocketType]SocketType{Pub: Sub, Sub: Pub, Router: Router}

const (
	greetingLength = 64
	signatureEnd   = 9
	majorVersion   = 10
	mechanismStart = 12
	mechanismEnd   = 32

	readyCommand   = "\x05READY"
	maxReadyLength = 4096
)

// opening returns the greeting and the READY command. They go out together, without
// waiting for the peer's, because Gazebo allows a new connection only 100 ms.
func opening(socket SocketType, identity string) []byte {
	greeting := make([]byte, greetingLength)
	greeting[0], greeting[signatureEnd], greeting[majorVersion] = 0xFF, 0x7F, 3
	copy(greeting[mechanismStart:], "NULL")

	ready := appendProperty([]byte(readyCommand), "Socket-Type", string(socket))
	if socket == Router {
		ready = appendProperty(ready, "Identity", identity)
	}
	return append(appendHeader(greeting, flagCommand, len(ready)), ready...)
}

func appendProperty(to []byte, name, value string) []byte {
	to = append(append(to, byte(len(name))), name...)
	return append(binary.BigEndian.AppendUint32(to, uint32(len(value))), value...)
}

// readOpening reads the peer's greeting and READY command, and checks that it can talk to socket.
func readOpening(r *bufio.Reader, socket SocketType) error {
	var greeting [greetingLength]byte
	if _, err := io.ReadFull(r, greeting[:]); err != nil {
		return err
	}
	mechanism := bytes.TrimRight(greeting[mechanismStart:mechanismEnd], "\x00")
	if greeting[0] != 0xFF || greeting[signatureEnd] != 0x7F || greeting[majorVersion] < 3 || string(mechanism) != "NULL" {
		return errMalformed
	}
	flags, command, err := readFrame(r, maxReadyLength)
	if err != nil {
		return err
	}
	properties, isReady := bytes.CutPrefix(command, []byte(readyCommand))
	if flags&flagCommand == 0 || !isReady || socketTypeIn(properties) != counterpart[socket] {
		return errMalformed
	}
	return nil
}

// socketTypeIn returns "" if the properties name no socket type or are cut short.
func socketTypeIn(properties []byte) (socket SocketType) {
	for len(properties) > 0 {
		nameEnd := 1 + int(properties[0])
		if len(properties) < nameEnd+4 {
			return ""
		}
		name, length, rest := properties[1:nameEnd], binary.BigEndian.Uint32(properties[nameEnd:]), properties[nameEnd+4:]
		if uint64(length) > uint64(len(rest)) {
			return ""
		}
		if strings.EqualFold(string(name), "Socket-Type") {
			socket = SocketType(rest[:length])
		}
		properties = rest[length:]
	}
	return socket
}
