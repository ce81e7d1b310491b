package hands

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Pin keeps a model at rest at a pose.
type Pin struct {
	Model ecs.Entity
	Pose  spatial.Pose
	// Roots are the links whose motion is the model's.
	Roots []ecs.Entity
}

// Hold replaces the pins. Like a drag, they lapse unless they are given again.
func (h *Hands) Hold(pins []Pin) { h.pins, h.pinsExpire = pins, time.Now().Add(lease) }

func (h *Hands) applyPins() {
	if len(h.pins) > 0 && time.Now().After(h.pinsExpire) {
		h.pins = nil
	}
	for _, pin := range h.pins {
		if !h.entities.Exists(pin.Model) {
			continue
		}
		component.Pose.Set(h.entities, pin.Model, pin.Pose)
		for _, link := range pin.Roots {
			component.Velocity.Set(h.entities, link, spatial.Twist{})
		}
	}
}
