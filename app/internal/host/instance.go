package host

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Instance is one loaded plugin.
type Instance struct {
	Definition plugin.Definition
	// Content is what the plugin's card shows, or nil.
	Content fyne.CanvasObject

	hub    *Hub
	place  problem.Place
	ctx    context.Context
	stop   context.CancelFunc
	node   *transport.Node
	loaded bool
	closed bool

	listeners []func(plugin.Event) bool
	keys      map[fyne.KeyName][]func()
	gestures  map[*gesture]bool
	closers   []func()
	added     additions
}

// Load starts a plugin with the parameters of its element, which may be nil.
// It reports what is wrong with them, and returns nil if the plugin does not start.
func (h *Hub) Load(definition plugin.Definition, element *xmlfile.Element, report problem.Reporter) *Instance {
	i := &Instance{
		Definition: definition, hub: h, place: element.Place(), gestures: map[*gesture]bool{},
		node: h.world.Bus().NewNodeWithInbox(h.inbox), keys: map[fyne.KeyName][]func(){},
	}
	i.ctx, i.stop = context.WithCancel(h.ctx)
	i.node.PreferLocal()
	i.node.OnPanic(func(err error) { i.fail(err.Error()) })
	h.instances = append(h.instances, i)

	parameters := xmlfile.NewReader(element).About(definition.Filename)
	parameters.Skip("gz-gui", "ignition-gui")
	i.guard(func() { i.start(parameters, report) })
	if i.closed {
		return nil
	}
	i.loaded = true
	return i
}

func (i *Instance) start(parameters *xmlfile.Reader, report problem.Reporter) {
	content, err := i.Definition.Load(services{i}, parameters)
	report.All(parameters.Problems())
	if err != nil {
		for _, p := range problem.From(err, i.place) {
			p.Message = "GUI plugin not loaded: " + p.Message
			report(p.About(i.Definition.Filename))
		}
		i.Close()
		return
	}
	report.All(parameters.Unread())
	if i.Content = content; content != nil {
		content.Resize(content.MinSize()) // A faulty layout panics here, and not while Fyne paints.
	}
}

// Close unloads the plugin. A second Close does nothing.
func (i *Instance) Close() {
	if i.closed {
		return
	}
	i.closed = true
	h := i.hub
	h.instances = slices.DeleteFunc(h.instances, func(other *Instance) bool { return other == i })
	i.stop()
	i.node.Close()
	for _, closing := range slices.Backward(i.closers) {
		if cause := catch(closing); cause != "" {
			i.reportPanic(cause)
		}
	}
	for unfinished := range i.gestures {
		unfinished.Cancel()
	}
	if h.hintOwner == i {
		h.shell.Hint("")
	}
	if h.sceneOwner == i {
		h.scene, h.sceneOwner = nil, nil
		h.Emit(plugin.SceneChanged{})
	}
}

// services is an Instance as its plugin sees it.
type services struct{ instance *Instance }

func (s services) World() *sdf.World           { return s.instance.hub.world.World() }
func (s services) Feed() *state.Feed           { return s.instance.hub.world.Feed() }
func (s services) Node() *transport.Node       { return s.instance.node }
func (s services) HasSystem(name string) bool  { return s.instance.hub.systems.Has(name) }
func (s services) Scene() plugin.Scene         { return s.instance.hub.scene }
func (s services) Emit(e plugin.Event) bool    { return s.instance.hub.Emit(e) }
func (s services) Getenv(name string) string   { return s.instance.hub.shell.Getenv(name) }
func (s services) Fuel() *fuel.Client          { return s.instance.hub.shell.Fuel() }
func (s services) Window() fyne.Window         { return s.instance.hub.shell.Window() }
func (s services) Report(p problem.Problem)    { s.instance.hub.shell.Report(p) }
func (s services) Notify(title, detail string) { s.instance.hub.shell.Notify(title, detail) }
func (s services) OnClose(closing func())      { s.instance.closers = append(s.instance.closers, closing) }
func (s services) Do(work func())              { Do(s.instance.ctx, func() { s.instance.guard(work) }) }

func (s services) ShareScene(scene plugin.Scene) {
	hub := s.instance.hub
	hub.scene, hub.sceneOwner = scene, s.instance
	hub.Emit(plugin.SceneChanged{})
}

func (s services) Listen(listener func(plugin.Event) bool) {
	s.instance.listeners = append(s.instance.listeners, listener)
}

func (s services) OnKey(key fyne.KeyName, pressed func()) {
	s.instance.keys[key] = append(s.instance.keys[key], pressed)
}

func (s services) Hint(text string) {
	hub := s.instance.hub
	if text != "" || hub.hintOwner == s.instance {
		hub.hintOwner = s.instance
		hub.shell.Hint(text)
	}
}

func (s services) Go(work func(context.Context)) {
	go func() {
		if cause := catch(func() { work(s.instance.ctx) }); cause != "" {
			Do(s.instance.ctx, func() { s.instance.fail(cause) })
		}
	}()
}
