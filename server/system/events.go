package system

import "github.com/pergola-sim/pergola/server/internal/event"

// Events is a system's access to the event manager. An event is a value of any
// Go type, so systems define their own by declaring a type.
type Events = event.Connection

// On calls handle for every event of type E until the system is removed.
func On[E any](events *Events, handle func(E)) { event.On(events, handle) }

// Emit calls every handler of E at once, in the order in which they were added.
func Emit[E any](events *Events, value E) { event.Emit(events, value) }

// Pause is the event that pauses the world, or plays it, from the next step.
type Pause struct{ Paused bool }

// Stop is the event that ends the run after this step.
type Stop struct{}
