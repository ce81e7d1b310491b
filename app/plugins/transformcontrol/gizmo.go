package transformcontrol

import (
	"math"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// A gizmo's measures, in the window's units.
const (
	armStart, armEnd     = 14.0, 96.0
	tileStart, tileEnd   = 28.0, 50.0
	ringRadius           = 78.0
	outerRadius          = 96.0
	middleRadius         = 9.0
	reach                = 8.0 // how near the pointer must come to a line
	ringSegments         = 72
	edgeOn, nearlyEndOn  = 0.25, 0.98 // cosines between an axis and the line of sight
	nearlyTheSameBearing = 0.93       // the cosine between two arms on the screen
)

var (
	worldAxes = spatial.NoRotation()
	unitAxes  = [3]spatial.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
)

type handleKind int

const (
	// alongAxis is an arm, or the ring about it.
	alongAxis handleKind = iota + 1
	// acrossAxis is the tile between the other two arms.
	acrossAxis
	// free is the middle, or the outer ring. It works in the plane of the screen.
	free
	// body is the entity itself, which slides on the level.
	body
)

// handle is a part of a gizmo. The zero value is none.
type handle struct {
	kind handleKind
	axis int
}

// gizmo is the handles of a mode, as one camera sees them.
type gizmo struct {
	mode   mode
	centre spatial.Vec3
	// rotation turns the world's axes into these.
	rotation spatial.Quat
	axes     [3]spatial.Vec3
	// arms are the axes, but reversed where one would hide behind another.
	arms [3]spatial.Vec3
	// sight leads from the camera to the centre.
	sight spatial.Vec3
	// unit is the window's, in metres at the centre, and scale is the same in pixels.
	unit, scale float64
}

func newGizmo(scene plugin.Scene, m mode, pose spatial.Pose, scale float64) gizmo {
	x, y, ahead := scene.Project(pose.Position)
	if !ahead || !pose.IsFinite() {
		return gizmo{}
	}
	g := gizmo{mode: m, centre: pose.Position, rotation: pose.Rotation, scale: scale, unit: scale * plugin.PixelSize(scene, pose.Position)}
	_, g.sight = scene.Ray(x, y)
	for i, axis := range unitAxes {
		g.axes[i] = pose.Rotation.Rotate(axis)
	}
	g.arms = g.axes
	bearing := func(i int) spatial.Vec3 { return g.flat(g.arms[i]).Normalized() }
	for i := range 3 {
		for _, other := range []int{(i + 1) % 3, (i + 2) % 3} {
			if bearing(i).Dot(bearing(other)) > nearlyTheSameBearing && g.facing(other) < nearlyEndOn && g.arms[i].Dot(g.sight) > g.arms[other].Dot(g.sight) {
				g.arms[i] = g.arms[i].Neg()
			}
		}
	}
	return g
}

// flat returns the part of a vector that is across the line of sight.
func (g gizmo) flat(v spatial.Vec3) spatial.Vec3 { return v.AddScaled(g.sight, -v.Dot(g.sight)) }

// facing is 1 for an axis that points at the viewer, and 0 for one that lies across the view.
func (g gizmo) facing(axis int) float64 { return math.Abs(g.axes[axis].Dot(g.sight)) }

// at returns the point some units from the centre.
func (g gizmo) at(direction spatial.Vec3, units float64) spatial.Vec3 {
	return g.centre.AddScaled(direction, units*g.unit)
}

// figure is a handle with its line: an arm's ends, a tile's corners, the visible part of a ring, or the centre.
type figure struct {
	handle
	points []spatial.Vec3
}

// figures leaves out what is seen so nearly end on that it could not be steered.
func (g gizmo) figures() (all []figure) {
	switch g.mode {
	case selecting:
		return nil
	case rotating:
		for axis := range 3 {
			all = append(all, figure{handle{alongAxis, axis}, g.nearSide(axis)})
		}
		return append(all, figure{handle{kind: free}, g.circle(g.sight, outerRadius)})
	default:
	}
	all = []figure{{handle{kind: free}, []spatial.Vec3{g.centre}}}
	for axis, arm := range g.arms {
		if g.facing(axis) < nearlyEndOn {
			all = append(all, figure{handle{alongAxis, axis}, []spatial.Vec3{g.at(arm, armStart), g.at(arm, armEnd)}})
		}
		if u, v := g.arms[(axis+1)%3], g.arms[(axis+2)%3]; g.facing(axis) > edgeOn {
			corner := func(a, b float64) spatial.Vec3 { return g.at(u, a).AddScaled(v, b*g.unit) }
			all = append(all, figure{handle{acrossAxis, axis}, []spatial.Vec3{
				corner(tileStart, tileStart), corner(tileEnd, tileStart), corner(tileEnd, tileEnd), corner(tileStart, tileEnd), corner(tileStart, tileStart),
			}})
		}
	}
	return all
}

// arc goes about a normal from one direction, by an angle.
func (g gizmo) arc(normal, from spatial.Vec3, angle, radius float64) (points []spatial.Vec3) {
	for i := range ringSegments + 1 {
		points = append(points, g.at(spatial.AxisAngle(normal, angle*float64(i)/ringSegments).Rotate(from), radius))
	}
	return points
}

func (g gizmo) circle(normal spatial.Vec3, radius float64) []spatial.Vec3 {
	return g.arc(normal, spatial.Between(unitAxes[2], normal).Rotate(unitAxes[0]), 2*math.Pi, radius)
}

// nearSide returns the half of a ring that faces the viewer, and more of it as it turns face on.
func (g gizmo) nearSide(axis int) []spatial.Vec3 {
	normal := g.axes[axis]
	if g.facing(axis) > nearlyEndOn {
		return g.circle(normal, ringRadius)
	}
	half := math.Pi / 2 * (1 + math.Pow(g.facing(axis), 8))
	return g.arc(normal, spatial.AxisAngle(normal, -half).Rotate(g.nearest(normal)), 2*half, ringRadius)
}

// nearest returns the direction, across a normal, that comes nearest to the viewer.
func (g gizmo) nearest(normal spatial.Vec3) spatial.Vec3 {
	return g.sight.AddScaled(normal, -g.sight.Dot(normal)).Normalized().Neg()
}

// handleAt returns the handle that is nearest to the pointer on the screen, if one is within reach.
func (g gizmo) handleAt(scene plugin.Scene, pointer widgets.Pointer) (found handle) {
	nearest := reach
	for _, f := range g.figures() {
		line := make([]spatial.Vec3, len(f.points)) // in units, with the pointer at the origin
		for i, point := range f.points {
			x, y, _ := scene.Project(point)
			line[i] = spatial.V(x-pointer.X, y-pointer.Y, 0).Scale(1 / g.scale)
		}
		distance := distanceToLine(line)
		switch {
		case len(line) == 1:
			distance -= middleRadius
		case f.kind == acrossAxis && surroundsOrigin(line):
			distance = reach / 2 // An arm that crosses the tile can still be taken.
		case f.kind == acrossAxis:
			distance += reach / 2
		}
		if distance < nearest {
			nearest, found = distance, f.handle
		}
	}
	return found
}

func distanceToLine(line []spatial.Vec3) float64 {
	distance := line[0].Length()
	for i, from := range line[:len(line)-1] {
		if span := line[i+1].Sub(from); span != (spatial.Vec3{}) {
			distance = min(distance, from.AddScaled(span, min(max(-from.Dot(span)/span.Dot(span), 0), 1)).Length())
		}
	}
	return distance
}

// surroundsOrigin takes a convex outline that ends where it starts.
func surroundsOrigin(outline []spatial.Vec3) bool {
	leftTurns := 0
	for i, from := range outline[:len(outline)-1] {
		if from.Cross(outline[i+1]).Z > 0 {
			leftTurns++
		}
	}
	return leftTurns == 0 || leftTurns == len(outline)-1
}

// travel returns how far the pointer has gone, between two of its events, in a plane.
func travel(scene plugin.Scene, from, to widgets.Pointer, through, normal spatial.Vec3) (spatial.Vec3, bool) {
	start, startFound := grab.OnPlane(scene, from, through, normal)
	end, endFound := grab.OnPlane(scene, to, through, normal)
	return end.Sub(start), startFound && endFound
}
