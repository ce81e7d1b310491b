package introspect

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	// filterPatience gives a client time to subscribe, or to reconnect. One that
	// dies cannot remove its filters, but its subscriptions end with it.
	filterPatience = 10 * time.Second
	maxFilters     = 1000
)

type filter struct {
	id        string
	publisher *transport.Publisher[*classic.Param_V]
	// items is sorted, and is replaced, never changed.
	items atomic.Pointer[[]string]
	// unheardSince is zero while there is a subscriber. It belongs to NotifyUpdates.
	unheardSince time.Time
}

func (f *filter) setItems(names []string) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	f.items.Store(&names)
}

func (m *Manager) find(id string) (*filter, error) {
	for _, f := range *m.filters.Load() {
		if f.id == id {
			return f, nil
		}
	}
	return nil, fmt.Errorf("there is no filter %q", id)
}

func (m *Manager) newFilter(message *classic.Param_V) (*classic.GzString, error) {
	r, err := decodeCall(message, 0, true)
	if err != nil {
		return nil, err
	}
	if len(*m.filters.Load()) >= maxFilters {
		return nil, fmt.Errorf("there are %d filters already", maxFilters)
	}
	f := &filter{id: newID()}
	for slices.ContainsFunc(*m.filters.Load(), func(other *filter) bool { return other.id == f.id }) {
		f.id = newID()
	}
	f.setItems(r.items)
	if f.publisher, err = transport.Advertise[*classic.Param_V](m.node, address(m.id, filterTopics+f.id)); err != nil {
		return nil, err
	}
	m.changeFilters(func(filters []*filter) []*filter { return append(filters, f) })
	return &classic.GzString{Data: &f.id}, nil
}

func (m *Manager) updateFilter(message *classic.Param_V) (*classic.Empty, error) {
	r, err := decodeCall(message, 1, true)
	if err != nil {
		return nil, err
	}
	f, err := m.find(r.filters[0])
	if err != nil {
		return nil, err
	}
	f.setItems(r.items)
	return &classic.Empty{}, nil
}

func (m *Manager) removeFilter(message *classic.Param_V) (*classic.Empty, error) {
	r, err := decodeCall(message, 1, false)
	if err != nil {
		return nil, err
	}
	f, err := m.find(r.filters[0])
	if err != nil {
		return nil, err
	}
	m.remove(f)
	return &classic.Empty{}, nil
}

func (m *Manager) removeAbandoned() {
	for _, f := range *m.filters.Load() {
		switch {
		case f.publisher.HasSubscribers():
			f.unheardSince = time.Time{}
		case f.unheardSince.IsZero():
			f.unheardSince = time.Now()
		case time.Since(f.unheardSince) >= filterPatience:
			m.remove(f)
		}
	}
}

func (m *Manager) remove(f *filter) {
	f.publisher.Close()
	m.changeFilters(func(filters []*filter) []*filter {
		return slices.DeleteFunc(filters, func(other *filter) bool { return other == f })
	})
}

// changeFilters replaces the filters with what change makes of a copy of them.
func (m *Manager) changeFilters(change func([]*filter) []*filter) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	filters := change(slices.Clone(*m.filters.Load()))
	m.filters.Store(&filters)
}
