// Package trackcontroller is the TrackController system, which runs the surface of a link
// like a belt: the track of a vehicle, or a conveyor.
package trackcontroller

import (
	"errors"
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/limiter"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/rate"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-track-controller-system",
		Name:     "gz::sim::systems::TrackController",
		New:      func() system.System { return &track{} },
	})
}

type track struct {
	tread []ecs.Entity
	axle  spatial.Vec3
	// patience is how many seconds a command lasts.
	patience float64
	limiter  limiter.Limiter
	gate     rate.Gate
	odometry *transport.Publisher[*msgs.Odometry]
	motion
}

type motion struct {
	target, speed, travel float64
	// pivot, in the world, counts only while turning.
	pivot   spatial.Vec3
	turning bool
	// age is that of the last command of either kind.
	age time.Duration
}

func (t *track) Configure(setup *system.Setup) (err error) {
	if _, err = setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	belt, err := port.FindLink(setup, params, "link")
	if err != nil {
		return err
	}
	t.tread = vehicle.Tread(setup, belt, params.Place("link"))
	vehicle.IgnoreDebug(params)
	turn := params.Vec3("track_orientation", spatial.Vec3{})
	t.axle = spatial.RPY(turn.X, turn.Y, turn.Z).Rotate(spatial.V(0, 1, 0))
	t.patience, t.limiter = params.Limit("max_command_age", math.Inf(1)), limiter.Read(params)
	t.gate = rate.Hertz(params.Float("odometry_publish_frequency", vehicle.OdometryHertz))

	link := params.String("link", "")
	topic := params.String("odometry_topic", vehicle.Topic(setup, "link/"+link+"/odometry"))
	t.odometry, err = actuator.Advertise[*msgs.Odometry](setup, "odometry_topic", topic)
	speedTopic, pivotTopic := vehicle.TrackTopics(setup, params)
	var guard port.Guard
	return errors.Join(err,
		actuator.Subscribe(setup, "velocity_topic", speedTopic, func(m *msgs.Double) {
			if guard.Admit(vehicle.IsModerate(m.GetData()), setup.Report, speedTopic, vehicle.Immoderate) {
				t.target, t.age = m.GetData(), 0
			}
		}),
		actuator.Subscribe(setup, "center_of_rotation_topic", pivotTopic, t.setPivot),
	)
}

// setPivot takes a point that is not finite, or as good as that, to mean straight on.
func (t *track) setPivot(m *msgs.Vector3D) {
	t.pivot, t.age = spatial.Vec3{}, 0
	if t.turning = vehicle.IsModerate(m.Vec3().Length()); t.turning {
		t.pivot = m.Vec3()
	}
}

func (t *track) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	if t.age.Seconds() > t.patience {
		t.speed = t.limiter.Next(0, step.Dt.Seconds())
	} else {
		t.speed = t.limiter.Next(t.target, step.Dt.Seconds())
	}
	t.age += step.Dt
	t.travel += float64(t.speed * step.Dt.Seconds())
	for _, collision := range t.tread {
		component.TrackCommand.Set(store, collision, physics.Track{Axle: t.axle, Speed: t.speed, Pivot: t.pivot, Turning: t.turning})
	}
}

func (t *track) PostUpdate(step system.Step, _ ecs.View) {
	if !step.Paused && t.gate.Due(step.SimTime) && t.odometry.HasSubscribers() {
		t.odometry.Publish(&msgs.Odometry{
			Header: msgs.NewHeader(step.SimTime, ""),
			Pose:   &msgs.Pose{Position: &msgs.Vector3D{X: t.travel}},
			Twist:  &msgs.Twist{Linear: &msgs.Vector3D{X: t.speed}},
		})
	}
}

func (t *track) Reset(system.Step, *ecs.Store) {
	t.motion = motion{}
	t.limiter.Reset()
	t.gate.Reset()
}
