package inspector

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// lookSection shows the first visual within the entity, and sets them all.
func (f *form) lookSection() {
	view, e := f.view, f.entity
	visuals := entities.Within(view, e, component.Visual)
	if len(visuals) == 0 {
		return
	}
	material := func() sdf.Material {
		if own, has := component.Material.Get(view, visuals[0]); has {
			return own
		}
		return sdf.Material{Diffuse: sdf.Color{R: 1, G: 1, B: 1, A: 1}, Specular: sdf.Color{A: 1}, Emissive: sdf.Color{A: 1}}
	}
	f.heading("Look")
	f.color("Colour", func() sdf.Color { return material().Diffuse }, func(c sdf.Color) plugin.Edit { return plugin.SetColor(e, c) })
	if visuals[0] == e {
		f.color("Highlight", func() sdf.Color { return material().Specular }, func(c sdf.Color) plugin.Edit { return plugin.SetSpecular(e, c) })
		f.color("Glow", func() sdf.Color { return material().Emissive }, func(c sdf.Color) plugin.Edit { return plugin.SetEmissive(e, c) })
	}
	f.number("Opacity", between(0, 100, plain("%", 0.5)), func() float64 { return 100 * (1 - component.Visual.Of(view, visuals[0]).Transparency) },
		func(percent float64) plugin.Edit { return plugin.SetTransparency(e, (100-percent)/100) })
}

// lightPart returns the two halves of a row that edits one of a light's settings.
func lightPart[T any](f *form, of func(*sdf.Light) *T) (get func() T, edit func(T) plugin.Edit) {
	get = func() T {
		light := component.Light.Of(f.view, f.entity)
		return *of(&light)
	}
	return get, func(value T) plugin.Edit {
		return plugin.SetLight(f.entity, revise(f, &f.drafts.light, component.Light.Of(f.view, f.entity), func(l *sdf.Light) { *of(l) = value }))
	}
}

func (f *form) lightSection() {
	toggle := func(label string, of func(*sdf.Light) *bool) {
		get, edit := lightPart(f, of)
		f.toggle(label, get, edit)
	}
	color := func(label string, of func(*sdf.Light) *sdf.Color) {
		get, edit := lightPart(f, of)
		f.color(label, get, edit)
	}
	kind := component.Light.Of(f.view, f.entity).Type
	f.heading("Light")
	f.text("Type", string(kind))
	toggle("On", func(l *sdf.Light) *bool { return &l.On })
	f.lightNumber("Intensity", between(0, 1000, plain("", 0.02)), 1, func(l *sdf.Light) *float64 { return &l.Intensity })
	color("Colour", func(l *sdf.Light) *sdf.Color { return &l.Diffuse })
	color("Highlight", func(l *sdf.Light) *sdf.Color { return &l.Specular })
	toggle("Shadows", func(l *sdf.Light) *bool { return &l.CastShadows })
	if kind != sdf.PointLight {
		get, edit := lightPart(f, func(l *sdf.Light) *spatial.Vec3 { return &l.Direction })
		f.numberRow("Direction", xyz("In the light's own frame", 0.01), func() []float64 { return parts(get()) },
			func(values []float64) plugin.Edit { return edit(vector(values)) })
	}
	if kind == sdf.SpotLight {
		f.heading("Cone")
		f.lightNumber("Inner angle", between(0, 180, plain("°", 0.5)), degree, func(l *sdf.Light) *float64 { return &l.Spot.InnerAngle })
		f.lightNumber("Outer angle", between(0, 180, plain("°", 0.5)), degree, func(l *sdf.Light) *float64 { return &l.Spot.OuterAngle })
		f.lightNumber("Falloff", between(0, 100, plain("", 0.02)), 1, func(l *sdf.Light) *float64 { return &l.Spot.Falloff })
	}
	if kind != sdf.DirectionalLight {
		f.heading("Attenuation")
		f.lightNumber("Range", between(0, 1e4, plain("m", 0.1)), 1, func(l *sdf.Light) *float64 { return &l.Attenuation.Range })
		f.lightNumber("Constant", between(0, 1, plain("", 0.005)), 1, func(l *sdf.Light) *float64 { return &l.Attenuation.Constant })
		f.lightNumber("Linear", between(0, 1, plain("", 0.005)), 1, func(l *sdf.Light) *float64 { return &l.Attenuation.Linear })
		f.lightNumber("Quadratic", between(0, 100, plain("", 0.001)), 1, func(l *sdf.Light) *float64 { return &l.Attenuation.Quadratic })
	}
}

// lightNumber shows a setting in multiples of a unit.
func (f *form) lightNumber(label string, row *widgets.NumberRow, unit float64, of func(*sdf.Light) *float64) {
	get, edit := lightPart(f, of)
	f.number(label, row, func() float64 { return get() / unit }, func(value float64) plugin.Edit { return edit(value * unit) })
}
