// Package hands applies the forces of a user who drags and pushes bodies. They are
// worked out in each step, so they do not depend on how often a window draws.
package hands

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	// lease is how long a drag outlives its last message. It is real time, since
	// what it waits for is a sender that has gone.
	lease = 2 * time.Second

	defaultStiffness = 100 // 1/s²
	// largest bounds every number of a message, and most the drags or pushes at one time.
	largest = 1e9
	most    = 256
)

// Hands belongs to the step loop.
type Hands struct {
	entities *ecs.Store
	report   problem.Reporter
	grips    []*grip
	pushes   []push

	pins       []Pin
	pinsExpire time.Time
	// warned is the last warning, so that a stream of bad messages gives one.
	warned string
}

type push struct {
	link   system.Link
	point  spatial.Vec3
	wrench spatial.Wrench
	left   time.Duration
}

// Listen subscribes to the world's topics drag and push.
func (h *Hands) Listen(setup *system.Setup) error {
	h.entities, h.report = setup.Entities, setup.Report
	prefix := "/world/" + setup.WorldName + "/"
	_, dragErr := transport.Subscribe(setup.Node, prefix+"drag", func(m *msgs.Drag) { h.warn(prefix+"drag", h.drag(m)) })
	_, pushErr := transport.Subscribe(setup.Node, prefix+"push", func(m *msgs.Push) { h.warn(prefix+"push", h.push(m)) })
	return errors.Join(dragErr, pushErr)
}

func (h *Hands) warn(topic string, err error) {
	if err != nil && err.Error() != h.warned {
		h.warned = err.Error()
		h.report(problem.Place{File: topic}.Warningf("a message was ignored: %v", err))
	}
}

func (h *Hands) check(link ecs.Entity, others int, number float64, vectors ...spatial.Vec3) error {
	switch {
	case !component.Link.Has(h.entities, link):
		return fmt.Errorf("the world has no link with the id %d", link)
	case others >= most:
		return fmt.Errorf("%d are under way already", most)
	case !(number >= 0 && number <= largest):
		return fmt.Errorf("its stiffness or duration must be from 0 to %g", largest)
	case slices.ContainsFunc(vectors, func(v spatial.Vec3) bool { return !(v.Length() <= largest) }):
		return fmt.Errorf("its vectors must be finite, and no longer than %g", largest)
	}
	return nil
}

func (h *Hands) drag(m *msgs.Drag) error {
	var held *grip
	if at := slices.IndexFunc(h.grips, func(g *grip) bool { return g.hand == m.GetHand() }); at >= 0 {
		held = h.grips[at]
		h.grips = slices.Delete(h.grips, at, at+1)
	}
	link, point, turning := ecs.Entity(m.GetLink()), m.GetPoint().Vec3(), m.GetOrientation() != nil
	if link == ecs.None {
		return nil
	}
	goal := spatial.Pose{Position: m.GetPosition().Vec3(), Rotation: m.GetOrientation().Quat()}
	if err := h.check(link, len(h.grips), m.GetStiffness(), point, goal.Position); err != nil {
		return err
	}
	if m.GetGoal() == nil || !goal.IsFinite() {
		return errors.New("it needs a position or an orientation to pull towards")
	}
	if held == nil || held.link.Entity != link || held.point != point || held.turning != turning {
		held = newGrip(h.entities, m.GetHand(), link, point, turning)
	}
	held.goal, held.expires = goal, time.Now().Add(lease)
	held.frequency = math.Sqrt(cmp.Or(m.GetStiffness(), defaultStiffness))
	h.grips = append(h.grips, held)
	return nil
}

func (h *Hands) push(m *msgs.Push) error {
	p := push{
		link: system.Link{Entity: ecs.Entity(m.GetLink())}, point: m.GetPoint().Vec3(),
		wrench: spatial.Wrench{Force: m.GetForce().Vec3(), Torque: m.GetTorque().Vec3()},
	}
	err := h.check(p.link.Entity, len(h.pushes), m.GetSeconds(), p.point, p.wrench.Force, p.wrench.Torque)
	if err == nil {
		p.left = time.Duration(math.Round(m.GetSeconds() * float64(time.Second)))
		h.pushes = append(h.pushes, p)
	}
	return err
}

// Apply adds this step's forces.
func (h *Hands) Apply(step system.Step) {
	if len(h.grips) > 0 {
		now := time.Now()
		h.grips = slices.DeleteFunc(h.grips, func(g *grip) bool { return now.After(g.expires) || !h.entities.Exists(g.link.Entity) })
	}
	if step.Paused || step.Dt <= 0 {
		return
	}
	h.applyPins()
	for _, g := range h.grips {
		g.pull(h.entities, step.Dt.Seconds())
	}
	h.pushes = slices.DeleteFunc(h.pushes, func(p push) bool { return !h.entities.Exists(p.link.Entity) })
	for i := range h.pushes {
		p, share := &h.pushes[i], 1.0
		if p.left > 0 && p.left < step.Dt { // The impulse is the same with any step size.
			share = p.left.Seconds() / step.Dt.Seconds()
		}
		p.link.AddForceAt(h.entities, p.wrench.Force.Scale(share), p.point)
		p.link.AddTorque(h.entities, p.wrench.Torque.Scale(share))
		p.left -= step.Dt
	}
	h.pushes = slices.DeleteFunc(h.pushes, func(p push) bool { return p.left <= 0 })
}

// LetGo ends every drag, push and pin.
func (h *Hands) LetGo() { h.grips, h.pushes, h.pins, h.warned = nil, nil, nil, "" }
