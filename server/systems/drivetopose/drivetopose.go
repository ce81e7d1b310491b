// Package drivetopose is the DriveToPoseController system, which steers a vehicle that
// can turn on the spot: it faces the goal, drives there, and turns to the goal's heading.
package drivetopose

import (
	"math"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-drive-to-pose-controller-system",
		Name:     "gz::sim::systems::DriveToPoseController",
		New:      func() system.System { return &pilot{} },
	})
}

type pilot struct {
	LinearPGain, AngularPGain         float64
	LinearDeviation, AngularDeviation float64 `sdf:",nonnegative"`

	commands *transport.Publisher[*msgs.Twist]
	arrivals *transport.Publisher[*msgs.Pose]

	here, goal fix
}

// fix is the last pose from a topic, if there is one.
type fix struct {
	pose  spatial.Pose
	known bool
	guard port.Guard
}

func (f *fix) listen(setup *system.Setup, topic string, then func()) {
	port.Subscribe(setup, "plugin", topic, func(m *msgs.Pose_V) {
		poses := m.GetPose()
		if f.guard.Admit(len(poses) > 0 && poses[0].Spatial().IsFinite(), setup.Report, topic, "it holds no finite pose") {
			f.pose, f.known = poses[0].Spatial(), true
			then()
		}
	})
}

func (f *fix) heading() float64 {
	_, _, yaw := f.pose.Rotation.RPY()
	return yaw
}

func (p *pilot) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	*p = pilot{LinearPGain: 1, AngularPGain: 2, LinearDeviation: 0.1, AngularDeviation: 0.05}
	base := "/model/" + model.Name(setup.Entities)
	p.commands = port.Advertise[*msgs.Twist](setup, "plugin", base+"/cmd_vel")
	p.arrivals = port.Advertise[*msgs.Pose](setup, "plugin", base+"/reached_pose")
	p.here.listen(setup, base+"/pose", func() {})
	p.goal.listen(setup, base+"/cmd_pose", func() {
		if publishers, _ := setup.Node.Bus().TopicEnds(port.Repaired(base + "/pose")); len(publishers) == 0 && !p.here.known {
			setup.Report(problem.Place{}.Warningf("the vehicle does not know where it is: nothing publishes %s/pose", base).Advise("give it an OdometryPublisher"))
		}
		if !p.commands.HasSubscribers() {
			setup.Report(problem.Place{}.Warningf("the vehicle cannot drive: nothing listens on %s/cmd_vel", base).Advise("give it a DiffDrive with its default topic"))
		}
	})
	return setup.Params.Decode(p)
}

func (p *pilot) PostUpdate(step system.Step, _ ecs.View) {
	if step.Paused || !p.here.known || !p.goal.known {
		return
	}
	way := p.goal.pose.Position.Sub(p.here.pose.Position)
	way.Z = 0
	heading, there := spatial.Atan2(way.Y, way.X), way.Length() <= p.LinearDeviation
	if there {
		heading = p.goal.heading()
	}
	command := &msgs.Twist{Linear: &msgs.Vector3D{}, Angular: &msgs.Vector3D{}}
	switch turn := math.Remainder(heading-p.here.heading(), 2*math.Pi); {
	case math.Abs(turn) > p.AngularDeviation:
		command.Angular.Z = p.AngularPGain * turn
	case !there:
		command.Linear.X = p.LinearPGain * way.Length()
	default:
		p.goal.known = false
		p.arrivals.Publish(msgs.NewPose(p.here.pose))
	}
	p.commands.Publish(command)
}

func (p *pilot) Reset(system.Step, *ecs.Store) { p.here, p.goal = fix{}, fix{} }
