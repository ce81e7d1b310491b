// Package glide is a physics engine in which bodies fall and coast, and never touch.
package glide

import (
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Register offers the engine.
func Register(registry *system.Registry) {
	registry.AddPhysicsEngine(func(physics.Options) (physics.Engine, error) { return new(engine), nil }, "glide")
}

type engine struct {
	// Unsupported refuses joints, forces and whatever else is not written here.
	physics.Unsupported
	// A slice, unlike a map, keeps the order the same in every run.
	bodies  []physics.Body
	gravity spatial.Vec3
	result  physics.Result
}

func (e *engine) find(id physics.ID) *physics.Body {
	if at := slices.IndexFunc(e.bodies, func(b physics.Body) bool { return b.ID == id }); at >= 0 {
		return &e.bodies[at]
	}
	return nil
}

func (e *engine) SetGravity(gravity spatial.Vec3) error {
	e.gravity = gravity
	return nil
}

func (e *engine) AddBody(body physics.Body) error {
	e.bodies = append(e.bodies, body)
	return nil
}

func (e *engine) RemoveBody(id physics.ID) {
	e.bodies = slices.DeleteFunc(e.bodies, func(b physics.Body) bool { return b.ID == id })
}

func (e *engine) Move(ids []physics.ID, by spatial.Pose) error {
	for i, body := range e.bodies {
		if slices.Contains(ids, body.ID) {
			e.bodies[i].Pose = by.Mul(body.Pose)
		}
	}
	return nil
}

func (e *engine) SetVelocity(id physics.ID, velocity spatial.Twist) error {
	body := e.find(id)
	if body == nil {
		return fmt.Errorf("there is no body %d", id)
	}
	body.Velocity = velocity
	return nil
}

func (e *engine) BodyState(id physics.ID) (physics.BodyState, bool) {
	if body := e.find(id); body != nil {
		return physics.BodyState{ID: id, Pose: body.Pose, Velocity: body.Velocity}, true
	}
	return physics.BodyState{}, false
}

func (e *engine) Step(h float64) *physics.Result {
	e.result.Bodies = e.result.Bodies[:0]
	for i := range e.bodies {
		body := &e.bodies[i]
		if body.Motion == physics.Static {
			continue
		}
		if body.Motion == physics.Dynamic && !body.NoGravity {
			body.Velocity.Linear = body.Velocity.Linear.AddScaled(e.gravity, h)
		}
		body.Pose.Position = body.Pose.Position.AddScaled(body.Velocity.Linear, h)
		if spin := body.Velocity.Angular; spin != (spatial.Vec3{}) {
			body.Pose.Rotation = spatial.AxisAngle(spin.Normalized(), spin.Length()*h).Mul(body.Pose.Rotation).Normalized()
		}
		e.result.Bodies = append(e.result.Bodies, physics.BodyState{ID: body.ID, Pose: body.Pose, Velocity: body.Velocity})
	}
	return &e.result
}
