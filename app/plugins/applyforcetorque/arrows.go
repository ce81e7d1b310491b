package applyforcetorque

import (
	"fmt"
	"math"

	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// In the window's units.
const (
	arrowLength = 110
	tipReach    = 18
)

type arrow struct {
	row      *widgets.NumberRow
	unit     string
	color    sdf.Color
	from, to spatial.Vec3
}

// arrows returns those of the force and the torque, unless they are zero.
func (p *pusher) arrows() (arrows []arrow) {
	scene, view := p.host.Scene(), p.host.Entities()
	if scene == nil || !view.Exists(p.link.Entity) || grab.Refusal(p.host, p.link.Entity) != "" {
		return nil
	}
	pose := p.link.Pose(view)
	for _, a := range []arrow{
		{row: p.force, unit: "N", color: overlay.Yellow, from: pose.Apply(p.point())},
		{row: p.torque, unit: "Nm", color: sdf.Color{R: 0.55, G: 0.08, B: 0.8, A: 1}, from: pose.Apply(p.link.CenterOfMass(view))},
	} {
		if vector := vectorOf(a.row); vector != (spatial.Vec3{}) {
			a.to = a.from.AddScaled(p.axes().Rotate(vector).Normalized(), arrowLength*grab.Scale(p.host)*plugin.PixelSize(scene, a.from))
			arrows = append(arrows, a)
		}
	}
	return arrows
}

func (p *pusher) draw() {
	var shapes []overlay.Shape
	for _, a := range p.arrows() {
		shapes = append(shapes,
			overlay.Shape{Form: overlay.Arrow{From: a.from, To: a.to, Width: 3.5}, Color: a.color, OnTop: true},
			overlay.Shape{Form: overlay.Dots{Points: []spatial.Vec3{a.from}, Size: 8}, Color: a.color, OnTop: true},
			grab.Label(fmt.Sprintf("%.4g %s", vectorOf(a.row).Length(), a.unit), a.to, tipReach))
		if a.row == p.torque {
			shapes = append(shapes, curl(a))
		}
	}
	p.layer.Show(shapes...)
}

// curl shows which way a torque turns, by a line round its arrow that ends in a head.
func curl(a arrow) overlay.Shape {
	const segments, sweep = 28, 1.7 * math.Pi
	shaft := a.to.Sub(a.from)
	at := func(angle, radius float64) spatial.Vec3 {
		return spatial.V(math.Cos(angle)*radius, math.Sin(angle)*radius, 0.55).Scale(shaft.Length())
	}
	var points []spatial.Vec3
	for i := range segments + 1 {
		points = append(points, at(sweep*float64(i)/segments, 0.2))
	}
	points = append(points, at(sweep-0.4, 0.27), at(sweep, 0.2), at(sweep-0.5, 0.14))
	pose := spatial.Pose{Position: a.from, Rotation: spatial.Between(spatial.V(0, 0, 1), shaft.Normalized())}
	return overlay.Shape{Form: overlay.Lines{Points: points, Strip: true, Width: 2.5}, Pose: pose, Color: a.color, OnTop: true}
}

// aim lets a drag of an arrow's tip turn it.
func (p *pusher) aim(event plugin.ScenePointer) {
	if event.Action != widgets.Press || event.Button != desktop.MouseButtonPrimary {
		return
	}
	scene := p.host.Scene()
	for _, a := range p.arrows() {
		if x, y, ahead := scene.Project(a.to); !ahead || math.Hypot(x-event.X, y-event.Y) > tipReach*grab.Scale(p.host) {
			continue
		}
		size := vectorOf(a.row).Length()
		scene.Capture(func(pointer widgets.Pointer) {
			tip, found := grab.OnPlane(scene, pointer, a.to, grab.Forward(scene))
			if found && pointer.Action == widgets.Drag && p.host.Entities().Exists(p.link.Entity) {
				vector := p.axes().Inverse().Rotate(tip.Sub(a.from)).Normalized().Scale(size)
				a.row.SetValues(vector.X, vector.Y, vector.Z)
				p.draw()
			}
		})
	}
}
