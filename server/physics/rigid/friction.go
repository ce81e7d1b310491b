package rigid

import (
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/tree"
	"github.com/pergola-sim/pergola/server/sdf"
)

// largestMu stands in for an infinite coefficient, which times no load is not a number.
const largestMu = 1e30

// frictionAxis is one side of the friction box. As in DART, the two are limited apart.
type frictionAxis struct {
	direction vec3
	mu, slip  float64
	// speed is how fast b must slide on a for their surfaces to keep together.
	speed float64
}

func (a *frictionAxis) set(direction vec3, mu, otherMu, slip float64) {
	a.direction, a.mu, a.slip, a.speed = direction, largestMu, slip, 0
	// The built-in min is slow, for the care that it takes over NaN.
	if mu < a.mu {
		a.mu = mu
	}
	if otherMu < a.mu {
		a.mu = otherMu
	}
}

func (e *engine) setFrictionAxes(c *contact) {
	a, b := &c.a.Surface, &c.b.Surface
	first := e.firstFrictionAxis(c)
	c.axes[0].set(first, a.Mu, b.Mu, a.Slip1+b.Slip1)
	c.axes[1].set(c.normal.Cross(first), a.Mu2, b.Mu2, a.Slip2+b.Slip2)
	if c.a.SurfaceVelocity != (vec3{}) || c.b.SurfaceVelocity != (vec3{}) {
		run := c.a.pose.Rotation.Rotate(c.a.SurfaceVelocity).Sub(c.b.pose.Rotation.Rotate(c.b.SurfaceVelocity))
		c.axes[0].speed, c.axes[1].speed = run.Dot(first), run.Dot(c.axes[1].direction)
	}
	if c.turning = false; c.a.tread != nil || c.b.tread != nil {
		e.applyTreads(c)
	}
}

// firstFrictionAxis projects onto the surface the fdir1 of the slicker shape that has
// one, or else the world's Z axis, or else, on level ground, its X axis.
func (e *engine) firstFrictionAxis(c *contact) vec3 {
	chosen := c.a
	if b := &c.b.Surface; b.FrictionDirection != (vec3{}) && (c.a.Surface.FrictionDirection == vec3{} || b.Mu < c.a.Surface.Mu) {
		chosen = c.b
	}
	if chosen.Surface.FrictionDirection != (vec3{}) {
		if axis, ok := project(e.frictionDirection(chosen), c.normal); ok {
			return axis
		}
	}
	if c.normal.X == 0 && c.normal.Y == 0 {
		return vec3{X: 1}
	}
	if axis, ok := project(vec3{Z: 1}, c.normal); ok {
		return axis
	}
	axis, _ := project(vec3{X: 1}, c.normal)
	return axis
}

// project returns the unit vector along a direction's shadow on a surface, if it has one.
func project(direction, normal vec3) (vec3, bool) {
	shadow := direction.AddScaled(normal, -direction.Dot(normal))
	if shadow.Dot(shadow) < levelTilt*levelTilt {
		return vec3{}, false
	}
	return shadow.Scale(1 / shadow.Length()), true
}

// frictionDirection returns a shape's fdir1 in the world.
func (e *engine) frictionDirection(s *shape) vec3 {
	rotation := s.pose.Rotation
	if s.FrictionBody != 0 || s.Surface.FrictionFrame == sdf.WorldFrame {
		if frame := e.bodyOrWorld(s.FrictionBody); frame != nil {
			rotation = frame.Pose.Rotation
		}
	}
	return rotation.Rotate(s.Surface.FrictionDirection.Normalized())
}

// isWheel tells a wheel from a log, which rubs at both ends: it is no wider than it is high.
func (c *contact) isWheel() bool {
	for _, s := range [...]*shape{c.a, c.b} {
		if g := &s.Geometry; g.Shape == sdf.Cylinder && g.Length <= 2*g.Radius {
			return true
		}
	}
	return false
}

// rimShare returns the part of a wheel's friction that is at its first rim. The
// tyre is taken to give a little, so that a hair's camber does not put it all on one.
func (c *contact) rimShare() float64 {
	lean := (c.points[1].Separation - c.points[0].Separation) / tyreSquash
	return 0.5 + float64(0.5*min(max(lean, -1), 1))
}

// addFriction adds two rows at each point. Slip is spread over the points that bear
// a load, so that their number does not change how fast the shape slides.
func (c *contact) addFriction(r *rowWriter, bearing int) {
	for i := range c.points[:c.count] {
		if p := &c.points[i]; p.pushRow != noRow {
			axes := &c.axes
			if c.turning {
				turned := c.turnedAxes(p.Position)
				axes = &turned
			}
			for k := range axes {
				p.rubRows[k] = r.addRub(&axes[k], &r.sites[i], float64(bearing), p.rub[k], p.pushRow, 1)
			}
		}
	}
}

// addWheelFriction adds two rows between the rims. With friction at each rim a wide
// wheel would steer as if it stood on its inner one.
func (c *contact) addWheelFriction(r *rowWriter) {
	first, second, share := &c.points[0], &c.points[1], c.rimShare()
	across := first.Position.Sub(second.Position)
	centre := &r.sites[0]
	centre.Set(r.b, r.a, second.Position.AddScaled(across, share))
	for k := range c.axes {
		warm := first.rub[k]
		warm.Impulse += second.rub[k].Impulse
		first.rubRows[k] = r.addRub(&c.axes[k], centre, 1, warm, first.pushRow, 2)
	}

	// The tread scrubs as the wheel turns on the spot, on average a quarter of its width out.
	arm := float64(across.Length() * share * (1 - share))
	roll := c.normal.Cross(across).Normalized()
	var mu, slip float64
	for _, axis := range c.axes {
		part := float64(roll.Dot(axis.direction) * roll.Dot(axis.direction))
		mu, slip = mu+float64(part*axis.mu), slip+float64(part*axis.slip)
	}
	if mu*arm > 0 {
		c.twistRow = len(r.problem.Rows)
		row := centre.AddRow(&r.problem, vec3{}, c.normal)
		r.finishRub(row, mu*arm, slip/(arm*arm), c.twist, first.pushRow, 2)
	}
}

// addRub adds a row of friction under some rows of pushing, and returns its index or noRow.
func (r *rowWriter) addRub(axis *frictionAxis, site *tree.Site, sharing float64, warm solver.Warm, firstPush, pushes int) int {
	if axis.mu == 0 {
		return noRow
	}
	row := site.AddRow(&r.problem, axis.direction, vec3{})
	row.Target += axis.speed
	r.finishRub(row, axis.mu, axis.slip*sharing, warm, firstPush, pushes)
	return len(r.problem.Rows) - 1
}

func (r *rowWriter) finishRub(row *solver.Row, mu, slip float64, warm solver.Warm, firstPush, pushes int) {
	row.Rub(mu, firstPush, pushes)
	row.Compliance, row.Warm = float64(contactCompliance*(row.Mobility()+r.leastMobility)), warm
	if slip > 0 {
		row.Compliance += slip / r.h
	}
}
