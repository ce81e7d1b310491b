package plugin

import (
	"context"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
)

// Host is the window as one plugin sees it. Whatever the plugin sets up through
// it ends when the plugin is unloaded. Only Do, Getenv and Fuel may be called off the UI thread.
//
// Only the window implements it, as it does [Shell], [Editor] and [Gesture], so they may gain methods.
type Host interface {
	Shell
	Editor

	// World returns the description that the world was loaded from.
	World() *sdf.World
	// Feed returns the changes to the world's entities.
	Feed() *state.Feed
	// Node returns the plugin's node, whose callbacks run on the UI thread.
	Node() *transport.Node
	// HasSystem reports whether a built-in system runs. It takes the middle of
	// the filename: "sensors" for gz-sim-sensors-system.
	HasSystem(name string) bool

	// Getenv reads the environment, as the server does.
	Getenv(name string) string
	// Fuel returns the window's client, whose downloads show there. Its methods
	// wait, so they belong in Go.
	Fuel() *fuel.Client

	// Scene returns the 3D view, or nil while there is none. See [SceneChanged].
	Scene() Scene
	// ShareScene makes scene the window's 3D view.
	ShareScene(scene Scene)

	// Emit gives an event to the plugins that listen, and reports whether any took it.
	Emit(event Event) (taken bool)
	// Listen has listener called with every event. Most plugins use [On] instead.
	Listen(listener func(Event) (taken bool))
	// OnKey has pressed called for a key, whichever widget has the focus, unless
	// the user is typing text or a menu or dialog is open.
	OnKey(key fyne.KeyName, pressed func())

	// Window returns the parent for the plugin's dialogs.
	Window() fyne.Window
	// Report adds to the window's list of problems. An error is also shown at once.
	Report(problem.Problem)
	// Notify tells the user of something that went well.
	Notify(title, detail string)
	// Hint says at the top of the window what the user can do now. An empty one clears it.
	Hint(text string)

	// Go runs work on a goroutine of its own. The context ends with the plugin.
	Go(work func(context.Context))
	// Do runs work on the UI thread, soon, unless the plugin has ended by then.
	Do(work func())
	// OnClose has closing called as the plugin is unloaded, also after a panic.
	OnClose(closing func())
}

// WorldTopic returns the full name of one of the world's topics or services:
// "stats" gives "/world/NAME/stats".
func WorldTopic(host Host, name string) string {
	world, _ := transport.RepairName(host.World().Name) // The server refuses a name past repair.
	return "/world/" + world + "/" + name
}
