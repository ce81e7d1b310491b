// Package patrol is a system that takes a model round its waypoints. It uses all
// five phases, and has a component and an event of its own.
package patrol

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Laps is a component of the model: how many times it has gone round.
var Laps = ecs.NewComponent[int]("patrol.Laps")

// LapDone is an event. Another plugin hears it with [system.On].
type LapDone struct{ Model system.Model }

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{Filename: "patrol", New: func() system.System { return &patrol{Speed: 1} }})
}

const nearEnough = 0.02 // metres

type patrol struct {
	Speed     float64        `sdf:"speed,positive"`
	Waypoints []spatial.Vec3 `sdf:"waypoint,required"`

	setup      *system.Setup
	model      system.Model
	next, told int
}

// Configure runs once.
func (p *patrol) Configure(setup *system.Setup) (err error) {
	if p.model, err = setup.Model(); err != nil {
		return err
	}
	p.setup = setup
	Laps.Set(setup.Entities, p.model.Entity, 0)
	return setup.Params.Decode(p)
}

func (p *patrol) toWaypoint(r ecs.Reader) spatial.Vec3 {
	return p.Waypoints[p.next].Sub(p.model.Pose(r).Position)
}

// PreUpdate gives physics its commands.
func (p *patrol) PreUpdate(step system.Step, store *ecs.Store) {
	if !step.Paused {
		p.model.SetVelocity(store, spatial.Twist{Linear: p.toWaypoint(store).Normalized().Scale(p.Speed)})
	}
}

// Update comes after that of Physics, whose priority is lower, and may still write.
func (p *patrol) Update(step system.Step, store *ecs.Store) {
	if step.Paused || p.toWaypoint(store).Length() > nearEnough {
		return
	}
	if p.next = (p.next + 1) % len(p.Waypoints); p.next == 0 {
		Laps.Set(store, p.model.Entity, Laps.Of(store, p.model.Entity)+1)
		system.Emit(p.setup.Events, LapDone{p.model})
	}
}

// PostUpdate only reads.
func (p *patrol) PostUpdate(step system.Step, view ecs.View) {
	if laps := Laps.Of(view, p.model.Entity); laps > p.told {
		p.told = laps
		p.setup.Report(problem.Place{}.Notef("lap %d ended at %v", laps, step.SimTime))
	}
}

// Reset sees to the system's own fields. The server has put the entities back.
func (p *patrol) Reset(system.Step, *ecs.Store) { p.next, p.told = 0, 0 }
