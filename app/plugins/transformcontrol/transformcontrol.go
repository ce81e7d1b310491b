// Package transformcontrol is the TransformControl plugin: the tools that move, rotate and
// resize the selection by a gizmo, and the hand that drags bodies while the world runs.
//
// The service /gui/transform_mode takes "select", "translate", "rotate", "scale" or "drag".
package transformcontrol

import (
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/app/plugins/internal/grab"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "TransformControl", Title: "Transform control", Summary: "Move, rotate, resize and drag", Group: plugin.EditGroup,
		Size: fyne.NewSize(250, 84), Load: load,
	})
}

const noAxis = -1

type control struct {
	host     plugin.Host
	layer    *plugin.Layer
	hand     *grab.Hand
	buttons  []*widgets.Button
	mode     mode
	settings settings

	// subjects are what the mode would change of the selection.
	subjects []subject
	// pointer is the last thing that the mouse did in the view.
	pointer widgets.Pointer
	// axis is that of the key that is held, or noAxis.
	axis    int
	placing bool
	drag    *drag

	drawn  gizmo
	lit    handle
	hinted string
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &control{host: host, layer: plugin.NewLayer(host), axis: noAxis, pointer: widgets.Pointer{Action: widgets.Leave}}
	if err := c.settings.read(host, parameters); err != nil {
		return nil, err
	}
	var handErr error
	c.hand, handErr = grab.NewHand(host)
	c.hand.OnLetGo = c.hintAgain
	plugin.On(host, func(grab.Offered) {})
	plugin.On(host, c.point)
	plugin.On(host, c.follow)
	plugin.On(host, func(plugin.SelectionChanged) { c.refresh() })
	plugin.On(host, func(plugin.CameraMoved) { c.draw() })
	plugin.On(host, func(plugin.SceneChanged) { c.cancel() })
	plugin.On(host, func(event plugin.Spawning) {
		c.placing = event != plugin.Spawning{}
		c.hintAgain()
	})
	c.addKeys()
	service := c.settings.Service
	return c.toolbar(), errors.Join(handErr, transport.Serve(host.Node(), service, func(request *msgs.StringMsg, reply func(*msgs.Boolean)) {
		at := slices.IndexFunc(tools[:], func(t tool) bool { return t.name == request.GetData() })
		if at >= 0 {
			c.setMode(mode(at))
		} else {
			host.Report(problem.Place{}.Warningf("%s: there is no mode %q", service, request.GetData()).
				Advise("ask for select, translate, rotate, scale or drag"))
		}
		reply(&msgs.Boolean{Data: at >= 0})
	}))
}

func (c *control) addKeys() {
	for axis, key := range []fyne.KeyName{fyne.KeyX, fyne.KeyY, fyne.KeyZ} {
		c.host.OnKey(key, func() { c.constrain(axis) })
		c.host.OnKeyUp(key, func() {
			if c.axis == axis {
				c.constrain(noAxis)
			}
		})
		c.host.AddCommand(plugin.Command{Label: "Hold to keep a drag to the " + string(key) + " axis", Shortcut: plugin.Shortcut{Key: key}})
	}
	c.host.OnKey(fyne.KeyEscape, func() {
		if d := c.drag; d != nil && d.gesture != nil {
			c.cancel()
			c.host.Do(func() { c.host.Select(d.selection...) }) // The same key has cleared it.
		} else {
			c.setMode(selecting)
		}
	})
}

func (c *control) setMode(m mode) {
	c.mode = m
	for i, button := range c.buttons {
		if button.Active != (mode(i) == m) {
			button.Active = !button.Active
			button.Refresh()
		}
	}
	c.hand.LetGo()
	c.cancel()
}

func (c *control) constrain(axis int) {
	if c.axis = axis; c.drag != nil && c.drag.gesture != nil {
		c.preview()
	}
	c.draw()
}

// follow keeps up with the world. While that runs, the server holds what is dragged only as long as previews come.
func (c *control) follow(change plugin.EntitiesChanged) {
	d, view := c.drag, c.host.Entities()
	switch {
	case d == nil:
		c.refresh()
	case slices.ContainsFunc(d.subjects, func(s subject) bool { return !view.Exists(s.entity) }):
		c.cancel()
	case d.gesture != nil && change.SimTime != d.simTime:
		d.simTime = change.SimTime
		d.gesture.Preview(d.edits...)
	}
}

func (c *control) refresh() {
	c.subjects = subjectsOf(c.host.Entities(), c.host.Selection(), c.mode)
	c.draw()
	if hint := c.hint(); hint != c.hinted && !c.placing {
		c.hinted = hint
		c.host.Hint(hint)
	}
}

// hintAgain is for when another's hint has come and gone.
func (c *control) hintAgain() {
	c.hinted = ""
	c.refresh()
}

// gizmo returns the zero value if there is none to show.
func (c *control) gizmo() gizmo {
	scene := c.host.Scene()
	if scene == nil || len(c.subjects) == 0 || c.placing {
		return gizmo{}
	}
	pose := middleOf(c.subjects)
	if c.mode != resizing && c.settings.WorldAxes != (heldKeys()&fyne.KeyModifierShift != 0) {
		pose.Rotation = worldAxes
	}
	return newGizmo(scene, c.mode, pose, grab.Scale(c.host))
}

func (c *control) draw() {
	if d := c.drag; d != nil && d.gesture != nil {
		c.drawn = gizmo{scale: -1} // unlike any, so that the next is drawn
		c.layer.Show(d.shapes()...)
		return
	}
	g := c.gizmo()
	if lit := c.handleAt(g); g != c.drawn || lit != c.lit {
		c.drawn, c.lit = g, lit
		c.layer.Show(g.shapes(lit)...)
	}
}

func (c *control) handleAt(g gizmo) handle {
	switch {
	case g == gizmo{}:
		return handle{}
	case c.axis != noAxis:
		return handle{alongAxis, c.axis}
	case c.pointer.Action == widgets.Hover, c.pointer.Action == widgets.Press:
		return g.handleAt(c.host.Scene(), c.pointer)
	}
	return handle{}
}

func (c *control) point(event plugin.ScenePointer) {
	c.pointer = event.Pointer
	if event.Action == widgets.Press && !c.begin(event.Pointer) {
		c.hand.Press(event.Pointer, c.mode == dragging)
	}
	c.draw()
}

// begin takes a press on a handle, or in the move mode on what is selected.
func (c *control) begin(press widgets.Pointer) bool {
	g, scene, view := c.gizmo(), c.host.Scene(), c.host.Entities()
	if g == (gizmo{}) || press.Button != desktop.MouseButtonPrimary {
		return false
	}
	d := &drag{
		scene: scene, gizmo: g, pressed: c.handleAt(g), press: press, anchor: g.centre, stuck: press.Modifiers &^ heldKeys(),
		selection: c.host.Selection(), subjects: c.subjects,
	}
	if d.pressed == (handle{}) {
		hit, _ := scene.Pick(press.X, press.Y)
		path := component.Path(view, hit.Visual)
		selected := slices.ContainsFunc(c.subjects, func(s subject) bool { return slices.Contains(path, s.entity) })
		if c.mode != moving || !selected || entities.IsGround(view, hit.Visual) {
			return false
		}
		d.pressed, d.anchor = handle{kind: body}, hit.Point
	}
	captured := scene.Capture(func(pointer widgets.Pointer) {
		switch {
		case pointer.Action == widgets.Click && d.pressed.kind == body:
			c.host.Emit(plugin.ScenePointer{Pointer: pointer})
		case c.drag != d:
		case pointer.Action == widgets.Drag:
			c.pointer = pointer
			c.preview()
			c.draw()
		case pointer.Action == widgets.Release:
			c.end(plugin.Gesture.Commit)
		}
	})
	if captured {
		c.drag = d
	}
	return captured
}

func (c *control) preview() {
	d, view := c.drag, c.host.Entities()
	if d.gesture == nil {
		d.start(view)
		d.gesture = c.host.Begin(tools[c.mode].label + " " + entities.Names(view, entitiesOf(d.subjects)))
	}
	snapping := (heldKeys()|d.stuck)&(fyne.KeyModifierControl|fyne.KeyModifierShortcutDefault) != 0
	d.update(c.pointer, c.axis, c.settings.steps(snapping))
	if len(d.edits) > 0 {
		d.gesture.Preview(d.edits...)
	}
}

func (c *control) cancel() { c.end(plugin.Gesture.Cancel) }

func (c *control) end(finish func(plugin.Gesture)) {
	if d := c.drag; d != nil && d.gesture != nil {
		if d.idle {
			finish = plugin.Gesture.Cancel
		}
		finish(d.gesture)
	}
	c.drag = nil
	c.refresh()
}

// heldKeys returns the modifiers that are down now. A pointer has only those of its press.
func heldKeys() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}
