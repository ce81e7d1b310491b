package transformcontrol

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// drag lasts from a press on a handle to its release. All that it does is relative to the press.
type drag struct {
	scene     plugin.Scene
	gizmo     gizmo
	selection []ecs.Entity
	subjects  []subject
	press     widgets.Pointer
	// anchor is the point that stays under the pointer.
	anchor spatial.Vec3
	// stuck are the modifiers of the press that the keyboard has not told of, as the window lacked the focus.
	stuck fyne.KeyModifier
	// held is the handle that was pressed, unless a key chooses another.
	pressed, held handle
	// stances are those of the subjects of a resize.
	stances []stance

	// gesture is nil until the pointer has moved.
	gesture plugin.Gesture
	simTime time.Duration

	shift, factors spatial.Vec3
	// spoke is where on its ring a rotation began. Turned is its angle before rounding, which counts whole turns.
	spoke         spatial.Vec3
	turned, angle float64
	edits         []plugin.Edit
	readout       string
	// idle says that the edits would change nothing.
	idle bool
}

func (d *drag) start(view ecs.View) {
	d.factors, d.idle = spatial.V(1, 1, 1), true
	if d.gizmo.mode == resizing {
		d.stances = stancesOf(view, d.subjects)
	}
}

// update works out the edits. Where the pointer is off the handle's plane, the last ones stand.
func (d *drag) update(pointer widgets.Pointer, axis int, snap steps) {
	held := d.pressed
	if axis != noAxis {
		held = handle{alongAxis, axis}
	} else if d.held != (handle{}) && d.gizmo.mode == rotating {
		held = d.held
	}
	if held != d.held {
		d.held, d.turned = held, 0
	}
	switch d.gizmo.mode {
	case moving:
		d.move(pointer, snap.position)
	case rotating:
		d.rotate(pointer, snap.angle)
	default:
		d.resize(pointer, snap.size)
	}
}

func (d *drag) pixelSize(at spatial.Vec3) float64 { return plugin.PixelSize(d.scene, at) }

// grain is the round length just under a pixel, so that a free drag gives short numbers.
func (d *drag) grain() float64 { return math.Pow(10, math.Floor(math.Log10(d.gizmo.unit))) }

// along returns how far the pointer has gone along a direction.
func (d *drag) along(pointer widgets.Pointer, direction spatial.Vec3) (float64, bool) {
	by, found := travel(d.scene, d.press, pointer, d.anchor, d.gizmo.nearest(direction))
	return by.Dot(direction), found && math.Abs(direction.Dot(d.gizmo.sight)) < 0.999
}

func (d *drag) move(pointer widgets.Pointer, step float64) {
	g, axes := d.gizmo, d.gizmo.axes
	var normal spatial.Vec3
	moves := [3]bool{true, true, true}
	switch axis := d.held.axis; {
	case d.held.kind == alongAxis:
		moves, normal = [3]bool{axis == 0, axis == 1, axis == 2}, g.nearest(axes[axis])
	case d.held.kind == acrossAxis:
		moves[axis], normal = false, axes[axis]
	case d.held.kind == body && math.Abs(g.sight.Z) > edgeOn/2:
		axes, moves[2], normal = unitAxes, false, unitAxes[2]
	default:
		axes, normal = unitAxes, grab.Forward(d.scene)
	}
	by, found := travel(d.scene, d.press, pointer, d.anchor, normal)
	if !found {
		return
	}
	var parts []string
	d.shift = spatial.Vec3{}
	for i, axis := range axes {
		distance := by.Dot(axis)
		if !moves[i] || d.held.kind != alongAxis && math.Abs(distance) < 1e-9 {
			continue
		}
		var from float64 // Along an axis of the world it is the position that snaps, to the grid.
		if step > 0 && max(math.Abs(axis.X), math.Abs(axis.Y), math.Abs(axis.Z)) > 1-1e-9 {
			from = g.centre.Dot(axis)
		}
		distance = roundTo(from+distance, cmp.Or(step, d.grain())) - from
		d.shift = d.shift.AddScaled(axis, distance)
		parts = append(parts, fmt.Sprintf("%c %s", 'X'+i, signed(distance, d.grain())))
	}
	d.readout, d.idle, d.edits = cmp.Or(strings.Join(parts, "   "), "0")+" m", d.shift.Length() < 1e-12, nil
	for _, s := range d.subjects {
		d.edits = append(d.edits, plugin.Move(s.entity, spatial.Pose{Position: tidy(s.pose.Position.Add(d.shift)), Rotation: s.pose.Rotation}))
	}
}

// ring returns the axis and the radius of the ring that is held.
func (d *drag) ring() (normal spatial.Vec3, radius float64) {
	if d.held.kind == free {
		return d.gizmo.sight.Neg(), outerRadius
	}
	return d.gizmo.axes[d.held.axis], ringRadius
}

func (d *drag) rotate(pointer widgets.Pointer, step float64) {
	g := d.gizmo
	normal, radius := d.ring()
	from, fromFound := grab.OnPlane(d.scene, d.press, g.centre, normal)
	if fromFound && math.Abs(normal.Dot(g.sight)) > edgeOn {
		to, found := grab.OnPlane(d.scene, pointer, g.centre, normal)
		if d.spoke, to = from.Sub(g.centre).Normalized(), to.Sub(g.centre); found {
			d.turned += math.Remainder(math.Atan2(d.spoke.Cross(to).Dot(normal), d.spoke.Dot(to))-d.turned, 2*math.Pi)
		}
	} else { // A ring that is seen edge on is rolled like a wheel.
		d.spoke = g.nearest(normal)
		if distance, found := d.along(pointer, normal.Cross(d.spoke)); found {
			d.turned = distance / (radius * g.unit)
		}
	}
	d.angle = roundTo(d.turned, cmp.Or(step, degree/2))
	d.readout, d.idle, d.edits = signed(d.angle/degree, 0.01)+"°", d.angle == 0, nil
	if d.held.kind == alongAxis {
		d.readout = fmt.Sprintf("%c %s", 'X'+d.held.axis, d.readout)
	}
	turn := spatial.AxisAngle(normal, d.angle)
	for _, s := range d.subjects {
		position := g.centre.Add(turn.Rotate(s.pose.Position.Sub(g.centre)))
		d.edits = append(d.edits, plugin.Move(s.entity, spatial.Pose{Position: tidy(position), Rotation: turn.Mul(s.pose.Rotation).Normalized()}))
	}
}

// stretch returns the factor that the pointer asks for, and 1 for each axis that it applies to.
func (d *drag) stretch(pointer widgets.Pointer) (factor float64, axes spatial.Vec3, found bool) {
	const unitsToDouble = 100
	g, axis := d.gizmo, d.held.axis
	switch d.held.kind {
	case alongAxis:
		distance, found := d.along(pointer, g.arms[axis])
		return 1 + distance/(armEnd*g.unit), unitAxes[axis], found
	case acrossAxis:
		distance, found := d.along(pointer, g.arms[(axis+1)%3].Add(g.arms[(axis+2)%3]).Normalized())
		return 1 + distance/(tileEnd*math.Sqrt2*g.unit), spatial.V(1, 1, 1).Sub(unitAxes[axis]), found
	default:
		rightAndUp := (pointer.X - d.press.X) - (pointer.Y - d.press.Y)
		return math.Exp2(rightAndUp / g.scale / unitsToDouble), spatial.V(1, 1, 1), true
	}
}

func (d *drag) resize(pointer widgets.Pointer, step float64) {
	factor, axes, found := d.stretch(pointer)
	if !found {
		return
	}
	// It is the longest of the sides that change which takes round values.
	lead := d.stances[len(d.stances)-1]
	sides := lead.size(spatial.V(1, 1, 1)).Mul(axes)
	if side := max(sides.X, sides.Y, sides.Z); side > 0 {
		step = cmp.Or(step, min(d.grain(), math.Pow(10, math.Floor(math.Log10(side))-1)))
		factor = max(roundTo(side*factor, step), step) / side
	} else {
		factor = 1
	}
	d.factors, d.idle, d.edits = spatial.V(1, 1, 1).Sub(axes).AddScaled(axes, factor), math.Abs(factor-1) < 1e-9, nil
	for i, s := range d.subjects {
		d.edits = append(d.edits, plugin.Resize(s.entity, d.factors))
		if stance := d.stances[i]; stance.free {
			d.edits = append(d.edits, plugin.Move(s.entity, spatial.Pose{Position: tidy(s.pose.Position.Add(stance.lift(d.factors))), Rotation: s.pose.Rotation}))
		}
	}
	size := lead.size(d.factors)
	d.readout = fmt.Sprintf("%.4g × %.4g × %.4g m", size.X, size.Y, size.Z)
}

func roundTo(value, step float64) float64 { return math.Round(value/step) * step }

// tidy drops the last digits of a sum, which would otherwise be saved.
func tidy(v spatial.Vec3) spatial.Vec3 {
	round := func(value float64) float64 { return math.Round(value*1e12)/1e12 + 0 }
	return spatial.V(round(v.X), round(v.Y), round(v.Z))
}

// signed writes a change with no more decimals than a grain needs, though at least three are allowed.
func signed(value, grain float64) string {
	scale := math.Round(1 / min(grain, 0.001))
	text := strconv.FormatFloat(math.Round(value*scale)/scale+0, 'f', -1, 64)
	if text != "0" && value > 0 {
		return "+" + text
	}
	return text
}

func part(v spatial.Vec3, axis int) float64 { return v.Dot(unitAxes[axis]) }
