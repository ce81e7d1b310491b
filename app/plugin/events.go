package plugin

import "github.com/pergola-sim/pergola/widgets"

// Event is something that one plugin tells the others. Plugins may define their own.
type Event interface{ GUIEvent() }

// On has handle called with each event of one type.
func On[E Event](host Host, handle func(E)) {
	host.Listen(func(event Event) bool {
		typed, matches := event.(E)
		if matches {
			handle(typed)
		}
		return matches
	})
}

// SceneChanged says that the 3D view has come, gone or been replaced.
type SceneChanged struct{}

// SystemsChanged says that systems of the server have started or stopped.
type SystemsChanged struct{}

// ScenePointer is what the mouse does in the 3D view.
type ScenePointer struct{ widgets.Pointer }

// SpawnRequested asks that the user be allowed to place something in the world.
type SpawnRequested struct {
	// SDF holds one model, light or actor. Its pose is taken from the point that the user clicks.
	SDF string
	// URI names one in place of SDF, as in an <include>: a path or a Fuel URL.
	URI string
	// Drop lifts it by so many metres more, unless the user holds Shift.
	Drop float64
}

// Spawning says which request is being carried out. It is the zero value when that has ended.
type Spawning struct {
	Request SpawnRequested
	// Pasting says that it is a [PasteRequested], which has no Request.
	Pasting bool
}

// GUIEvent implements Event.
func (SceneChanged) GUIEvent() {}

// GUIEvent implements Event.
func (SystemsChanged) GUIEvent() {}

// GUIEvent implements Event.
func (ScenePointer) GUIEvent() {}

// GUIEvent implements Event.
func (SpawnRequested) GUIEvent() {}

// GUIEvent implements Event.
func (Spawning) GUIEvent() {}
