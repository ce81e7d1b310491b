package rigid

import (
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/collide"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/tree"
	"github.com/pergola-sim/pergola/server/sdf"
)

// unit is bodies that joints make move and sleep together. An edit dissolves the
// units that it touches, and new ones are made from the loose bodies when needed.
type unit struct {
	bodies []*body
	joints []*joint
	// moving are the bodies that are not welded to a static one, colliders their shapes,
	// and hinges the joints that have an axis.
	moving    []*body
	colliders []collide.ID
	hinges    []*joint
	// A dynamic unit has a mechanism, which is the tree if it has joints or added
	// mass. A kinematic one has a carrier.
	mechanism tree.Mechanism
	tree      *tree.Tree
	carrier   *tree.Carrier
	dofs      int

	awake, dissolved, noSleep bool
	// placed says that the space knows where its shapes are, and strayed that some need new bounds.
	placed, strayed bool
	// soft says how its island was last solved, and h with what step.
	soft bool
	h    float64
	// quiet is for how long its fastest point, now at speed, has been under sleepSpeed.
	quiet, speed float64
	diverged     bool

	// While islands are found: the search's stamp, the first row that acts on the
	// unit, and where the contacts that it brought to the island end.
	visited              uint64
	firstRow, contactEnd int
	// Where its states go in the result.
	firstBody, firstJoint int
}

func (u *unit) reload() {
	u.placed = false
	if u.carrier != nil {
		u.carrier.Reload()
	} else {
		u.mechanism.Reload()
	}
}

// loosen dissolves a body's unit, and has the body placed anew.
func (e *engine) loosen(b *body) {
	u := b.unit
	if u == nil {
		e.loose = append(e.loose, b)
		e.disturb(b)
		return
	}
	u.dissolved = true
	for _, member := range u.bodies {
		member.unit = nil
		e.loosen(member)
	}
	for _, j := range u.joints {
		j.Leave()
	}
}

// loosenJoint dissolves the units that a joint couples.
func (e *engine) loosenJoint(j *joint) {
	for b := range e.coupledBy(j) {
		if b.Motion != physics.Static {
			e.loosen(b)
		}
	}
}

// coupledBy yields a joint's bodies, and those of the joints that it leads or follows.
func (e *engine) coupledBy(j *joint) func(yield func(*body) bool) {
	return func(yield func(*body) bool) {
		for _, other := range slices.Concat([]*joint{j, e.joints[j.leaders[0]], e.joints[j.leaders[1]]}, e.followers[j.id]) {
			if other == nil {
				continue
			}
			for _, b := range other.members {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// regroup gives every loose body a unit.
func (e *engine) regroup() {
	if len(e.loose) == 0 {
		return
	}
	// Carriers come first, since trees take their velocity.
	for _, motion := range [...]physics.Motion{physics.Kinematic, physics.Dynamic} {
		for _, b := range e.loose {
			if b.Motion == motion && b.unit == nil && !b.removed {
				e.makeUnit(b)
			}
		}
	}
	visit := e.nextStamp()
	for _, b := range e.loose {
		if b.visited != visit && !b.removed {
			b.visited = visit
			e.placeShapes(b)
		}
	}
	for _, b := range e.loose {
		if u := b.unit; u != nil && u.visited != visit {
			u.visited = visit
			u.listParts()
		}
	}
	clear(e.loose)
	e.loose = e.loose[:0]
}

func (u *unit) listParts() {
	for _, b := range u.bodies {
		if b.movable || u.carrier != nil {
			u.moving = append(u.moving, b)
			for _, s := range b.shapes {
				u.colliders = append(u.colliders, s.collider)
			}
		}
	}
	for _, j := range u.joints {
		if len(j.Axes) > 0 {
			u.hinges = append(u.hinges, j)
		}
	}
}

func (e *engine) makeUnit(first *body) {
	u := &unit{h: e.h}
	u.bodies, u.joints = e.component(first)
	bodies := make([]*tree.Body, len(u.bodies))
	for i, b := range u.bodies {
		bodies[i], b.unit, u.noSleep = &b.Body, u, u.noSleep || b.noSleep
	}
	switch {
	case first.Motion == physics.Kinematic:
		u.carrier, u.joints = tree.NewCarrier(bodies), nil
		e.reloadRiders(u)
	case len(u.joints) == 0 && !first.MovesFluid():
		u.mechanism = tree.NewLone(bodies[0])
	default:
		u.tree = tree.New(bodies, e.linked(u.joints))
		u.mechanism = u.tree
	}
	if u.mechanism != nil {
		u.dofs = u.mechanism.Dofs()
	}
	e.wake(u)
}

// component returns, oldest first, the bodies that move as one unit with a body, and their joints.
func (e *engine) component(first *body) (bodies []*body, joints []*joint) {
	visit := e.nextStamp()
	bodies = first.enqueue(nil, visit)
	for i := 0; i < len(bodies); i++ {
		for _, j := range bodies[i].joints {
			if j.visited == visit {
				continue
			}
			j.visited, joints = visit, append(joints, j)
			for b := range e.coupledBy(j) {
				if b.Motion == first.Motion && (b.Motion == physics.Dynamic || j.holds(b)) {
					bodies = b.enqueue(bodies, visit)
				}
			}
		}
	}
	slices.SortFunc(bodies, olderBody)
	slices.SortFunc(joints, olderJoint)
	return bodies, joints
}

func (j *joint) holds(b *body) bool { return j.Type != sdf.Gearbox && slices.Contains(j.members, b) }

// linked points the axes of mimic joints at their leaders, and returns the joints for a tree.
func (e *engine) linked(joints []*joint) []*tree.Joint {
	result := make([]*tree.Joint, len(joints))
	for k, j := range joints {
		result[k] = &j.Joint
		for i := range min(len(j.Axes), len(j.leaders)) {
			j.Axes[i].Leader = nil
			if leader, axis := e.joints[j.leaders[i]], j.axes[i].Mimic.Axis; leader != nil && axis < len(leader.Axes) {
				j.Axes[i].Leader = &leader.Axes[axis]
			}
		}
	}
	return result
}
