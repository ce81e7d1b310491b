// Package actors moves actors along their scripts. Where an actor is depends only on
// the simulated time, so a reset replays it and physics plays no part.
package actors

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// placement is how an actor was last posed: its Pose was origin times scripted.
type placement struct{ origin, scripted spatial.Pose }

// Placed is on each actor that has been played. It belongs with the Pose: restore both or neither.
var Placed = ecs.NewComponent[placement]("actors.Placement")

// Play poses each actor whose script has a start, and each new one. It changes
// nothing for an actor that stands still.
func Play(s *ecs.Store, now time.Duration) {
	for e, actor := range component.Actor.All(s) {
		start, started := component.ScriptStart.Get(s, e)
		if !started {
			if Placed.Has(s, e) {
				continue
			}
			start = now
		}
		scripted, frame := at(actor, now-start)
		move(s, e, scripted)
		if len(actor.Animations) > 0 {
			show(s, e, frame)
		}
	}
}

func move(s *ecs.Store, e ecs.Entity, scripted spatial.Pose) {
	if next := (placement{Origin(s, e), scripted}); next != Placed.Of(s, e) {
		Placed.Set(s, e, next)
		component.Pose.Set(s, e, next.origin.Mul(scripted))
	}
}

func show(s *ecs.Store, actor ecs.Entity, frame component.Frame) {
	skin := component.Find(s, actor, component.Visual, component.SkinName)
	if shown, playing := component.Playback.Get(s, skin); !playing || shown != frame {
		component.Playback.Set(s, skin, frame)
	}
}

// Origin returns the pose that a file would give an entity to put it where it is. For
// an actor that is the frame of its script, and for anything else its Pose.
func Origin(r ecs.Reader, e ecs.Entity) spatial.Pose {
	pose := component.LocalPose(r, e)
	switch last, known := Placed.Get(r, e); {
	case !known:
		return pose
	case pose == last.origin.Mul(last.scripted):
		return last.origin
	default: // someone has moved the actor
		return pose.Mul(last.scripted.Inverse())
	}
}
