package zmtp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// maxLinks keeps peers from taking all of the process's descriptors.
	maxLinks = 4096
	// acceptPause is the rest after a failed accept, which usually means that descriptors have run out.
	acceptPause = 50 * time.Millisecond
)

// Pool owns listeners, links and all their goroutines.
type Pool struct {
	ctx     context.Context
	abort   context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	listeners []*net.TCPListener
	links     map[*Link]struct{}
	closed    bool
}

// NewPool returns an empty pool.
func NewPool() *Pool {
	p := &Pool{links: map[*Link]struct{}{}}
	p.ctx, p.abort = context.WithCancel(context.Background())
	return p
}

// Listen accepts links on a port of the system's choice, and asks accept for the handler of each.
func (p *Pool) Listen(ip netip.Addr, role Role, accept func(*Link) Handler) (netip.AddrPort, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: ip.AsSlice()})
	if err != nil {
		return netip.AddrPort{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listeners = append(p.listeners, listener)
	p.running.Go(func() { p.acceptAll(listener, role, accept) })
	return netip.ParseAddrPort(listener.Addr().String())
}

func (p *Pool) acceptAll(listener *net.TCPListener, role Role, accept func(*Link) Handler) {
	for {
		conn, err := listener.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		link := p.start(role, func(l *Link) {
			handler := accept(l)
			l.run(conn, handler)
			handler.down()
		})
		if link == nil {
			conn.Close()
		}
	}
}

// Dial returns a link that connects in the background, or nil if the pool is full or closed.
func (p *Pool) Dial(address netip.AddrPort, role Role, handler Handler) *Link {
	return p.start(role, func(l *Link) {
		dialer := net.Dialer{Timeout: handshakeTimeout}
		if conn, err := dialer.DialContext(l.ctx, "tcp4", address.String()); err == nil {
			l.run(conn.(*net.TCPConn), handler)
		}
		handler.down()
	})
}

func (h Handler) down() {
	if h.Down != nil {
		h.Down()
	}
}

func (p *Pool) start(role Role, serve func(*Link)) *Link {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || len(p.links) >= maxLinks {
		return nil
	}
	l := newLink(p.ctx, role)
	p.links[l] = struct{}{}
	p.running.Go(func() {
		serve(l)
		l.abort()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.links, l)
	})
	return l
}

// Close ends every link and goroutine. Peers have linger to read what was sent
// to them, and Close reports whether that was enough.
func (p *Pool) Close(linger time.Duration) (flushed bool) {
	p.mu.Lock()
	p.closed = true
	for _, listener := range p.listeners {
		listener.Close()
	}
	for l := range p.links {
		l.finish()
	}
	p.mu.Unlock()

	defer p.abort()
	deadline := time.AfterFunc(linger, p.abort)
	p.running.Wait()
	return deadline.Stop()
}
