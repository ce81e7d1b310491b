package component

import "github.com/pergola-sim/pergola/server/ecs"

// Simulation moves links and systems flash lamps, and neither belongs in a saved
// world. These tags say what the user changed inside a model, and so what is saved.
var (
	// Edited is on a link, visual, collision or light whose mass, shape or look was changed.
	Edited = ecs.NewComponent[Tag]("Edited")
	// Posed is on a top-level model in which a link was moved or a joint was set.
	Posed = ecs.NewComponent[Tag]("Posed")
)
