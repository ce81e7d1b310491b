// Package launcher is a panel that counts the world's models, with a button that drops a ball.
package launcher

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the panel.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "launcher", Load: load})
}

const ball = `<sdf version="1.11"><model name="ball"><link name="link">
  <collision name="body"><geometry><sphere><radius>0.3</radius></sphere></geometry></collision>
  <visual name="body">
    <geometry><sphere><radius>0.3</radius></sphere></geometry>
    <material><ambient>0.2 0.45 0.85 1</ambient><diffuse>0.2 0.45 0.85 1</diffuse></material>
  </visual>
</link></model></sdf>`

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	height := parameters.Float("height", 2)
	count := widget.NewLabel("")
	show := func(plugin.EntitiesChanged) {
		models := 0
		for range component.Model.All(host.Entities()) {
			models++
		}
		count.SetText(fmt.Sprintf("Models: %d", models))
	}
	show(plugin.EntitiesChanged{})
	plugin.On(host, show)
	drop := widget.NewButton("Drop a ball", func() { host.Apply("Drop a ball", plugin.Insert(ball, spatial.At(0, 0, height))) })
	return container.NewVBox(count, drop), nil
}
