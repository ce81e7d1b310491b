package component

import "github.com/pergola-sim/pergola/server/ecs"

// A battery is a named entity below the model that it powers.
var (
	// BatteryCharge is how full a battery is, from 0 to 1.
	BatteryCharge = ecs.NewComponent[float64]("BatteryCharge")
	// PowerLoad, on an entity below a battery, is the watts that one consumer draws from it.
	PowerLoad = ecs.NewComponent[float64]("PowerLoad")
)

// BatteryIsFlat reports whether a model has a battery that has run out, so that its motors must stop.
func BatteryIsFlat(r ecs.Reader, model ecs.Entity) bool {
	for battery, charge := range BatteryCharge.All(r) {
		if charge <= 0 && r.View().Parent(battery) == model {
			return true
		}
	}
	return false
}
