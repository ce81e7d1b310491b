// Package trajectoryfollower is the TrajectoryFollower system, which pushes a link from one
// waypoint to the next: it turns to face each, and then goes forward.
package trajectoryfollower

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-trajectory-follower-system",
		Name:     "gz::sim::systems::TrajectoryFollower",
		New:      func() system.System { return &follower{} },
	})
}

type settings struct {
	Loop           bool
	Force, Torque  float64
	RangeTolerance float64 `sdf:"range_tolerance,nonnegative"`
	// BearingTolerance is in degrees.
	BearingTolerance        float64 `sdf:"bearing_tolerance,nonnegative"`
	ZeroVelOnBearingReached bool
	Topic                   string
}

type follower struct {
	settings
	link system.Link
	// waypoints lie on the world's ground plane.
	waypoints []spatial.Vec3
	next      int
	paused    bool
}

func (f *follower) Configure(setup *system.Setup) (err error) {
	if _, err = setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	f.settings = settings{Force: 60, Torque: 50, RangeTolerance: 0.5, BearingTolerance: 2, Topic: vehicle.Topic(setup, "trajectory_follower/pause")}
	if err = params.Decode(&f.settings); err != nil {
		return err
	}
	if f.link, err = port.FindLink(setup, params, "link_name"); err != nil {
		return err
	}
	if f.waypoints, err = readWaypoints(params, f.link.Pose(setup.Entities)); err != nil {
		return err
	}
	return actuator.Subscribe(setup, "topic", f.Topic, func(m *msgs.Boolean) { f.paused = m.GetData() })
}

func (f *follower) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused || f.paused {
		return
	}
	pose := f.link.Pose(store)
	way := pose.Rotation.Inverse().Rotate(f.waypoints[f.next].Sub(grounded(pose.Position)))
	if way.Length() <= f.RangeTolerance {
		if f.Loop || f.next+1 < len(f.waypoints) {
			f.next = (f.next + 1) % len(f.waypoints)
		}
		return
	}
	// As in Gazebo, the force and the torque are along the axes of the link's inertia.
	axes := pose.Rotation.Mul(component.Inertial.Of(store, f.link.Entity).Pose.Rotation)
	bearing := spatial.Atan2(way.Y, way.X) * (180 / math.Pi)
	if math.Abs(bearing) > f.BearingTolerance {
		f.link.AddTorque(store, axes.Rotate(spatial.V(0, 0, math.Copysign(1, bearing)*f.Torque)))
		return
	}
	f.link.AddForceAt(store, axes.Rotate(spatial.V(f.Force, 0, 0)), spatial.Vec3{})
	if f.ZeroVelOnBearingReached && math.Abs(bearing) <= f.BearingTolerance/2 {
		component.VelocityCommand.Set(store, f.link.Entity, spatial.Twist{Linear: f.link.Velocity(store).Linear})
	}
}

func (f *follower) Reset(system.Step, *ecs.Store) { f.next, f.paused = 0, false }
