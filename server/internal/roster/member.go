// Package roster runs a server's systems: it makes them, calls them in order, and
// switches off any that fails.
package roster

import (
	"context"
	"strings"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/event"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// Origin says who asked for a system. Systems load in this order.
type Origin int

// The origins.
const (
	FromWorld Origin = iota
	FromProgram
	FromConfig
	// FromNewEntity also stands for a system that is added by request.
	FromNewEntity
)

// Request asks for a system on an entity.
type Request struct {
	Plugin sdf.Plugin
	Entity ecs.Entity
	Origin Origin
	// ByService says that no file names the system.
	ByService bool
}

// Member is a requested system, running or not.
type Member struct {
	Request
	// Definition has no New if Pergola lacks the system.
	Definition system.Definition
	// EntityName is the entity's scoped name, kept for when the entity has gone.
	EntityName string
	Timing     Timing

	priority int32
	rank     int // place in the load order
	running  bool
	system   system.System
	node     *transport.Node
	events   *system.Events
	items    *introspect.Scope
	endWork  context.CancelFunc

	// What Configure did to the entities, and the newest entity before it, so
	// that a reset can repeat the one without calling the other.
	configured   *ecs.Delta
	newestBefore ecs.Entity
	startedLate  bool
}

// Running reports whether the system was configured and has not failed or closed.
func (m *Member) Running() bool { return m.running }

// Title is the system's short name, such as "Physics".
func (m *Member) Title() string {
	if m.Definition.Name == "" {
		return system.LibraryName(m.Plugin.Filename)
	}
	return m.Definition.Name[strings.LastIndex(m.Definition.Name, ":")+1:]
}

// locate gives a problem with no place that of the member's <plugin>.
func (m *Member) locate(p problem.Problem) problem.Problem {
	if p.Place == (problem.Place{}) {
		p.Place = m.Plugin.Element.Place()
		if p.Entity == "" {
			p.Entity = m.EntityName
		}
	}
	return p
}

// release closes the system and withdraws what it offered.
func (m *Member) release(report problem.Reporter) {
	m.running = false
	if m.node == nil {
		return
	}
	// Emptied first, because Close may emit an event that leads back here.
	closer, closes := m.system.(system.Closer)
	node, events := m.node, m.events
	m.system, m.node, m.events = nil, nil, nil
	m.endWork() // Before Close, which may wait for that work.
	if closes {
		if err := m.attempt(report, "Close", closer.Close); err != nil {
			report(m.locate(problem.Place{}.Errorf("%s failed to close: %v", m.Title(), err)))
		}
	}
	m.items.Clear()
	node.Close()
	event.Disconnect(events)
}
