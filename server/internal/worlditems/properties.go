package worlditems

import (
	"fmt"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
)

// property is one of the things that can be read of an entity.
type property struct {
	name string
	read func(reading) *classic.Any
}

// reading is an entity at a step.
type reading struct {
	view    ecs.View
	entity  ecs.Entity
	now     system.Step
	history *history
}

// history is what an item saw when it was last read. Step is zero if it never was.
type history struct {
	step     uint64
	velocity spatial.Vec3
}

var (
	worldProperties = []property{
		{"time/sim_time", func(r reading) *classic.Any { return introspect.Encode(r.now.SimTime) }},
	}
	bodyProperties = []property{
		{"pose3d/world_pose", func(r reading) *classic.Any { return introspect.Encode(component.WorldPose(r.view, r.entity)) }},
		{"vector3d/world_linear_velocity", func(r reading) *classic.Any { return introspect.Encode(r.velocity().Linear) }},
		{"vector3d/world_angular_velocity", func(r reading) *classic.Any { return introspect.Encode(r.velocity().Angular) }},
		{"vector3d/world_linear_acceleration", func(r reading) *classic.Any { return r.rateOf(r.velocity().Linear) }},
		{"vector3d/world_angular_acceleration", func(r reading) *classic.Any { return r.rateOf(r.velocity().Angular) }},
	}
	jointProperties = newJointProperties()
)

const propertiesPerAxis = 2

func newJointProperties() (properties []property) {
	for axis := range component.MaxAxes {
		properties = append(properties,
			property{fmt.Sprintf("axis/%d/double/position", axis), func(r reading) *classic.Any {
				return introspect.Encode(component.JointState.Of(r.view, r.entity).Position[axis])
			}},
			property{fmt.Sprintf("axis/%d/double/velocity", axis), func(r reading) *classic.Any {
				return introspect.Encode(component.JointState.Of(r.view, r.entity).Velocity[axis])
			}},
		)
	}
	return properties
}

// propertiesOf takes a world, a model, a link or a joint.
func propertiesOf(view ecs.View, e ecs.Entity) []property {
	switch {
	case component.World.Has(view, e):
		return worldProperties
	case component.Joint.Has(view, e):
		return jointProperties[:propertiesPerAxis*axisCount(component.Joint.Of(view, e).Type)]
	default:
		return bodyProperties
	}
}

func axisCount(joint sdf.JointType) int {
	if joint == sdf.Gearbox { // It only ties the turns of other joints.
		return 0
	}
	return state.Freedom(joint)
}

// velocity is that of the origin of a link or a model.
func (r reading) velocity() spatial.Twist {
	if component.Link.Has(r.view, r.entity) {
		return component.Velocity.Of(r.view, r.entity)
	}
	return system.Model{Entity: r.entity}.Velocity(r.view)
}

// rateOf returns the change in a velocity over this step, or nil if the step before was not watched.
func (r reading) rateOf(velocity spatial.Vec3) *classic.Any {
	before := *r.history
	*r.history = history{r.now.Iterations, velocity}
	if before.step == 0 || before.step+1 != r.now.Iterations {
		return nil
	}
	return introspect.Encode(velocity.Sub(before.velocity).Scale(1 / r.now.Dt.Seconds()))
}
