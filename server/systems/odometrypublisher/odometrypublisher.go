// Package odometrypublisher is the OdometryPublisher system, which publishes a model's true
// pose and velocity as odometry.
package odometrypublisher

import (
	"errors"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/noise"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-odometry-publisher-system",
		Name:     "gz::sim::systems::OdometryPublisher",
		New:      func() system.System { return &publisher{} },
	})
}

type settings struct {
	OdomFrame, RobotBaseFrame string
	OdomCovarianceTopic       string
	Dimensions                int
	Shift                     spatial.Vec3 `sdf:"xyz_offset"`
	Turn                      spatial.Vec3 `sdf:"rpy_offset"`
	GaussianNoise             float64      `sdf:"gaussian_noise,nonnegative"`
}

type publisher struct {
	model     system.Model
	offset    spatial.Pose
	planar    bool
	deviation float64
	noise     noise.Key
	trail     trail
	outlet    vehicle.Outlet
	uncertain *transport.Publisher[*msgs.OdometryWithCovariance]
}

func (p *publisher) Configure(setup *system.Setup) (err error) {
	if p.model, err = setup.Model(); err != nil {
		return err
	}
	name := p.model.Name(setup.Entities)
	s := settings{
		OdomFrame: name + "/odom", RobotBaseFrame: name + "/base_footprint", Dimensions: 2,
		OdomCovarianceTopic: vehicle.Topic(setup, "odometry_with_covariance"),
	}
	if err = setup.Params.Decode(&s); err != nil {
		return err
	}
	if s.Dimensions != 2 && s.Dimensions != 3 {
		return setup.Params.Place("dimensions").Errorf("<dimensions> is %d", s.Dimensions).Advise("give 2 or 3")
	}
	p.offset = spatial.Pose{Position: s.Shift, Rotation: spatial.RPY(s.Turn.X, s.Turn.Y, s.Turn.Z)}
	p.planar, p.deviation = s.Dimensions == 2, s.GaussianNoise
	p.noise = noise.NewKey(setup.Options.Seed, component.ScopedName(setup.Entities, setup.Entity)+"/odometry/"+s.RobotBaseFrame)
	p.trail = trail{last: p.pose(setup.Entities)}
	p.uncertain, err = actuator.Advertise[*msgs.OdometryWithCovariance](setup, "odom_covariance_topic", s.OdomCovarianceTopic)
	return errors.Join(err, p.outlet.Configure(setup, "pose", s.OdomFrame, s.RobotBaseFrame))
}

func (p *publisher) pose(r ecs.Reader) spatial.Pose { return p.model.Pose(r).Mul(p.offset) }

func (p *publisher) PostUpdate(step system.Step, view ecs.View) {
	pose := p.pose(view)
	if step.Paused {
		p.trail.last = pose // A model that is put elsewhere has not travelled there.
		return
	}
	p.trail.add(pose, step.Dt.Seconds())
	if !p.outlet.Due(step) || !p.outlet.HasSubscribers() && !p.uncertain.HasSubscribers() {
		return
	}
	if p.planar {
		pose.Position.Z = 0
	}
	velocity := p.trail.velocity(p.planar)
	if p.deviation > 0 {
		source := p.noise.At(step.SimTime)
		velocity.Linear = velocity.Linear.AddScaled(spatial.V(source.Normal(), source.Normal(), source.Normal()), p.deviation)
		velocity.Angular = velocity.Angular.AddScaled(spatial.V(source.Normal(), source.Normal(), source.Normal()), p.deviation)
	}
	p.outlet.Publish(step, pose, velocity)
	if p.uncertain.HasSubscribers() {
		p.uncertain.Publish(&msgs.OdometryWithCovariance{
			Header:              p.outlet.Header(step.SimTime),
			PoseWithCovariance:  &msgs.PoseWithCovariance{Pose: msgs.NewPose(pose), Covariance: p.covariance()},
			TwistWithCovariance: &msgs.TwistWithCovariance{Twist: vehicle.NewTwist(velocity), Covariance: p.covariance()},
		})
	}
}

func (p *publisher) covariance() *msgs.Float_V {
	const size = 6
	matrix := make([]float32, size*size)
	for i := range size {
		matrix[i*size+i] = float32(p.deviation * p.deviation)
	}
	return &msgs.Float_V{Data: matrix}
}

func (p *publisher) Reset(_ system.Step, store *ecs.Store) {
	p.trail = trail{last: p.pose(store)}
	p.outlet.Reset()
}
