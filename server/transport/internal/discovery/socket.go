package discovery

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"

	"golang.org/x/net/ipv4"
)

const (
	// receiveBuffer is asked for because Gazebo repeats all its offers in one burst.
	receiveBuffer = 4 << 20
	maxRelays     = 256
)

// socket carries the datagrams of one port, and decides who may be heard.
type socket struct {
	in, out  *net.UDPConn
	group    netip.AddrPort
	process  string
	hostOnly bool
	host     host

	mu     sync.Mutex
	relays []netip.Addr
}

func openSocket(settings Settings, port uint16, process string) (s *socket, err error) {
	s = &socket{
		group: netip.AddrPortFrom(settings.Group, port), process: process,
		hostOnly: settings.IP.IsLoopback(), relays: slices.Clone(settings.Relays),
	}
	device := interfaceWith(settings.IP)
	if device == nil {
		return nil, fmt.Errorf("no network interface has the address %v", settings.IP)
	}
	// Given a group, Go shares the port with other processes and binds every address.
	if s.in, err = net.ListenUDP("udp4", net.UDPAddrFromAddrPort(s.group)); err != nil {
		return nil, err
	}
	if s.out, err = net.ListenUDP("udp4", &net.UDPAddr{IP: settings.IP.AsSlice()}); err != nil {
		s.in.Close()
		return nil, err
	}
	_ = s.in.SetReadBuffer(receiveBuffer) // The system may allow less.
	out := ipv4.NewPacketConn(s.out)
	// It is sending on loopback that keeps datagrams on this host. A TTL of 0 would not.
	if err := errors.Join(
		ipv4.NewPacketConn(s.in).JoinGroup(device, &net.UDPAddr{IP: settings.Group.AsSlice()}),
		out.SetMulticastInterface(device), out.SetMulticastLoopback(true), out.SetMulticastTTL(1),
	); err != nil {
		s.close()
		return nil, fmt.Errorf("multicast on %s: %w", device.Name, err)
	}
	return s, nil
}

func (s *socket) close() {
	s.in.Close()
	s.out.Close()
}

// listen calls handle with each datagram of another process, until the socket closes.
func (s *socket) listen(handle func(d *Datagram, fromThisHost bool)) {
	buffer := make([]byte, maxDatagram)
	for {
		n, sender, err := s.in.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			continue
		}
		from := sender.Addr().Unmap()
		local := s.host.owns(from)
		if s.hostOnly && !local {
			continue
		}
		if d := decode(buffer[:n]); d != nil && d.GetProcess() != s.process && s.pass(d, from) {
			handle(d, local)
		}
	}
}

// pass does a relay's duty, and reports whether d should also be acted on now.
func (s *socket) pass(d *Datagram, from netip.Addr) bool {
	if !d.GetRelaying().GetRepeat() {
		// What was sent from loopback is meant to stay on this host.
		if !d.GetRelaying().GetRepeated() && !from.IsLoopback() {
			s.relay(d)
		}
		return true
	}
	if !s.hostOnly {
		s.addRelay(from)
		// It comes back to this socket with everybody else's copy.
		d.Relaying = &Relaying{Repeated: true}
		_ = s.write(d, s.group)
	}
	return false
}

func (s *socket) addRelay(ip netip.Addr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.relays) < maxRelays && !slices.Contains(s.relays, ip) {
		s.relays = append(s.relays, ip)
	}
}

// send puts a datagram of our own on the network.
func (s *socket) send(d *Datagram) error {
	d.Version, d.Process = wireVersion, s.process
	defer s.relay(d)
	return s.write(d, s.group)
}

func (s *socket) relay(d *Datagram) {
	s.mu.Lock()
	relays := s.relays
	s.mu.Unlock()
	for _, ip := range relays {
		d.Relaying = &Relaying{Repeat: true}
		_ = s.write(d, netip.AddrPortFrom(ip, s.group.Port())) // A relay may come and go.
	}
}

func (s *socket) write(d *Datagram, to netip.AddrPort) error {
	data := encode(d)
	if data == nil {
		return fmt.Errorf("the name %.60q is too long or is not UTF-8", d.GetRecord().GetName()+d.GetQuery().GetName())
	}
	_, err := s.out.WriteToUDPAddrPort(data, to)
	return err
}
