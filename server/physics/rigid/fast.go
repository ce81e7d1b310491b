package rigid

import (
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/collide"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// isNearMiss reports whether a pair's points foretell a hit that will not come. A
// point across a gap stands for a whole plane, which would deflect a fast body that
// only passes an edge.
func (e *engine) isNearMiss(c *contact, scratch *collide.Scratch) bool {
	if c.a.Geometry.Shape == sdf.Plane || c.isLoaded() {
		return false
	}
	m, glancing := &c.pair.Manifold, false
	least := glancingTravel * min(c.a.thickness, c.b.thickness)
	for i := range m.Count {
		p := &m.Points[i]
		if p.Separation <= 0 {
			return false
		}
		travel := c.b.body.VelocityAt(p.Position).Sub(c.a.body.VelocityAt(p.Position)).Scale(e.h)
		aside := travel.Cross(m.Normal)
		glancing = glancing || travel.Dot(m.Normal) < -p.Separation && aside.Dot(aside) > least*least
	}
	return glancing && !e.space.Meets(c.pair, c.a.pose.Mul(c.a.after(e.h).Inverse()).Mul(c.b.after(e.h)), scratch)
}

func (c *contact) isLoaded() bool {
	for i := range c.count {
		if c.points[i].push.Impulse > 0 {
			return true
		}
	}
	return false
}

// after returns where the shape will be after a time at its present velocity.
func (s *shape) after(time float64) spatial.Pose {
	return coasted(s.pose, s.body.VelocityAt(s.pose.Position).Scale(time), s.body.Velocity.Angular.Scale(time))
}

func coasted(from spatial.Pose, travel, turn vec3) spatial.Pose {
	return spatial.Pose{
		Position: from.Position.Add(travel),
		Rotation: spatial.FromRotationVector(turn).Mul(from.Rotation),
	}
}

// stopTunnelling cuts short the move of a lone body that would have passed into a
// static shape unseen. It keeps its velocity, and meets the shape in the next step.
func (e *engine) stopTunnelling(w *worker, b *body) {
	travel := b.Pose.Position.Sub(b.Start.Pose.Position)
	fraction := 1.0
	for _, s := range b.shapes {
		if 4*travel.Dot(travel) > s.thickness*s.thickness {
			fraction = min(fraction, e.space.Sweep(s.collider, b.Pose.Mul(s.offset), e, &w.scratch))
		}
	}
	if fraction < 1 {
		b.Pose = coasted(b.Start.Pose, travel.Scale(fraction), b.Velocity.Angular.Scale(e.h*fraction))
		b.Refresh()
	}
}
