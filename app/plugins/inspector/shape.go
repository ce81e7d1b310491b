package inspector

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

var plainShapes = []struct {
	shape   sdf.Shape
	picture icon.Icon
}{
	{sdf.Box, icon.Box}, {sdf.Sphere, icon.Sphere}, {sdf.Cylinder, icon.Cylinder},
	{sdf.Cone, icon.Cone}, {sdf.Capsule, icon.Capsule}, {sdf.Ellipsoid, icon.Ellipsoid},
}

// sharedGeometry returns the shape of a visual or collision, or the one that a link's
// visual and collision, or those of a model of one link, have in common.
func sharedGeometry(view ecs.View, e ecs.Entity) (sdf.Geometry, bool) {
	if component.World.Has(view, e) || len(entities.Within(view, e, component.Link)) > 1 || len(entities.Within(view, e, component.Collision)) > 1 {
		return sdf.Geometry{}, false
	}
	shapes := entities.Within(view, e, component.Geometry)
	if len(shapes) == 0 {
		return sdf.Geometry{}, false
	}
	first := component.Geometry.Of(view, shapes[0])
	for _, shape := range shapes {
		if component.Geometry.Of(view, shape) != first {
			return sdf.Geometry{}, false
		}
	}
	return first, true
}

func (f *form) geometry() sdf.Geometry {
	geometry, _ := sharedGeometry(f.view, f.entity)
	return geometry
}

func (f *form) shapeSection() {
	geometry, shared := sharedGeometry(f.view, f.entity)
	if !shared || geometry.Shape == sdf.Empty {
		return
	}
	f.heading("Shape")
	switch geometry.Shape {
	case sdf.Box:
		f.shapeChoice()
		f.sizes("Size", "Edge lengths in metres", func(g *sdf.Geometry) *spatial.Vec3 { return &g.Size })
	case sdf.Ellipsoid:
		f.shapeChoice()
		f.sizes("Radii", "Half axes in metres", func(g *sdf.Geometry) *spatial.Vec3 { return &g.Radii })
	case sdf.Sphere, sdf.Cylinder, sdf.Cone, sdf.Capsule:
		f.shapeChoice()
		if f.size("Radius", func(g *sdf.Geometry) *float64 { return &g.Radius }); geometry.Shape != sdf.Sphere {
			f.size("Length", func(g *sdf.Geometry) *float64 { return &g.Length })
		}
	case sdf.Mesh:
		f.text("Mesh", filepath.Base(geometry.URI))
		f.sizes("Scale", "Multiplies the mesh", func(g *sdf.Geometry) *spatial.Vec3 { return &g.Scale })
	case sdf.Plane:
		f.text("Kind", "plane")
		f.numberRow("Size", tip("What is drawn, in metres; it collides without end", positive("", "X", "Y")),
			func() []float64 { return parts(f.geometry().Size)[:2] }, func(values []float64) plugin.Edit {
				g := f.geometry()
				g.Size = spatial.V(values[0], values[1], 0)
				return plugin.SetGeometry(f.entity, g)
			})
	default:
		f.text("Kind", string(geometry.Shape))
	}
}

func (f *form) size(label string, of func(*sdf.Geometry) *float64) {
	f.number(label, positive("m"), func() float64 {
		g := f.geometry()
		return *of(&g)
	}, func(value float64) plugin.Edit {
		return plugin.SetGeometry(f.entity, revise(f, &f.drafts.geometry, f.geometry(), func(g *sdf.Geometry) { *of(g) = value }))
	})
}

func (f *form) sizes(label, tooltip string, of func(*sdf.Geometry) *spatial.Vec3) {
	f.numberRow(label, tip(tooltip, positive("", "X", "Y", "Z")), func() []float64 {
		g := f.geometry()
		return parts(*of(&g))
	}, func(values []float64) plugin.Edit {
		g := f.geometry()
		*of(&g) = vector(values)
		return plugin.SetGeometry(f.entity, g)
	})
}

func (f *form) shapeChoice() {
	buttons := container.New(layout.NewCustomPaddedHBoxLayout(2))
	l := f.add("Kind", buttons)
	l.label = "Shape"
	for _, choice := range plainShapes {
		name := string(choice.shape)
		button := widgets.NewButton(choice.picture, strings.ToUpper(name[:1])+name[1:], func() {
			if old := f.geometry(); old.Shape != choice.shape {
				l.send(plugin.SetGeometry(f.entity, refit(old, choice.shape)), widgets.Settled, l.explain)
			}
		})
		button.IconSize, button.Active = 18, f.geometry().Shape == choice.shape
		buttons.Add(button)
	}
}

// refit returns a shape of another kind that is as high as the old one, and about as wide.
func refit(old sdf.Geometry, shape sdf.Shape) sdf.Geometry {
	half := spatial.V(old.Radius, old.Radius, old.Length/2)
	switch old.Shape {
	case sdf.Box:
		half = old.Size.Scale(0.5)
	case sdf.Ellipsoid:
		half = old.Radii
	case sdf.Sphere, sdf.Capsule:
		half.Z += old.Radius
	default:
	}
	radius := min(half.X, half.Y)
	switch shape {
	case sdf.Box:
		return sdf.Geometry{Shape: shape, Size: half.Scale(2)}
	case sdf.Ellipsoid:
		return sdf.Geometry{Shape: shape, Radii: half}
	case sdf.Sphere:
		return sdf.Geometry{Shape: shape, Radius: half.Z}
	case sdf.Capsule:
		radius = min(radius, half.Z/2)
		return sdf.Geometry{Shape: shape, Radius: radius, Length: 2 * (half.Z - radius)}
	default:
		return sdf.Geometry{Shape: shape, Radius: radius, Length: 2 * half.Z}
	}
}
