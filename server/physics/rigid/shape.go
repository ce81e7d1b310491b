package rigid

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/collide"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// unplaced is the collider of a shape that is not yet in the space.
const unplaced collide.ID = -1

type shape struct {
	body     *body
	collider collide.ID
	static   bool // whether the space holds it as one that never moves
	centred  bool // whether offset is the identity
	strayed  bool
	// pose is where it stands as the step begins, and margin how far it may travel.
	pose   spatial.Pose
	margin float64
	// swing is how far a radian's turn about its centre can move its surface.
	swing, thickness float64

	offset spatial.Pose // Pose, normalised
	tread  *tread       // nil until the surface is first commanded
	solid  collide.Shape
	physics.Shape
}

func (e *engine) checkShapes(b *body, shapes []physics.Shape) error {
	for i := range shapes {
		d := &shapes[i]
		other := e.shapes[d.ID]
		if other != nil && other.body != b || slices.ContainsFunc(shapes[:i], func(s physics.Shape) bool { return s.ID == d.ID }) {
			return fmt.Errorf("the shape id %d is taken", d.ID)
		}
		if err := e.checkShape(d); err != nil {
			return fmt.Errorf("shape %d of %d: %w", i+1, len(shapes), err)
		}
	}
	return nil
}

func (e *engine) checkShape(d *physics.Shape) error {
	if err := check.Shape(d); err != nil {
		return err
	}
	_, err := e.library.Shape(d.Geometry)
	return err
}

// setShapes gives a body checked shapes. If only their surfaces differ from those it
// has, they keep their contacts.
func (e *engine) setShapes(b *body, shapes []physics.Shape) {
	if slices.EqualFunc(b.shapes, shapes, sameSolid) {
		for i, s := range b.shapes {
			if s.Shape != shapes[i] {
				s.Shape = shapes[i]
				e.disturb(b)
				e.refilter(b)
			}
		}
		return
	}
	e.loosen(b)
	old := b.shapes
	for _, s := range old {
		e.unplace(s)
		delete(e.shapes, s.ID)
	}
	b.shapes = make([]*shape, len(shapes))
	for i := range shapes {
		b.shapes[i] = e.newShape(b, &shapes[i])
		e.shapes[shapes[i].ID] = b.shapes[i]
	}
	if len(old) > 0 {
		e.pruneLibrary(old)
	}
}

// pruneLibrary spares the shapes that have just gone, which an undo or a new spawn may bring back.
func (e *engine) pruneLibrary(gone []*shape) {
	e.library.Prune(func(yield func(*sdf.Geometry) bool) {
		for _, s := range slices.AppendSeq(slices.Clone(gone), maps.Values(e.shapes)) {
			if !yield(&s.Geometry) {
				return
			}
		}
	})
}

func sameSolid(s *shape, d physics.Shape) bool {
	return s.ID == d.ID && s.Pose == d.Pose && s.Geometry == d.Geometry
}

func (e *engine) newShape(b *body, d *physics.Shape) *shape {
	s := &shape{Shape: *d, body: b, collider: unplaced}
	s.offset, _ = check.Pose(d.Pose)
	s.solid, _ = e.library.Shape(d.Geometry)
	s.centred, s.thickness = s.offset == spatial.Identity(), s.solid.Thickness()
	if d.Geometry.Shape != sdf.Sphere {
		s.swing = s.reach()
	}
	return s
}

func (s *shape) reach() float64 {
	if reach := s.solid.Reach(); !math.IsInf(reach, 0) {
		return reach
	}
	return bareReach
}

// placeShapes brings the space up to date with a body that has been given its unit.
func (e *engine) placeShapes(b *body) {
	static := b.IsFixed()
	b.movable, b.reach = b.Motion == physics.Dynamic && !static, 0
	if len(b.shapes) == 0 {
		b.reach = bareReach
	}
	for _, s := range b.shapes {
		b.reach = max(b.reach, s.offset.Position.Length()+s.reach())
		if s.static != static {
			e.unplace(s)
		}
		if s.collider == unplaced {
			s.static, s.collider = static, e.space.Add(s.solid, b.Pose.Mul(s.offset), static)
		}
		e.space.Refilter(s.collider)
		if int(s.collider) == len(e.colliders) {
			e.colliders, e.movers = append(e.colliders, nil), append(e.movers, nil)
		}
		if e.colliders[s.collider], e.movers[s.collider] = s, nil; b.movable {
			e.movers[s.collider] = b.unit
		}
	}
}

func (e *engine) unplace(s *shape) {
	if s.collider != unplaced {
		e.space.Remove(s.collider)
		e.colliders[s.collider], s.collider = nil, unplaced
	}
}

func (e *engine) refilter(b *body) {
	for _, s := range b.shapes {
		if s.collider != unplaced {
			e.space.Refilter(s.collider)
		}
	}
}

// shiftShapes tells the space where a body's shapes are and how far they may go in a
// step. If any has strayed, refitShapes must follow on the goroutine that steps.
func (e *engine) shiftShapes(b *body) (strayed bool) {
	spin := b.Velocity.Angular.Length()
	for _, s := range b.shapes {
		position, rotation, velocity := b.Pose.Position, b.Pose.Rotation, b.Velocity.Linear
		if !s.centred {
			arm := rotation.Rotate(s.offset.Position)
			position, rotation, velocity = position.Add(arm), rotation.Mul(s.offset.Rotation), velocity.Add(b.Velocity.Angular.Cross(arm))
		}
		s.pose.Position, s.pose.Rotation = position, rotation
		if s.margin = restMargin + float64(e.h*(velocity.Length()+float64(spin*s.swing))); s.margin > largestMargin {
			s.margin = largestMargin
		}
		s.strayed = e.space.Shift(s.collider, position, rotation, s.margin)
		strayed = strayed || s.strayed
	}
	return strayed
}

func (e *engine) refitShapes(b *body) {
	for _, s := range b.shapes {
		if s.strayed {
			e.space.Refit(s.collider)
		}
	}
}

func (e *engine) moveShapes(b *body) {
	e.shiftShapes(b)
	e.refitShapes(b)
}

// Collides implements [collide.Filter].
func (e *engine) Collides(first, second collide.ID) bool {
	s, t := e.colliders[first], e.colliders[second]
	a, b := s.body, t.body
	switch {
	case a == b || !a.movable && !b.movable || s.Surface.CollideBitmask&t.Surface.CollideBitmask == 0:
		return false
	case a.group == b.group && a.group != 0 && !a.selfCollide && !b.selfCollide:
		return false
	case len(b.joints) < len(a.joints):
		a, b = b, a
	}
	for _, j := range a.joints {
		if j.parent() == a && j.child() == b || j.parent() == b && j.child() == a {
			return false
		}
	}
	return true
}
