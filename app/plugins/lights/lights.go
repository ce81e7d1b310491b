// Package lights is the Lights plugin: a toolbar of lights, which the Spawn plugin places.
package lights

import (
	"fmt"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/palette"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "Lights", Summary: "A toolbar of lights to insert", Group: plugin.EditGroup,
		Load: load,
	})
}

const (
	lightFormat = `<sdf version="1.11">
  <light type="%[1]s" name="%[1]s_light">
    <pose>0 0 2 0 0 0</pose>
    <diffuse>1 1 1 1</diffuse>
    <specular>0.4 0.4 0.4 1</specular>
    %[2]s
  </light>
</sdf>`
	fading   = `<attenuation><range>8</range><constant>0.5</constant><linear>0.2</linear><quadratic>0.05</quadratic></attenuation>`
	downward = `<direction>0 0 -1</direction><cast_shadows>true</cast_shadows>`
	cone     = `<spot><inner_angle>0.6</inner_angle><outer_angle>1</outer_angle><falloff>1</falloff></spot>`
)

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	request := func(kind, settings string) plugin.SpawnRequested {
		return plugin.SpawnRequested{SDF: fmt.Sprintf(lightFormat, kind, settings)}
	}
	return palette.New(host, []palette.Item{
		{Title: "Point light", Icon: icon.PointLight, Request: request("point", fading)},
		{Title: "Directional light", Icon: icon.DirectionalLight, Request: request("directional", downward)},
		{Title: "Spot light", Icon: icon.SpotLight, Request: request("spot", fading+downward+cone)},
	}), nil
}
