package rigid

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/collide"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/tree"
)

// softness is how contacts that are swept give way, in place of overlapReturn and contactCompliance.
type softness struct {
	overlapReturn, compliance float64
	sweeps                    int
}

// softnessAt returns the terms of an implicit step of the contacts' spring.
func softnessAt(h float64) softness {
	h = min(max(h, softStep), longestSoftStep)
	phase := float64(softFrequency * h)
	return softness{
		overlapReturn: phase / (2*softDamping + phase),
		compliance:    1 / (phase * (2*softDamping + phase)),
		sweeps:        int(math.Round(softSweeps * h / softStep)),
	}
}

// rowWriter is an island's problem, and what the rows of the contact at hand have in common.
type rowWriter struct {
	problem       solver.Problem
	a, b          *tree.Body
	h             float64
	soft          *softness // nil for a rigid contact
	excused       float64
	restitution   float64
	leastMobility float64
	sites         [collide.MaxPoints]tree.Site // by point
}

// addRows adds a row that pushes at each point, and then those of friction.
func (c *contact) addRows(r *rowWriter, soft *softness) {
	r.a, r.b, r.soft, r.excused = &c.a.body.Body, &c.b.body.Body, soft, c.excused
	r.restitution = c.a.Surface.Restitution * c.b.Surface.Restitution
	r.leastMobility = leastMobility / (r.a.MovingMass() + r.b.MovingMass())
	c.hasRows, c.twistRow = true, noRow
	pushes, bearing := 0, 0
	for i := range c.points[:c.count] {
		point := &c.points[i]
		r.sites[i].Set(r.b, r.a, c.place(point))
		point.pushRow, point.rubRows[0], point.rubRows[1] = r.addPush(point, &r.sites[i], c.normal), noRow, noRow
		if point.pushRow != noRow {
			pushes++
		}
		if point.push.Load > 0 {
			bearing++
		}
	}
	switch {
	case c.wheel && pushes == 2:
		c.addWheelFriction(r)
	case bearing > 0:
		c.addFriction(r, bearing)
	default:
		c.addFriction(r, pushes)
	}
}

// place returns where a point acts. Across a gap that is on the surface of the
// thinner shape, which friction from afar would set spinning.
func (c *contact) place(p *point) vec3 {
	switch {
	case p.Separation <= 0:
		return p.Position
	case c.a.thickness < c.b.thickness:
		return p.Position.AddScaled(c.normal, -0.5*p.Separation)
	}
	return p.Position.AddScaled(c.normal, 0.5*p.Separation)
}

// addPush adds the row that keeps a point from sinking in, and returns its index or noRow.
func (r *rowWriter) addPush(p *point, site *tree.Site, normal vec3) int {
	row := site.AddRow(&r.problem, normal, vec3{})
	if row.Mobility() <= r.leastMobility {
		r.problem.Rows = r.problem.Rows[:len(r.problem.Rows)-1]
		return noRow
	}
	approach, gap := row.Target, p.Separation
	parting, compliance := -gap/r.h, contactCompliance
	switch {
	case gap > 0:
	case r.soft != nil:
		parting, compliance = min(r.soft.overlapReturn*max(0, -gap-r.excused)/r.h, softSpeed), r.soft.compliance
	default:
		if parting = float64(overlapReturn * parting); parting > overlapSpeed {
			parting = overlapSpeed
		}
	}
	if r.restitution > 0 && approach > bounceSpeed && approach*r.h > gap {
		parting = max(parting, float64(r.restitution*approach))
	}
	row.Target += parting
	row.Compliance, row.Upper, row.Warm = float64(compliance*row.Mobility()), math.Inf(1), p.push
	return len(r.problem.Rows) - 1
}

func (c *contact) keepImpulses(p *solver.Problem, h float64) {
	c.hasRows, c.h = false, h
	for i := range c.points[:c.count] {
		point := &c.points[i]
		point.push = impulseOf(p, point.pushRow)
		point.rub[0], point.rub[1] = impulseOf(p, point.rubRows[0]), impulseOf(p, point.rubRows[1])
	}
	c.twist = impulseOf(p, c.twistRow)
	if first, second := &c.points[0], &c.points[1]; c.wheel && first.pushRow != noRow && second.pushRow != noRow {
		share := c.rimShare()
		for k := range first.rub {
			second.rub[k] = first.rub[k]
			first.rub[k].Impulse = float64(first.rub[k].Impulse * share)
			second.rub[k].Impulse -= first.rub[k].Impulse
		}
	}
}

func impulseOf(p *solver.Problem, row int) solver.Warm {
	if row == noRow {
		return solver.Warm{}
	}
	return p.Rows[row].Warm
}
