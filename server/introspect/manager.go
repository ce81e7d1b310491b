// Package introspect lets any process watch the variables of another.
//
// A program registers named variables, items, with a [Manager]. A [Client] asks
// for a filter, which is a set of items, and gets a topic of its own with their
// values. Only the items of a filter that has a subscriber are ever read, so
// registering costs nothing until somebody watches.
//
// A server has a manager already: a system registers with its Setup.Introspection.
package introspect

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// Source offers items without registering each, for when there are very many.
// Its methods run in the manager's Update and NotifyUpdates, and in its node's callbacks.
type Source interface {
	// Items returns the names, in any order.
	Items() []string
	// Read returns an item's value, or nil if it has none now.
	Read(item string) *classic.Any
	// Revision changes whenever the names may have.
	Revision() uint64
}

// Options configure a Manager. Both may be nil.
type Options struct {
	Source Source
	// Report is told, once, of an item whose callback panics.
	Report problem.Reporter
}

// Manager holds a program's items and serves its clients. One goroutine calls
// Update and NotifyUpdates; the rest may be called from any.
type Manager struct {
	// Scope is for the program's own items.
	*Scope

	id      string
	node    *transport.Node
	options Options
	list    *transport.Publisher[*classic.Param_V]

	// filters is replaced, never changed, so that a step with none takes no lock.
	filters atomic.Pointer[[]*filter]
	// registrations counts the changes to items.
	registrations atomic.Uint64

	mutex sync.Mutex
	items map[string]*item

	// listed is what NotifyUpdates last published, and at which revision.
	listed   []string
	revision uint64
}

type item struct {
	read func() *classic.Any
	// panicked belongs to Update.
	panicked bool
}

// NewManager offers a manager's services on a node, until that closes.
func NewManager(node *transport.Node, options Options) (*Manager, error) {
	m := &Manager{id: newID(), node: node, options: options, items: map[string]*item{}}
	m.Scope = newScope(m)
	m.filters.Store(new([]*filter))
	var err error
	m.list, err = transport.Advertise[*classic.Param_V](node, address(m.id, itemsTopic))
	return m, errors.Join(err,
		transport.ServeNow(node, address(m.id, newService), m.newFilter),
		transport.ServeNow(node, address(m.id, updateService), m.updateFilter),
		transport.ServeNow(node, address(m.id, removeService), m.removeFilter),
		transport.ServeNow(node, address(m.id, itemsService), func(*classic.Empty) (*classic.Param_V, error) {
			return request{items: m.Items()}.encode(), nil
		}),
	)
}

// ID returns the six letters that set this manager apart from others on the network.
func (m *Manager) ID() string { return m.id }

// Items returns the names of all the items, sorted. With a Source, it belongs to the goroutine that may use that.
func (m *Manager) Items() []string {
	m.mutex.Lock()
	names := slices.Collect(maps.Keys(m.items))
	m.mutex.Unlock()
	if m.options.Source != nil {
		names = append(names, m.options.Source.Items()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Update reads each watched item once, with no lock held, and publishes a message
// for each filter. Items that are not registered or whose callback panics are
// left out, and a filter with nothing to send is silent. Then it calls NotifyUpdates.
func (m *Manager) Update() {
	var values map[string]*classic.Any
	for _, f := range *m.filters.Load() {
		if !f.publisher.HasSubscribers() {
			continue
		}
		if values == nil {
			values = map[string]*classic.Any{}
		}
		message := &classic.Param_V{}
		for _, name := range *f.items.Load() {
			value, known := values[name]
			if !known {
				value = m.read(name)
				values[name] = value
			}
			if value != nil {
				message.Param = append(message.Param, &classic.Param{Name: &name, Value: value})
			}
		}
		if len(message.GetParam()) > 0 {
			f.publisher.Publish(message)
		}
	}
	m.NotifyUpdates()
}

func (m *Manager) read(name string) *classic.Any {
	m.mutex.Lock()
	registered := m.items[name]
	m.mutex.Unlock()
	if registered == nil {
		if m.options.Source == nil {
			return nil
		}
		return m.options.Source.Read(name)
	}
	defer func() {
		if value := recover(); value != nil && !registered.panicked && m.options.Report != nil {
			registered.panicked = true
			m.options.Report(problem.Place{}.Errorf("the item %s is left out: its callback panicked: %v", name, value))
		}
	}()
	return registered.read()
}

// NotifyUpdates publishes the list of items if it has changed, and removes the
// filters whose clients have gone. Call it in place of Update while nothing moves.
func (m *Manager) NotifyUpdates() {
	m.removeAbandoned()
	if !m.list.HasSubscribers() {
		return
	}
	revision := m.registrations.Load()
	if m.options.Source != nil {
		revision += m.options.Source.Revision()
	}
	if revision == m.revision {
		return
	}
	m.revision = revision
	if names := m.Items(); !slices.Equal(names, m.listed) {
		m.listed = names
		m.list.Publish(request{items: names}.encode())
	}
}
