package physics

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/ecs"
	engines "github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// vetted returns a result less its nonsense, which would otherwise spread to sensors, views and logs.
func (b *bridge) vetted(result *engines.Result) *engines.Result {
	sound := &b.sound
	*sound = engines.Result{Bodies: sound.Bodies[:0], Joints: sound.Joints[:0]}
	if result == nil {
		b.distrust(b.world, "no result")
		return sound
	}
	for _, state := range result.Bodies {
		link, q := ecs.Entity(state.ID), state.Pose.Rotation
		switch {
		case b.bodies[link] == nil:
			b.distrust(b.world, "a body that it does not hold")
		case !state.Pose.IsFinite() || !state.Velocity.IsFinite():
			b.distrust(link, "a pose or velocity that is not finite")
		case math.Abs(math.Hypot(q.W, spatial.V(q.X, q.Y, q.Z).Length())-1) > 1e-3:
			b.distrust(link, "a rotation that is not a unit quaternion")
		default:
			sound.Bodies = append(sound.Bodies, state)
		}
	}
	for _, state := range result.Joints {
		if !port.Finite(state.Position[:]...) || !port.Finite(state.Velocity[:]...) {
			b.distrust(ecs.Entity(state.ID), "a position or velocity that is not finite")
		} else {
			sound.Joints = append(sound.Joints, state)
		}
	}
	sound.Diverged = result.Diverged
	if slices.ContainsFunc(result.Diverged, func(link engines.ID) bool { return b.bodies[ecs.Entity(link)] == nil }) {
		b.distrust(b.world, "a body that it does not hold")
	}
	return sound
}

func (b *bridge) distrust(e ecs.Entity, what string) {
	b.complain(e, problem.Place{}.Errorf("the Step of the engine %s returned %s, which is ignored", b.foreign, what).Advise("mend the engine"))
}
