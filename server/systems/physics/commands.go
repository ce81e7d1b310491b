package physics

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	engines "github.com/pergola-sim/pergola/server/physics"
)

var (
	// A velocity command comes last so that it wins over a force in the same step.
	allCommands = []engines.Command{engines.ResetPosition, engines.ResetVelocity, engines.Force, engines.Velocity}
	// Forces and speeds mean nothing while time stands still.
	instantCommands = allCommands[:2]
)

// applyCommands passes on this step's commands, and clears them.
func (b *bridge) applyCommands(paused bool) {
	b.commandLinks(paused)
	b.commandSurfaces(paused)
	b.commandJoints(paused)
}

func (b *bridge) commandLinks(paused bool) {
	for link, velocity := range component.VelocityCommand.All(b.entities) {
		if !paused && b.bodies[link] != nil {
			b.check(link, b.engine.SetVelocity(engines.ID(link), velocity))
		}
	}
	component.VelocityCommand.UnsetAll(b.entities)
	for link, wrench := range component.WrenchCommand.All(b.entities) {
		if !paused && b.bodies[link] != nil {
			b.check(link, b.engine.ApplyWrench(engines.ID(link), wrench))
		}
	}
	component.WrenchCommand.UnsetAll(b.entities)
}

func (b *bridge) commandSurfaces(paused bool) {
	for collision, slip := range component.SlipCommand.All(b.entities) {
		if !paused && b.bodies[b.shapeLinks[collision]] != nil {
			b.check(collision, b.engine.CommandSlip(engines.ID(collision), slip))
		}
	}
	component.SlipCommand.UnsetAll(b.entities)
	for collision, track := range component.TrackCommand.All(b.entities) {
		if !paused && b.bodies[b.shapeLinks[collision]] != nil {
			b.check(collision, b.engine.CommandTrack(engines.ID(collision), track))
		}
	}
	component.TrackCommand.UnsetAll(b.entities)
}

func (b *bridge) commandJoints(paused bool) {
	kinds := allCommands
	if paused {
		kinds = instantCommands
	}
	var repositioned []ecs.Entity
	for joint, commands := range component.JointCommands.All(b.entities) {
		for axis := range component.MaxAxes {
			for _, kind := range kinds {
				value, given := commands.Get(axis, kind)
				if given && b.check(joint, b.engine.CommandJoint(engines.ID(joint), axis, kind, value)) && paused {
					repositioned = append(repositioned, component.TopLevel(b.entities, b.joints[joint].Child))
				}
			}
		}
	}
	component.JointCommands.UnsetAll(b.entities)
	if repositioned != nil {
		b.readBack(repositioned)
	}
}
