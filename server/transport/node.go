package transport

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/problem"
)

// ErrClosed is the cause of an error when a node that was needed has been closed.
var ErrClosed = errors.New("the node is closed")

// Node is one participant on a bus. It owns its publishers, subscriptions and
// services, and its callbacks run one at a time.
type Node struct {
	bus     *Bus
	inbox   *Inbox
	onPanic atomic.Pointer[func(error)]
	around  atomic.Pointer[func(func())]
	closed  atomic.Bool
	done    chan struct{}

	prefersLocal atomic.Bool
	// uuid names the node to other processes, from its first call to one. The bus's lock guards it.
	uuid string

	// held maps each thing that Close must end to its place in the order of making.
	held  map[holding]uint64
	taken uint64
}

// holding is something that ends when its node closes. It is withdrawn with the bus locked.
type holding interface{ withdraw() }

// NewNode returns a node whose callbacks run on a goroutine of its own, until Close.
func (b *Bus) NewNode() *Node {
	node := b.NewNodeWithInbox(NewInbox())
	go node.inbox.serve(node.done)
	return node
}

// NewNodeWithInbox returns a node whose callbacks run when inbox is drained.
func (b *Bus) NewNodeWithInbox(inbox *Inbox) *Node {
	return &Node{bus: b, inbox: inbox, done: make(chan struct{}), held: map[holding]uint64{}}
}

// Bus returns the bus that the node is on.
func (n *Node) Bus() *Bus { return n.bus }

// OnPanic sets the function that is given a callback's panic, as an error with
// the stack. It runs where the callback ran. Without one the bus reports the panic.
func (n *Node) OnPanic(handle func(error)) { n.onPanic.Store(&handle) }

// Around has each of the node's callbacks made through a function, which must call it once.
func (n *Node) Around(call func(callback func())) { n.around.Store(&call) }

// Do runs work as one of the node's callbacks, after those that wait already, unless the node closes first.
func (n *Node) Do(work func()) { n.post("Do", work) }

// PreferLocal makes the node's subscriptions ignore other processes on any topic that this
// one publishes. A window then shows its own server even if another uses the same names.
func (n *Node) PreferLocal() { n.prefersLocal.Store(true) }

// Close withdraws the node's publishers, subscriptions and services, drops its
// queued callbacks and fails the calls that wait on it. It does not wait for a
// callback that is running, so a callback may call it. A second Close does nothing.
func (n *Node) Close() {
	n.bus.mu.Lock()
	defer n.bus.mu.Unlock()
	if n.closed.Swap(true) {
		return
	}
	close(n.done)
	// Callers hear of their failures in the order of their calls, not in a map's.
	byAge := func(a, b holding) int { return cmp.Compare(n.held[a], n.held[b]) }
	for _, h := range slices.SortedFunc(maps.Keys(n.held), byAge) {
		h.withdraw()
	}
}

// hold makes h end with the node. The bus must be locked.
func (n *Node) hold(h holding) error {
	if n.closed.Load() {
		return ErrClosed
	}
	n.taken++
	n.held[h] = n.taken
	return nil
}

// release undoes hold, and reports whether h was held. The bus must be locked.
func (n *Node) release(h holding) bool {
	_, held := n.held[h]
	delete(n.held, h)
	return held
}

// post queues a callback about the topic or service name.
func (n *Node) post(name string, callback func()) {
	n.inbox.put(delivery{node: n, name: name, run: callback})
}

func (n *Node) invoke(name string, callback func()) {
	if n.closed.Load() {
		return
	}
	defer func() {
		if value := recover(); value != nil {
			n.panicked(fmt.Errorf("the callback for %s panicked: %v\n%s", name, value, debug.Stack()))
		}
	}()
	if around := n.around.Load(); around != nil && *around != nil {
		(*around)(callback)
		return
	}
	callback()
}

func (n *Node) panicked(err error) {
	if handle := n.onPanic.Load(); handle != nil && *handle != nil {
		(*handle)(err)
		return
	}
	n.bus.report(problem.Place{}.Errorf("%v", err))
}
