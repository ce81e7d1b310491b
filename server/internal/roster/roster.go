package roster

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/event"
	"github.com/pergola-sim/pergola/server/internal/panics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Roster holds the systems of one server. It belongs to the step loop.
type Roster struct {
	shared  system.Setup // the part of a Setup that all systems have in common
	bus     *transport.Bus
	inbox   *transport.Inbox
	hub     *event.Hub
	members []*Member // in load order

	schedule schedule
	stale    bool // the schedule must be made again
	timed    bool
	failed   []*Member

	// For the watchdog, which runs beside the step loop.
	calling atomic.Pointer[Member]
	rounds  atomic.Uint64
}

// New returns an empty roster. Messages for its systems wait in inbox.
func New(shared system.Setup, bus *transport.Bus, inbox *transport.Inbox, hub *event.Hub) *Roster {
	return &Roster{shared: shared, bus: bus, inbox: inbox, hub: hub}
}

// Members returns every requested system, in load order.
func (r *Roster) Members() []*Member { return r.members }

// Add makes and configures systems. One that cannot be is reported, and stays a
// member that is not running.
func (r *Roster) Add(now system.Step, requests ...Request) []*Member {
	if len(requests) == 0 {
		return nil
	}
	changes := r.trackFromNow()
	defer changes.Close()
	added := make([]*Member, len(requests))
	for i, request := range requests {
		m := &Member{Request: request, EntityName: component.ScopedName(r.shared.Entities, request.Entity)}
		switch {
		case !r.resolve(m):
		case m.Definition.New == nil:
			r.shared.Report(m.locate(problem.Place{}.Errorf("%s not loaded: its system.Definition has no New", m.Title())))
		default:
			r.start(m, now, changes)
		}
		added[i] = m
	}
	r.members = append(r.members, added...)
	r.Order(nil)
	return added
}

// Order puts the members of each origin together, and the given ones in the given order.
func (r *Roster) Order(sequence []*Member) {
	for i, m := range r.members {
		m.rank = i
	}
	for i, m := range sequence {
		m.rank = len(r.members) + i
	}
	slices.SortFunc(r.members, func(a, b *Member) int {
		if a.Origin != b.Origin {
			return int(a.Origin - b.Origin)
		}
		return a.rank - b.rank
	})
	r.stale = true
}

// Remove is Stop, but the members are gone for good.
func (r *Roster) Remove(match func(*Member) bool) (stopped []*Member) {
	stopped = r.Stop(match)
	r.members = slices.DeleteFunc(r.members, match)
	return stopped
}

// Stop closes the members that match, last loaded first, and returns those that
// were running. They stay members, so a reset starts them again.
func (r *Roster) Stop(match func(*Member) bool) (stopped []*Member) {
	for _, m := range slices.Backward(r.members) {
		if match(m) {
			if m.running {
				stopped = append(stopped, m)
			}
			m.release(r.shared.Report)
			r.stale = true
		}
	}
	return stopped
}

// TakeFailed returns the members that have been switched off since the last call.
func (r *Roster) TakeFailed() []*Member {
	failed := r.failed
	r.failed = nil
	return failed
}

func (r *Roster) trackFromNow() *ecs.Tracker {
	changes := r.shared.Entities.View().Track()
	changes.Skip()
	return changes
}

func (r *Roster) start(m *Member, now system.Step, changes *ecs.Tracker) {
	setup := r.setupFor(m, now)
	m.configured, m.newestBefore, m.startedLate = nil, setup.Entities.View().Newest(), now.Iterations > 0
	m.running = true

	var err error
	if m.priority, err = readPriority(setup.Params, m.Definition.Priority); err == nil {
		err = r.configure(m, setup)
	}
	if changes.Changed() {
		m.configured = changes.Take()
	}
	problems := slices.Clone(setup.Params.Problems())
	for _, p := range problem.From(err, problem.Place{}) {
		if !slices.Contains(problems, p) {
			problems.Add(p)
		}
	}
	loaded := err == nil && !problems.Has(problem.Error)
	if loaded {
		problems.Add(setup.Params.Unread()...)
	}
	if loaded && m.running {
		problems.Add(m.misfits()...)
	}
	for _, p := range problems {
		if !loaded && p.Severity == problem.Error {
			p.Message = m.Title() + " not loaded: " + p.Message
		}
		if p.Entity == "" {
			p.Entity = m.EntityName
		}
		setup.Report(p)
	}
	if !loaded {
		m.release(r.shared.Report)
	}
}

func (r *Roster) configure(m *Member, setup *system.Setup) (err error) {
	panicked := m.attempt(r.shared.Report, "Configure", func() {
		if m.system = m.Definition.New(); m.system == nil {
			err = errors.New("the New of its system.Definition returned nil")
			return
		}
		err = m.system.Configure(setup)
	})
	if panicked != nil {
		return panicked
	}
	return err
}

func (r *Roster) setupFor(m *Member, now system.Step) *system.Setup {
	m.node = r.bus.NewNodeWithInbox(r.inbox)
	m.node.OnPanic(func(err error) { r.switchOff(m, "a message callback", err) })
	m.node.Around(func(callback func()) { r.callBack(m, callback) })
	m.events = event.Connect(r.hub, func(handler func()) {
		if err := panics.Attempt(func() { r.callBack(m, handler) }); err != nil {
			r.switchOff(m, "an event handler", err)
		}
	})
	setup := r.shared
	setup.Entity, setup.Params = m.Entity, xmlfile.NewReader(m.Plugin.Element)
	setup.Node, setup.Events, setup.SimTime = m.node, m.events, now.SimTime
	m.items = r.shared.Introspection.NewScope()
	setup.Introspection, setup.Go = m.items, r.goFor(m)
	setup.Report = func(p problem.Problem) { r.shared.Report(m.locate(p)) }
	return &setup
}

// goFor returns Setup.Go for this start of a member. What outlives that start can no longer switch it off.
func (r *Roster) goFor(m *Member) func(func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	node := m.node
	m.endWork = cancel
	return func(work func(context.Context)) {
		go func() {
			switch err := panics.Attempt(func() { work(ctx) }); {
			case err == nil:
			case ctx.Err() == nil:
				node.Do(func() { r.switchOff(m, "a goroutine", err) })
			default:
				r.shared.Report(m.locate(problem.Place{}.Errorf("%s failed in a goroutine after it had closed: %v", m.Title(), err)))
			}
		}()
	}
}

func (r *Roster) switchOff(m *Member, phase string, err error) {
	if !m.running {
		return
	}
	r.shared.Report(m.locate(problem.Place{}.Errorf("%s failed in %s and is switched off: %v", m.Title(), phase, err).
		Advise("the world goes on without it; a reset starts it again")))
	m.release(r.shared.Report)
	r.failed = append(r.failed, m)
	r.stale = true
}
