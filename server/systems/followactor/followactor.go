// Package followactor is the FollowActor system, which makes an actor walk after a model.
package followactor

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-follow-actor-system",
		Name:     "gz::sim::systems::FollowActor",
		New:      func() system.System { return &follower{} },
	})
}

// follower has no Reset: it is as quickly made afresh.
type follower struct {
	Target   string  `sdf:",required"`
	Velocity float64 `sdf:",nonnegative"`
	// The actor walks while the target is between these distances, over the ground.
	MinDistance, MaxDistance float64 `sdf:",nonnegative,limit"`
	// Pace is the seconds of animation for each metre.
	Pace      float64 `sdf:"animation_x_vel,nonnegative"`
	Animation string

	actor, target, skin ecs.Entity
	frame               component.Frame
	cycle               float64
}

func (f *follower) Configure(setup *system.Setup) error {
	store, params := setup.Entities, setup.Params
	actor := component.Actor.Of(store, setup.Entity)
	if actor == nil {
		return problem.Place{}.Errorf("this system moves an actor").Advise("move the <plugin> into an <actor>")
	}
	*f = follower{Velocity: 0.8, MinDistance: 1.2, MaxDistance: 4, Pace: 2, actor: setup.Entity}
	if err := params.Decode(f); err != nil {
		return err
	}
	if f.target = component.FindAnywhere(store, component.Name, f.Target); f.target == ecs.None {
		return params.Place("target").Errorf("there is nothing called %q to follow", f.Target)
	}
	if f.Animation != "" {
		f.frame.Animation = slices.IndexFunc(actor.Animations, func(a sdf.Animation) bool { return a.Name == f.Animation })
		if f.frame.Animation < 0 {
			return params.Place("animation").Errorf("the actor has no animation %q", f.Animation)
		}
	}
	if len(actor.Animations) > 0 {
		// The system carries the actor along, so its animation must not.
		walker := *actor
		walker.Animations = slices.Clone(actor.Animations)
		clip := &walker.Animations[f.frame.Animation].Clip
		*clip = (*clip).InPlace()
		f.cycle, f.skin = (*clip).Duration(), component.Find(store, f.actor, component.Visual, component.SkinName)
		component.Actor.Set(store, f.actor, &walker)
	}
	component.ScriptStart.Unset(store, f.actor)
	return nil
}

func (f *follower) PreUpdate(step system.Step, store *ecs.Store) {
	pose := component.LocalPose(store, f.actor)
	way := component.WorldPose(store, f.target).Position.Sub(pose.Position)
	way.Z = 0
	if distance := way.Length(); !step.Paused && store.Exists(f.target) && distance > f.MinDistance && distance <= f.MaxDistance {
		stride := f.Velocity * step.Dt.Seconds()
		pose.Position, pose.Rotation = pose.Position.AddScaled(way, stride/distance), spatial.RPY(0, 0, spatial.Atan2(way.Y, way.X))
		component.Pose.Set(store, f.actor, pose)
		if f.cycle > 0 {
			f.frame.Time = math.Mod(f.frame.Time+float64(stride*f.Pace), f.cycle)
		}
	}
	if shown, playing := component.Playback.Get(store, f.skin); !playing || shown != f.frame {
		component.Playback.Set(store, f.skin, f.frame)
	}
}
