package draw

import (
	"math"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	maxCascades = 3
	// cascadeSpan is the most that a cascade's far distance is meant to be, over its near one.
	cascadeSpan = 5
	// largestCascade is the most texels along a side.
	largestCascade = 2048
	// cascadeStep is the texels in which a cascade grows and moves, so that its
	// grid stays where it is in the world and shadows do not shimmer.
	cascadeStep = 32
	// pixelsPerTexel is the size of a texel in the picture where a cascade starts.
	pixelsPerTexel = 0.8
	// shadowRange is how far from the eye the sun casts shadows, in metres.
	shadowRange = 500
)

// area is a rectangle: across the sun's rays in the sun's frame, or in a picture.
type area struct{ minX, minY, maxX, maxY float64 }

var nowhere = area{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}

func (a area) isEmpty() bool { return !(a.minX <= a.maxX && a.minY <= a.maxY) }

func (a area) union(b area) area {
	return area{min(a.minX, b.minX), min(a.minY, b.minY), max(a.maxX, b.maxX), max(a.maxY, b.maxY)}
}

func (a area) overlap(b area) area {
	return area{max(a.minX, b.minX), max(a.minY, b.minY), min(a.maxX, b.maxX), min(a.maxY, b.maxY)}
}

func (a area) holds(b area) bool { return a.union(b) == a }

func (a area) grown(by float64) area { return area{a.minX - by, a.minY - by, a.maxX + by, a.maxY + by} }

// cascade is a part of the sun's shadow map.
type cascade struct {
	area
	// texel is in metres.
	texel float64
}

func (c cascade) size() (width, height int32) {
	return int32(math.Round((c.maxX - c.minX) / c.texel)), int32(math.Round((c.maxY - c.minY) / c.texel))
}

// sunPlan says what the sun's shadow map covers. It depends only on the scene
// and the camera as they now are, so a picture never depends on earlier ones.
type sunPlan struct {
	// rotation is that of the sun's frame, whose Z points at the sun, and frame has its axes as rows.
	rotation spatial.Quat
	frame    spatial.Mat3
	cascades [maxCascades]cascade
	count    int
	// bottom and top bound the casters along Z.
	bottom, top float64
}

// blur returns how far beyond a caster's outline its shadow may show, in metres.
func (plan *sunPlan) blur() float64 {
	if plan.count == 0 {
		return 0
	}
	return mapMargin * plan.cascades[plan.count-1].texel
}

// planner fits cascades to the shadows that a camera can see.
type planner struct {
	// shadows holds the area that each caster shades.
	shadows []area
}

func (p *planner) plan(casters []*scene.Visual, rotation spatial.Quat, camera *Camera) sunPlan {
	plan := sunPlan{rotation: rotation, frame: rotation.Matrix().Transposed()}
	reach := camera.Far
	if !camera.Orthographic {
		reach = min(reach, shadowRange)
	}
	nearest, farthest := p.survey(&plan, casters, camera, reach)
	if len(p.shadows) == 0 {
		return plan
	}
	count := min(max(math.Ceil(math.Log(farthest/nearest)/math.Log(cascadeSpan)), 1), maxCascades)
	if camera.Orthographic {
		count = 1
	}
	for i := 1.0; i <= count; i++ {
		from, to := nearest*math.Pow(farthest/nearest, (i-1)/count), nearest*math.Pow(farthest/nearest, i/count)
		if i == count {
			to = reach
		}
		if shaded := p.shadedPart(seenArea(plan.frame, camera, to)); !shaded.isEmpty() {
			plan.add(fitCascade(shaded, camera.pixelSize().at(from)*pixelsPerTexel))
		}
	}
	return plan
}

// survey notes the shadows that may be in view. It returns how near and how far their casters are.
func (p *planner) survey(plan *sunPlan, casters []*scene.Visual, camera *Camera, reach float64) (nearest, farthest float64) {
	seen, axes, eye := seenArea(plan.frame, camera, reach), plan.frame, camera.Pose.Position
	p.shadows = p.shadows[:0]
	nearest, plan.bottom, plan.top = reach, math.Inf(1), math.Inf(-1)
	for _, caster := range casters {
		bounds := &caster.Bounds
		centre, size := axes.Apply(bounds.Centre), spatial.V(bounds.Reach(axes.X), bounds.Reach(axes.Y), bounds.Reach(axes.Z))
		shadow := area{centre.X - size.X, centre.Y - size.Y, centre.X + size.X, centre.Y + size.Y}
		if shadow.overlap(seen).isEmpty() {
			continue
		}
		p.shadows = append(p.shadows, shadow)
		plan.bottom, plan.top = min(plan.bottom, centre.Z-size.Z), max(plan.top, centre.Z+size.Z)
		nearest = min(nearest, bounds.Distance(eye))
		farthest = max(farthest, bounds.Centre.Sub(eye).Length()+bounds.Radius)
	}
	plan.bottom, plan.top = math.Floor(plan.bottom)-1, math.Ceil(plan.top)+1
	// A caster that holds the camera, such as a robot's body, asks for no endless detail.
	farthest = min(farthest, reach)
	nearest = max(nearest, camera.Near, min(farthest/100, 1))
	return nearest, max(farthest, nearest)
}

// shadedPart returns the part of an area that holds all the shadows in it.
func (p *planner) shadedPart(seen area) area {
	shaded := nowhere
	for _, shadow := range p.shadows {
		if part := shadow.overlap(seen); !part.isEmpty() {
			shaded = shaded.union(part)
		}
	}
	return shaded
}

// add appends a cascade that reaches further than those before, and leaves out any that adds nothing.
func (plan *sunPlan) add(next cascade) {
	for plan.count > 0 && plan.cascades[plan.count-1].texel >= next.texel {
		plan.count--
		plan.cascades[plan.count] = cascade{}
	}
	if plan.count == 0 || !plan.cascades[plan.count-1].holds(next.area) {
		plan.cascades[plan.count] = next
		plan.count++
	}
}

// seenArea returns the area that a camera sees up to a depth.
func seenArea(frame spatial.Mat3, camera *Camera, depth float64) area {
	seen := nowhere
	for corner := range 4 {
		origin, direction := camera.Ray(float64(corner%2*camera.Width), float64(corner/2*camera.Height))
		for _, point := range [...]spatial.Vec3{origin, origin.AddScaled(direction, depth)} {
			point = frame.Apply(point)
			seen = seen.union(area{point.X, point.Y, point.X, point.Y})
		}
	}
	return seen
}

// fitCascade lays a grid over an area, with texels about as fine as wanted if the map has room.
func fitCascade(shaded area, wanted float64) cascade {
	const room = largestCascade - 2*cascadeStep - 2*mapMargin
	texel := max(wanted, (shaded.maxX-shaded.minX)/room, (shaded.maxY-shaded.minY)/room)
	texel = math.Exp2(math.Ceil(2*math.Log2(texel)) / 2)
	step, a := cascadeStep*texel, shaded.grown(mapMargin*texel)
	return cascade{texel: texel, area: area{
		math.Floor(a.minX/step) * step, math.Floor(a.minY/step) * step,
		math.Ceil(a.maxX/step) * step, math.Ceil(a.maxY/step) * step,
	}}
}
