// Package host runs GUI plugins: it gives each its plugin.Host, passes events
// between them, and switches off one that panics.
package host

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
)

// Shell is what plugins need of the window.
type Shell interface {
	Window() fyne.Window
	Getenv(name string) string
	Fuel() *fuel.Client
	Report(problem.Problem)
	Reported() problem.List
	Forget(problem.List)
	ShowPlugin(filename string)
	// AdditionsChanged says that the hub has other commands or status items.
	AdditionsChanged()
	Notify(title, detail string)
	Hint(text string)
}

// World is the part of a server that other goroutines may use.
type World interface {
	World() *sdf.World
	Bus() *transport.Bus
	Feed() *state.Feed
}

// Hub holds the plugins of one world. It belongs to the UI thread.
type Hub struct {
	// OnPanic is told of a plugin that has been switched off after it loaded.
	OnPanic func(*Instance)
	// OnHistory is told when [Hub.History] has changed.
	OnHistory func()

	ctx       context.Context
	stop      context.CancelFunc
	shell     Shell
	world     World
	inbox     *transport.Inbox
	systems   server.SystemsChange
	instances []*Instance
	replica   replica
	editor    editor
	saves     Sequence

	scene                 plugin.Scene
	sceneOwner, hintOwner *Instance
}

// New returns a hub with no plugins. Nothing reaches the UI thread once ctx has ended.
func New(ctx context.Context, shell Shell, world World) *Hub {
	h := &Hub{shell: shell, world: world, inbox: transport.NewInbox()}
	h.ctx, h.stop = context.WithCancel(ctx)
	h.connectEditor()
	go Pump(h.ctx, h.inbox.Ready(), h.inbox.Drain)
	return h
}

// Close unloads every plugin, the last first.
func (h *Hub) Close() {
	for _, instance := range slices.Backward(slices.Clone(h.instances)) {
		instance.Close()
	}
	h.editor.node.Close()
	h.stop()
}

// SetSystems tells the plugins which systems run.
func (h *Hub) SetSystems(systems server.SystemsChange) {
	could, can := h.systems.Has("user-commands"), systems.Has("user-commands")
	if h.systems = systems; can != could {
		h.followUserCommands(can)
	}
	h.Emit(plugin.SystemsChanged{})
}

// Emit gives an event to the plugins in load order, and reports whether any took it.
func (h *Hub) Emit(event plugin.Event) (taken bool) {
	for _, instance := range slices.Clone(h.instances) {
		for _, listener := range instance.listeners {
			instance.guard(func() { taken = listener(event) || taken })
		}
	}
	return taken
}

// WantsKey reports whether any plugin acts on a key.
func (h *Hub) WantsKey(key fyne.KeyName) bool {
	return slices.ContainsFunc(h.instances, func(instance *Instance) bool { return len(instance.keys[key]) > 0 })
}

// PressKey gives a key to the plugins that act on it.
func (h *Hub) PressKey(key fyne.KeyName) {
	for _, instance := range slices.Clone(h.instances) {
		for _, pressed := range instance.keys[key] {
			instance.guard(pressed)
		}
	}
}
