package introspect

import (
	"errors"
	"fmt"

	"github.com/pergola-sim/pergola/server/msgs/classic"
)

// Scope is the items of one owner, such as a system, which can be cleared together.
type Scope struct {
	manager *Manager
	// names is guarded by the manager's mutex.
	names map[string]bool
}

// NewScope returns an empty scope of the same manager. All its scopes share one set of names.
func (s *Scope) NewScope() *Scope { return newScope(s.manager) }

func newScope(m *Manager) *Scope { return &Scope{manager: m, names: map[string]bool{}} }

// ErrTaken is the cause of an error when an item's name is in use.
var ErrTaken = errors.New("the name is taken")

// Register offers an item, by convention named like "data://my_plugin/counter".
// Read runs in the manager's Update, and only while the item is watched.
func Register[T Value](scope *Scope, name string, read func() T) error {
	m := scope.manager
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.items[name] != nil {
		return fmt.Errorf("cannot register %s: %w", name, ErrTaken)
	}
	m.items[name] = &item{read: func() *classic.Any { return Encode(read()) }}
	scope.names[name] = true
	m.registrations.Add(1)
	return nil
}

// Unregister withdraws one of the scope's items, and reports whether there was one.
func (s *Scope) Unregister(name string) bool {
	m := s.manager
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !s.names[name] {
		return false
	}
	delete(m.items, name)
	delete(s.names, name)
	m.registrations.Add(1)
	return true
}

// Clear withdraws all the scope's items.
func (s *Scope) Clear() {
	m := s.manager
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for name := range s.names {
		delete(m.items, name)
	}
	clear(s.names)
	m.registrations.Add(1)
}
