// Package shapes is the Shapes plugin: a toolbar of simple solids of one
// kilogram, which the Spawn plugin places.
package shapes

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/palette"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// drop is how far above the clicked surface a shape appears, in metres.
const drop = 1

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "Shapes", Summary: "A toolbar of shapes to insert", Group: plugin.EditGroup,
		Load: load,
	})
}

type shape struct {
	title      string
	icon       icon.Icon
	dimensions string
	// height is that of the origin when the shape stands on the ground.
	height float64
	// centre is the height of the centre of mass over the origin.
	centre  float64
	inertia [3]float64
	color   string
}

var shapes = []shape{
	{"Box", icon.Box, "<size>1 1 1</size>", 0.5, 0, [3]float64{1.0 / 6, 1.0 / 6, 1.0 / 6}, "0.9 0.45 0.15"},
	{"Sphere", icon.Sphere, "<radius>0.5</radius>", 0.5, 0, [3]float64{0.1, 0.1, 0.1}, "0.2 0.45 0.85"},
	{"Cylinder", icon.Cylinder, "<radius>0.5</radius><length>1</length>", 0.5, 0, [3]float64{7.0 / 48, 7.0 / 48, 0.125}, "0.2 0.65 0.45"},
	{"Cone", icon.Cone, "<radius>0.5</radius><length>1</length>", 0.5, -0.25, [3]float64{0.075, 0.075, 0.075}, "0.92 0.72 0.18"},
	{"Capsule", icon.Capsule, "<radius>0.2</radius><length>0.6</length>", 0.5, 0, [3]float64{0.074154, 0.074154, 0.018769}, "0.6 0.4 0.8"},
	{"Ellipsoid", icon.Ellipsoid, "<radii>0.5 0.3 0.2</radii>", 0.2, 0, [3]float64{0.026, 0.058, 0.068}, "0.85 0.3 0.42"},
}

const modelFormat = `<sdf version="1.11">
  <model name="%[1]s">
    <pose>0 0 %[3]g 0 0 0</pose>
    <link name="%[1]s_link">
      <inertial>
        <pose>0 0 %[4]g 0 0 0</pose>
        <mass>1</mass>
        <inertia><ixx>%.6[5]g</ixx><iyy>%.6[6]g</iyy><izz>%.6[7]g</izz></inertia>
      </inertial>
      <collision name="%[1]s_collision">
        <geometry><%[1]s>%[2]s</%[1]s></geometry>
      </collision>
      <visual name="%[1]s_visual">
        <geometry><%[1]s>%[2]s</%[1]s></geometry>
        <material><ambient>%[8]s 1</ambient><diffuse>%[8]s 1</diffuse><specular>0.2 0.2 0.2 1</specular></material>
      </visual>
    </link>
  </model>
</sdf>`

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	items := make([]palette.Item, len(shapes))
	for i, s := range shapes {
		model := fmt.Sprintf(modelFormat, strings.ToLower(s.title), s.dimensions, s.height, s.centre,
			s.inertia[0], s.inertia[1], s.inertia[2], s.color)
		items[i] = palette.Item{Title: s.title, Icon: s.icon, Request: plugin.SpawnRequested{SDF: model, Drop: drop}}
	}
	return palette.New(host, items), nil
}
