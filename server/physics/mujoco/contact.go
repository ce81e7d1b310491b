package mujoco

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/sdf"
)

const (
	// MuJoCo divides by friction coefficients, and by their ratio.
	leastFriction, mostFriction = 1e-5, 1e3
	// Slower impacts than this do not bounce, in m/s.
	bounceSpeed = 0.1
	// rigid is the highest impedance that MuJoCo allows.
	rigid = 0.9999
	// Shapes that overlap by more than deepOverlap part at no more than partingSpeed, in metres and m/s.
	deepOverlap, partingSpeed = 0.002, 0.5
	// level is the sine of the angle within which a direction counts as the normal itself.
	level = 1e-6
)

// specialContact is one whose rows need more than MuJoCo knows.
type specialContact struct {
	contact     *native.Contact
	restitution float64
	// drift is how the second surface moves against the first, beyond what the bodies' speeds say.
	drift vec3
}

// shapeContacts gives each contact the surface that SDF describes. MuJoCo alone would take
// the higher mu of a pair, the same in every direction, and knows of no restitution.
func (e *engine) shapeContacts(m *model) {
	m.special = m.special[:0]
	contacts := m.Contacts()
	for i := range contacts {
		c := &contacts[i]
		a, b := m.shapes[c.Shapes[0]], m.shapes[c.Shapes[1]]
		mu, mu2 := min(a.Surface.Mu, b.Surface.Mu, mostFriction), min(a.Surface.Mu2, b.Surface.Mu2, mostFriction)
		switch {
		case mu < leastFriction && mu2 < leastFriction:
			c.Rows = 1
		case mu != mu2:
			turnFriction(c, e.frictionDirection(c, a, b), mu < mu2)
		}
		c.Friction = [2]float64{max(mu, mu2, leastFriction), max(min(mu, mu2), leastFriction)}

		restitution := a.Surface.Restitution * b.Surface.Restitution
		if restitution > 0 && b.body.velocityAt(c.Position).Linear.Sub(a.body.velocityAt(c.Position).Linear).Dot(c.Axes[0]) < -bounceSpeed {
			c.Impedance = [2]float64{rigid, rigid}
		} else {
			restitution = 0
		}
		if restitution > 0 || c.Distance < -deepOverlap || a.drifts() || b.drifts() {
			drift := b.drift(c.Position, c.Axes[0].Neg()).Sub(a.drift(c.Position, c.Axes[0]))
			m.special = append(m.special, specialContact{c, restitution, drift})
		}
	}
}

// turnFriction lays the contact's first direction, which must be the rougher, along or across a given one.
func turnFriction(c *native.Contact, direction vec3, across bool) {
	normal := c.Axes[0]
	for _, candidate := range [...]vec3{direction, {Z: 1}, {X: 1}} {
		if square := normal.Cross(candidate); square.Length() > level*candidate.Length() {
			if c.Axes[1] = square.Normalized(); !across {
				c.Axes[1] = c.Axes[1].Cross(normal)
			}
			c.Axes[2] = normal.Cross(c.Axes[1])
			return
		}
	}
}

// frictionDirection returns that of a track, or else the slicker shape's fdir1, or else zero.
func (e *engine) frictionDirection(c *native.Contact, a, b *shape) vec3 {
	switch {
	case a.isTrack:
		return a.beltDirection(c.Position, c.Axes[0])
	case b.isTrack:
		return b.beltDirection(c.Position, c.Axes[0].Neg())
	case a.Surface.FrictionDirection == vec3{} || b.Surface.FrictionDirection != vec3{} && b.Surface.Mu < a.Surface.Mu:
		a = b
	}
	direction := a.Surface.FrictionDirection
	if a.Surface.FrictionFrame == sdf.WorldFrame {
		return direction
	}
	if frame := e.bodies[a.FrictionBody]; frame != nil {
		return frame.Pose.Rotation.Rotate(direction)
	}
	return a.toWorld(direction)
}

func (s *shape) toWorld(direction vec3) vec3 {
	return s.body.Pose.Rotation.Mul(s.Pose.Rotation.Normalized()).Rotate(direction)
}

func (s *shape) drifts() bool {
	return s.isTrack || s.SurfaceVelocity != vec3{} || s.body.node.carrier() != nil
}

// drift returns the velocity of the surface at a point, less the part that MuJoCo knows.
func (s *shape) drift(point, outward vec3) vec3 {
	velocity := s.toWorld(s.SurfaceVelocity)
	velocity = velocity.AddScaled(outward, -velocity.Dot(outward))
	if s.isTrack {
		velocity = velocity.AddScaled(s.beltDirection(point, outward), s.track.Speed)
	}
	if carrier := s.body.node.carrier(); carrier != nil {
		velocity = velocity.Add(carrier.velocityAt(point).Linear)
	}
	return velocity
}

// beltDirection returns the way that a track runs at a point, or zero on its flank.
func (s *shape) beltDirection(point, outward vec3) vec3 {
	along := s.body.Pose.Rotation.Rotate(s.track.Axle.Normalized()).Cross(outward)
	if along.Length() < level {
		return vec3{}
	}
	if round := outward.Cross(point.Sub(s.track.Pivot)); s.track.Turning && round.Length() > level {
		along = round.Scale(math.Copysign(1, round.Dot(along)))
	}
	return along.Normalized()
}

// aimContacts corrects the targets of the special contacts' rows.
func (m *model) aimContacts(h float64) {
	rows := &m.rows
	for _, special := range m.special {
		c, row := special.contact, int(special.contact.Row)
		if row < 0 {
			continue
		}
		for i := range int(c.Rows) {
			rows.Target[row+i] -= rows.Gains[row+i].Damping * special.drift.Dot(c.Axes[i])
		}
		speed := rows.Speed[row] + special.drift.Dot(c.Axes[0])
		if special.restitution > 0 {
			rows.Target[row] = -(1 + special.restitution) * speed / h
		} else if c.Distance < -deepOverlap {
			rows.Target[row] = min(rows.Target[row], rows.Gains[row].Damping*(partingSpeed-speed))
		}
	}
}
