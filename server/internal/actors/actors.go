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

var placed = ecs.NewComponent[placement]("actors.Placement")

// Play poses each actor whose script has a start, and each new one. It changes
// nothing for an actor that stands still.
func Play(s *ecs.Store, now time.Duration) {
	for e, actor := range component.Actor.All(s) {
		start, started := component.ScriptStart.Get(s, e)
		if !started {
			if placed.Has(s, e) {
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
	pose := component.LocalPose(s, e)
	last, known := placed.Get(s, e)
	switch {
	case !known:
		last.origin = pose
	case pose != last.origin.Mul(last.scripted): // someone has moved the actor
		last.origin = pose.Mul(last.scripted.Inverse())
	case scripted == last.scripted:
		return
	}
	placed.Set(s, e, placement{last.origin, scripted})
	component.Pose.Set(s, e, last.origin.Mul(scripted))
}

func show(s *ecs.Store, actor ecs.Entity, frame component.Frame) {
	skin := component.Find(s, actor, component.Visual, component.SkinName)
	if shown, playing := component.Playback.Get(s, skin); !playing || shown != frame {
		component.Playback.Set(s, skin, frame)
	}
}
