package component

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

var (
	// Wind is the velocity of the air, on the world. Wings, rotors and air speed
	// sensors feel it, and the WindEffects system makes it gust.
	Wind = ecs.NewComponent[spatial.Vec3]("Wind")
	// Windblown marks a link that the WindEffects system drags along.
	Windblown = ecs.NewComponent[Tag]("Windblown")
)
