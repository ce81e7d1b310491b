package viewangle

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/flight"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const degree = math.Pi / 180

var sides = []struct {
	icon      icon.Icon
	tooltip   string
	direction spatial.Vec3
}{
	{icon.FromTop, "From the top (+Z)", spatial.V(0, 0, -1)},
	{icon.FromFront, "From the front (+X)", spatial.V(-1, 0, 0)},
	{icon.FromRight, "From the right (+Y)", spatial.V(0, -1, 0)},
	{icon.FromBack, "From the back (−X)", spatial.V(1, 0, 0)},
	{icon.FromLeft, "From the left (−Y)", spatial.V(0, 1, 0)},
	{icon.FromBelow, "From below (−Z)", spatial.V(0, 0, 1)},
}

type card struct {
	*viewAngle
	projection     *form.Choice
	pose           *form.Pose
	fov, near, far *widgets.NumberRow
}

func newCard(v *viewAngle) fyne.CanvasObject {
	c, host := &card{viewAngle: v}, v.host
	c.projection = form.NewChoice(func(index int) { v.askControl("", &msgs.StringMsg{Data: [...]string{"orbit", "ortho"}[index]}) },
		form.Option{Label: "Perspective", Tooltip: "Distant things look smaller"},
		form.Option{Label: "Orthographic", Tooltip: "Things keep their size at any distance"})
	c.pose = form.NewPose(func(pose spatial.Pose) { v.edit(func(camera *plugin.Camera) { camera.Pose = pose }) })
	c.fov = form.NewNumber(host, form.Range{Name: "The angle across the picture", Unit: "°", Least: 1, Most: 179, Step: 0.5}, 90, func(degrees float64) {
		v.edit(func(camera *plugin.Camera) { camera.HorizontalFOV = degrees * degree })
	})
	c.near = form.NewNumber(host, form.Range{Name: "The nearest distance that is drawn", Unit: "m", Least: 1e-4, Most: 1e6}, 0, c.clip)
	c.far = form.NewNumber(host, form.Range{Name: "The farthest distance that is drawn", Unit: "m", Least: 1e-3, Most: 1e9}, 0, c.clip)
	speed := form.NewNumber(host, form.Range{Name: "The mouse's speed", Unit: "×", Least: 0.01, Most: 100}, 1, func(factor float64) {
		v.askControl("/sensitivity", &msgs.Double{Data: factor})
	})
	c.show()
	plugin.On(host, func(plugin.CameraMoved) { c.show() })
	plugin.On(host, func(plugin.SceneChanged) { c.show() })
	return form.Card(c.buttons(), c.projection.Container, c.pose.Position, c.pose.Rotation,
		form.Row("Field of view", c.fov), form.Row("Near, far", c.near, c.far), form.Row("Mouse speed", speed))
}

func (c *card) buttons() fyne.CanvasObject {
	row := container.NewGridWithRows(1)
	add := func(picture icon.Icon, tooltip string, tapped func()) {
		button := widgets.NewButton(picture, tooltip, tapped)
		button.IconSize = 24
		row.Add(button)
	}
	add(icon.Home, "Back to the first view", func() { c.pilot.Fly(c.home, flight.Usual) })
	for _, side := range sides {
		add(side.icon, side.tooltip, func() { c.look(side.direction) })
	}
	return row
}

func (c *card) clip(float64) {
	near, far := c.near.Values()[0], c.far.Values()[0]
	if near >= far {
		c.host.Notify("The view is unchanged", "The nearest distance must be less than the farthest.")
		c.show()
		return
	}
	c.edit(func(camera *plugin.Camera) { camera.Near, camera.Far = near, far })
}

func (c *card) show() {
	scene := c.host.Scene()
	if scene == nil {
		return
	}
	camera, projection := scene.Camera(), 0
	if camera.OrthoWidth > 0 {
		projection = 1
	}
	c.projection.Mark(projection)
	c.pose.SetValue(camera.Pose)
	c.fov.SetValues(camera.HorizontalFOV / degree)
	c.near.SetValues(camera.Near)
	c.far.SetValues(camera.Far)
}
