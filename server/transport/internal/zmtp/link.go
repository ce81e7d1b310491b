package zmtp

import (
	"bufio"
	"context"
	"errors"
	"net"
	"sync"
	"time"
)

const (
	handshakeTimeout = 10 * time.Second
	bufferSize       = 32 << 10
	// maxQueuedBytes is what may wait for one peer. One message of any size always may.
	maxQueuedBytes = 64 << 20
)

// Role says how the links of one kind behave.
type Role struct {
	Socket SocketType
	// Identity is the name by which the peer of a router addresses it.
	Identity string
	// MaxIncoming is the size in bytes beyond which a message ends the connection.
	MaxIncoming int
	// MaxQueued is how many messages with the same first frame may wait, so that
	// a flood on one topic does not crowd out another. Zero is no limit.
	MaxQueued int
}

// Handler is told what happens on a link, in order, on the link's goroutine. Any field may be nil.
type Handler struct {
	// Up is called once the handshake is done and what was queued before it has been written.
	Up      func()
	Receive func(Message)
	// TooLarge gets the first frames, if any, of a message that ends the link by its size.
	TooLarge func(start Message)
	// Down is always called, last, even if the link never came up.
	Down func()
}

// Link is one connection. Messages may be queued before it is up.
type Link struct {
	role Role
	// ctx ends when the link must be cut.
	ctx   context.Context
	abort context.CancelFunc
	wake  chan struct{}

	mu        sync.Mutex
	queue     []Message
	bytes     int
	counts    map[string]*int // of the queued messages, by first frame
	used      bool
	finishing bool
}

func newLink(ctx context.Context, role Role) *Link {
	l := &Link{role: role, wake: make(chan struct{}, 1), counts: map[string]*int{}}
	l.ctx, l.abort = context.WithCancel(ctx)
	return l
}

// Send queues a message and returns at once. It returns false if the queue has no
// room. What is sent on a link that is ending is lost, as is what was on its way.
func (l *Link) Send(message Message) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	count := l.counts[string(message[0])]
	weight := message.weight()
	if l.bytes > 0 && l.bytes+weight > maxQueuedBytes || count != nil && *count == l.role.MaxQueued {
		return false
	}
	if count == nil {
		count = new(int)
		l.counts[string(message[0])] = count
	}
	*count++
	l.queue, l.bytes, l.used = append(l.queue, message), l.bytes+weight, true
	l.signal()
	return true
}

// Abort cuts the link at once.
func (l *Link) Abort() { l.abort() }

// finish ends the link once the peer has read all that was sent.
func (l *Link) finish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.finishing = true
	l.signal()
	// A subscription means nothing once its connection has gone.
	if !l.used || l.role.Socket == Sub {
		l.abort()
	}
}

func (l *Link) signal() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// run serves the connection until either side ends it.
func (l *Link) run(conn *net.TCPConn, handler Handler) {
	var writer sync.WaitGroup
	defer writer.Wait()
	defer l.abort()
	writer.Go(func() {
		<-l.ctx.Done()
		conn.Close()
	})
	in, out := bufio.NewReaderSize(conn, bufferSize), bufio.NewWriterSize(conn, bufferSize)
	if l.shakeHands(conn, in) != nil || l.flush(out) != nil {
		return
	}
	writer.Go(func() { l.write(conn, out) })
	if handler.Up != nil {
		handler.Up()
	}
	for {
		message, err := readMessage(in, l.role.MaxIncoming)
		if errors.Is(err, errTooLarge) && handler.TooLarge != nil {
			handler.TooLarge(message)
		}
		if err != nil {
			return
		}
		if handler.Receive != nil {
			handler.Receive(message)
		}
	}
}

func (l *Link) shakeHands(conn net.Conn, in *bufio.Reader) error {
	if err := conn.SetDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return err
	}
	if _, err := conn.Write(opening(l.role.Socket, l.role.Identity)); err != nil {
		return err
	}
	if err := readOpening(in, l.role.Socket); err != nil {
		return err
	}
	return conn.SetDeadline(time.Time{})
}

// write sends what is queued. After an error it leaves the reader to take in what has already arrived.
func (l *Link) write(conn *net.TCPConn, out *bufio.Writer) {
	for {
		select {
		case <-l.wake:
		case <-l.ctx.Done():
			return
		}
		l.mu.Lock()
		last := l.finishing
		l.mu.Unlock()
		if l.flush(out) != nil || last {
			// The peer answers by closing its side, which shows that it has read everything.
			// Closing outright could reset the connection and discard the last messages.
			_ = conn.CloseWrite()
			return
		}
	}
}

func (l *Link) flush(out *bufio.Writer) error {
	l.mu.Lock()
	batch := l.queue
	l.queue = nil
	l.mu.Unlock()
	for i, message := range batch {
		writeMessage(out, message)
		l.written(message)
		batch[i] = nil
	}
	return out.Flush()
}

func (l *Link) written(message Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.bytes -= message.weight()
	count := l.counts[string(message[0])]
	if *count--; *count == 0 {
		delete(l.counts, string(message[0]))
	}
}
