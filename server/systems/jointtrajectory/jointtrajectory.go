// Package jointtrajectory is the JointTrajectoryController system, which takes joints
// through a series of targets.
package jointtrajectory

import (
	"fmt"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-joint-trajectory-controller-system",
		Name:     "gz::sim::systems::JointTrajectoryController",
		New:      func() system.System { return &controller{} },
	})
}

type controller struct {
	servos   []servo
	topic    string
	useStamp bool
	report   problem.Reporter
	progress *transport.Publisher[*msgs.Float]
	plan
}

// plan is the trajectory being followed.
type plan struct {
	names  []string
	points []*msgs.JointTrajectoryPoint
	// taken counts the points that have been the target.
	taken int
	// stamp is when the trajectory starts, if that is given, and elapsed how long ago it did.
	stamp, elapsed time.Duration

	guard, finite port.Guard
	warned        []string
}

func (c *controller) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	if c.servos = readServos(setup, model); len(c.servos) == 0 {
		return problem.Place{}.Errorf("there is no joint to control").Advise("the model needs a revolute or prismatic one")
	}
	c.report = setup.Report
	c.useStamp = params.Bool("use_header_start_time", params.BoolAttr("use_header_start_time", false))
	c.topic = params.String("topic", "/model/"+model.Name(setup.Entities)+"/joint_trajectory")
	c.progress = port.Advertise[*msgs.Float](setup, "topic", c.topic+"_progress")
	port.Subscribe(setup, "topic", c.topic, c.receive)
	return nil
}

func (c *controller) receive(m *msgs.JointTrajectory) {
	if !c.guard.Admit(len(m.GetJointNames()) > 0, c.report, c.topic, "it names no joint") {
		return
	}
	finite, accelerates := true, false
	for _, point := range m.GetPoints() {
		finite = finite && port.Finite(slices.Concat(point.GetPositions(), point.GetVelocities(), point.GetEffort())...)
		accelerates = accelerates || len(point.GetAccelerations()) > 0
	}
	if !c.finite.Admit(finite, c.report, c.topic, port.NotFinite) {
		return
	}
	if accelerates {
		c.warnOnce(fmt.Sprintf("the accelerations on %s are ignored, as in Gazebo", c.topic))
	}
	for _, name := range m.GetJointNames() {
		if c.servo(name) == nil {
			c.warnOnce(fmt.Sprintf("a trajectory on %s names %q, which is not a joint of this controller", c.topic, name))
			break
		}
	}
	c.names, c.points, c.taken, c.stamp = m.GetJointNames(), m.GetPoints(), 0, 0
	if c.useStamp {
		c.stamp = m.GetHeader().GetStamp().Duration()
	}
}

// warnOnce keeps a stream of trajectories from repeating its faults.
func (c *controller) warnOnce(message string) {
	const most = 8
	if len(c.warned) < most && !slices.Contains(c.warned, message) {
		c.warned = append(c.warned, message)
		c.report(problem.Place{}.Warningf("%s", message))
	}
}

func (c *controller) servo(name string) *servo {
	for i := range c.servos {
		if c.servos[i].name == name {
			return &c.servos[i]
		}
	}
	return nil
}

func (c *controller) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	if c.taken < len(c.points) && (c.taken > 0 || step.SimTime >= c.stamp) {
		c.advance(step)
	}
	for i := range c.servos {
		c.servos[i].drive(store, step.Dt.Seconds())
	}
}

// advance aims at the first point whose time has not passed. Nothing is interpolated.
func (c *controller) advance(step system.Step) {
	switch {
	case c.taken > 0:
		c.elapsed += step.Dt
	case c.stamp > 0:
		c.elapsed = step.SimTime - c.stamp
	default:
		c.elapsed = 0
	}
	taken := max(c.taken, 1)
	for taken < len(c.points) && timeOf(c.points[taken-1]) < c.elapsed {
		taken++
	}
	if taken == c.taken {
		return
	}
	c.taken = taken
	for i, name := range c.names {
		if s := c.servo(name); s != nil {
			s.aim(c.points[taken-1], i)
		}
	}
	c.progress.Publish(&msgs.Float{Data: float32(taken) / float32(len(c.points))})
}

func timeOf(point *msgs.JointTrajectoryPoint) time.Duration {
	span := point.GetTimeFromStart()
	return (&msgs.Time{Sec: span.GetSec(), Nsec: span.GetNsec()}).Duration()
}

func (c *controller) Reset(system.Step, *ecs.Store) {
	c.plan = plan{}
	for i := range c.servos {
		c.servos[i].reset()
	}
}
