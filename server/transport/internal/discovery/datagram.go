// Package discovery finds the topics and services of other processes, and tells
// them of ours, by gz-transport's protocol over UDP multicast.
package discovery

//go:generate protoc --go_out=. --go_opt=paths=source_relative datagram.proto

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"net/netip"
	"strings"

	"google.golang.org/protobuf/proto"
)

const (
	wireVersion = 10
	lengthSize  = 2
	// maxDatagram is the most that UDP carries over IPv4.
	maxDatagram = 65507
)

// encode returns the datagram behind its length, or nil if it cannot be sent.
func encode(d *Datagram) []byte {
	data, err := proto.MarshalOptions{}.MarshalAppend(make([]byte, lengthSize), d)
	if err != nil || len(data) > maxDatagram {
		return nil
	}
	binary.LittleEndian.PutUint16(data, uint16(len(data)-lengthSize))
	return data
}

// decode returns nil for anything but a whole datagram of our version.
func decode(data []byte) *Datagram {
	if len(data) < lengthSize || int(binary.LittleEndian.Uint16(data)) != len(data)-lengthSize {
		return nil
	}
	d := &Datagram{}
	err := proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data[lengthSize:], d)
	if err != nil || d.GetVersion() != wireVersion || d.GetProcess() == "" {
		return nil
	}
	return d
}

// NewUUID returns a random UUID as text.
func NewUUID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0F|0x40, b[8]&0x3F|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

const scheme = "tcp://"

// FormatAddress writes an address as it travels.
func FormatAddress(address netip.AddrPort) string { return scheme + address.String() }

func parseAddress(text string) (netip.AddrPort, bool) {
	rest, isTCP := strings.CutPrefix(text, scheme)
	address, err := netip.ParseAddrPort(rest)
	return address, isTCP && err == nil && address.Addr().Is4()
}
