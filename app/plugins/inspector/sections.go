package inspector

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

const degree = math.Pi / 180

// plain returns a row that a drag changes by step for each pixel.
func plain(unit string, step float64, prefixes ...string) *widgets.NumberRow {
	row := widgets.NewNumberRow(prefixes...)
	row.Unit, row.Step = unit, step
	return row
}

// positive returns a row for a size or the like, which a drag changes by a share.
func positive(unit string, prefixes ...string) *widgets.NumberRow {
	row := plain(unit, 0.01, prefixes...)
	row.Positive = true
	return row
}

func between(low, high float64, row *widgets.NumberRow) *widgets.NumberRow {
	row.Low, row.High = low, high
	return row
}

func tip(tooltip string, row *widgets.NumberRow) *widgets.NumberRow {
	row.Tooltip = tooltip
	return row
}

func xyz(tooltip string, step float64) *widgets.NumberRow {
	return tip(tooltip, plain("", step, "X", "Y", "Z"))
}

func parts(v spatial.Vec3) []float64 { return []float64{v.X, v.Y, v.Z} }

func vector(values []float64) spatial.Vec3 { return spatial.V(values[0], values[1], values[2]) }

// fill adds the sections that suit the entity.
func (f *form) fill() {
	view, e := f.view, f.entity
	switch {
	case component.World.Has(view, e):
		f.worldSection()
	case component.Joint.Has(view, e):
		f.jointSection()
	default:
		f.poseSection()
	}
	if component.Model.Has(view, e) {
		f.jointsSection()
	}
	if component.Model.Has(view, component.TopLevel(view, e)) {
		f.shapeSection()
		f.lookSection()
		f.bodySection()
	}
	if component.Light.Has(view, e) {
		f.lightSection()
	}
	if sensor := component.Sensor.Of(view, e); sensor != nil {
		f.heading("Sensor")
		f.text("Type", sensor.Type)
		f.text("Topic", sensor.Topic)
		if sensor.UpdateRate > 0 {
			f.text("Rate", fmt.Sprintf("%g Hz", sensor.UpdateRate))
		}
	}
	f.sourceSection()
}

func (f *form) worldSection() {
	f.heading("Physics")
	f.numberRow("Gravity", xyz("In m/s²", 0.05), func() []float64 { return parts(component.Gravity.Of(f.view, f.entity)) },
		func(values []float64) plugin.Edit { return plugin.SetGravity(vector(values)) })
	f.number("Step size", tip("The simulated time of one step", positive("s")),
		func() float64 { return component.Physics.Of(f.view, f.entity).StepSize.Seconds() },
		func(seconds float64) plugin.Edit {
			const longest = 1e9 // what a Duration holds; the server has the real limits
			return plugin.SetStepSize(time.Duration(math.Round(min(max(seconds, -longest), longest) * float64(time.Second))))
		})
	f.number("Speed", tip("The real-time factor to aim for; 0 is no limit", between(0, 1000, plain("× real time", 0.01))),
		func() float64 { return component.Physics.Of(f.view, f.entity).RealTimeFactor }, plugin.SetRealTimeFactor)
}

func (f *form) poseSection() {
	frame := "in " + component.Name.Of(f.view, f.view.Parent(f.entity))
	if component.World.Has(f.view, f.view.Parent(f.entity)) {
		frame = "in the world"
	}
	pose := func() spatial.Pose { return component.LocalPose(f.view, f.entity) }
	f.heading("Pose")
	f.numberRow("Position", xyz("Metres, "+frame, 0.01), func() []float64 { return parts(pose().Position) },
		func(values []float64) plugin.Edit {
			return plugin.SetPose(f.entity, revise(f, &f.drafts.pose, pose(), func(p *spatial.Pose) { p.Position = vector(values) }))
		})
	f.numberRow("Rotation °", xyz("Roll, pitch and yaw in degrees, "+frame, 0.5),
		func() []float64 { return parts(spatial.V(pose().Rotation.RPY()).Scale(1 / degree)) },
		func(values []float64) plugin.Edit {
			angles := vector(values).Scale(degree)
			return plugin.SetPose(f.entity, revise(f, &f.drafts.pose, pose(), func(p *spatial.Pose) { p.Rotation = spatial.RPY(angles.X, angles.Y, angles.Z) }))
		})
}

func (f *form) bodySection() {
	view, e := f.view, f.entity
	links := entities.Within(view, e, component.Link)
	if surface, known := component.Surface.Get(view, e); known {
		f.heading("Surface")
		f.text("Friction", fmt.Sprintf("%g and %g", surface.Mu, surface.Mu2))
		f.text("Bounce", fmt.Sprint(surface.Restitution))
	}
	if len(links) == 0 {
		return
	}
	f.heading("Body")
	if component.Model.Has(view, e) {
		f.toggle("Static", func() bool { return component.Static.Has(view, e) }, func(on bool) plugin.Edit { return plugin.SetStatic(e, on) })
	}
	f.number("Mass", tip("The inertia keeps in proportion", positive("kg")), func() (total float64) {
		for _, link := range links {
			total += component.Inertial.Of(view, link).Mass
		}
		return total
	}, func(mass float64) plugin.Edit { return plugin.SetMass(e, mass) })
	if len(links) == 1 {
		f.numberRow("Inertia", tip("Moments about the centre of mass, in kg·m²", positive("", "X", "Y", "Z")), func() []float64 {
			inertia := component.Inertial.Of(view, links[0]).Inertia
			return []float64{inertia.X.X, inertia.Y.Y, inertia.Z.Z}
		}, nil)
	}
	if component.Link.Has(view, e) {
		f.numberRow("Centre", xyz("The centre of mass in the link, in metres", 0),
			func() []float64 { return parts(component.Inertial.Of(view, e).Pose.Position) }, nil)
	}
	moving := links[0]
	if canonical := component.CanonicalLink.Of(view, e); canonical != ecs.None {
		moving = canonical
	}
	f.numberRow("Velocity", xyz("In m/s, in the world", 0), func() []float64 { return parts(component.Velocity.Of(view, moving).Linear) }, nil)
	f.numberRow("Spin", xyz("In rad/s, in the world", 0), func() []float64 { return parts(component.Velocity.Of(view, moving).Angular) }, nil)
}

// sourceSection is empty for a server in another process, which does not send its files.
func (f *form) sourceSection() {
	element, include := component.Element.Of(f.view, f.entity), component.Include.Of(f.view, f.entity)
	if element == nil {
		return
	}
	f.heading("Source")
	if place := element.Place(); !strings.HasPrefix(place.File, "(") {
		f.text("File", fmt.Sprintf("%s:%d", filepath.Base(place.File), place.Line))
	}
	f.text("Include", include.Child("uri").Text())
	label := "Systems"
	for _, p := range component.Plugins.Of(f.view, f.entity) {
		f.text(label, p.Name[strings.LastIndex(p.Name, ":")+1:])
		label = ""
	}
	f.text("Id", fmt.Sprint(f.entity))
}
