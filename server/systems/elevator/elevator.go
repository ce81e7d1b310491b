// Package elevator is the Elevator system. It takes calls for floors, and tells the
// JointPositionControllers of a cabin and its doors where to go.
package elevator

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/rate"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-elevator-system",
		Name:     "gz::sim::systems::Elevator",
		New:      func() system.System { return &elevator{} },
	})
}

// A joint has arrived within these distances of its target, once it is slower than stillSpeed.
const cabinTolerance, doorTolerance, stillSpeed = 0.15, 0.02, 0.01

type phase int

const (
	idle phase = iota
	travelling
	opening
	waiting
	closing
)

type elevator struct {
	UpdateRate, StatePublishRate                 float64
	FloorLinkPrefix, DoorJointPrefix, CabinJoint string
	Wait                                         time.Duration `sdf:"open_door_wait_duration,nonnegative"`
	StateTopic, CmdTopic                         string

	cabin  drive
	floors []floor
	state  *transport.Publisher[*msgs.Int32]
	journey
}

type journey struct {
	phase phase
	// nearest is the floor that the cabin is closest to, and stop the one that is being served.
	nearest, stop      int
	calls              []int
	open               time.Duration
	updates, bulletins rate.Gate
	guard              port.Guard
}

type floor struct {
	height, doorOpen float64
	door             drive
	blocked          bool
}

// drive is a joint, and the topic of its controller.
type drive struct {
	joint    system.Joint
	commands *transport.Publisher[*msgs.Double]
}

func (d *drive) hasArrived(r ecs.Reader, target, tolerance float64) bool {
	return math.Abs(d.joint.Position(r)-target) <= tolerance && math.Abs(d.joint.Velocity(r)) <= stillSpeed
}

func (e *elevator) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	store, base := setup.Entities, "/model/"+model.Name(setup.Entities)
	*e = elevator{
		UpdateRate: 10, StatePublishRate: 5, FloorLinkPrefix: "floor_", DoorJointPrefix: "door_", CabinJoint: "lift",
		Wait: 5 * time.Second, StateTopic: base + "/state", CmdTopic: base + "/cmd",
	}
	if err := setup.Params.Decode(e); err != nil {
		return err
	}
	connect := func(parameter, name string) drive {
		joint, err := model.Joint(store, name)
		port.Check(setup.Params, parameter, err)
		return drive{joint, port.Advertise[*msgs.Double](setup, parameter, base+"/joint/"+name+"/0/cmd_pos")}
	}
	e.cabin = connect("cabin_joint", e.CabinJoint)
	for n := 0; ; n++ {
		link, err := model.Link(store, e.FloorLinkPrefix+strconv.Itoa(n))
		if err != nil && n == 0 {
			return err
		} else if err != nil {
			break
		}
		name := e.DoorJointPrefix + strconv.Itoa(n)
		door := connect("door_joint_prefix", name)
		upper := component.Joint.Of(store, door.joint.Entity).Axes[0].Upper
		if math.IsInf(upper, 0) {
			return problem.Place{}.Errorf("joint %q has no upper limit", name).Advise("a door is open at its <limit><upper>")
		}
		e.floors = append(e.floors, floor{height: component.LocalPose(store, link.Entity).Position.Z, doorOpen: upper, door: door})
		port.Subscribe(setup, "door_joint_prefix", base+"/"+name+"/lidar", func(scan *msgs.LaserScan) {
			if ranges := scan.GetRanges(); len(ranges) > 0 {
				e.floors[n].blocked = ranges[0] < scan.GetRangeMax()-0.005
			}
		})
	}
	e.state = port.Advertise[*msgs.Int32](setup, "state_topic", e.StateTopic)
	port.Subscribe(setup, "cmd_topic", e.CmdTopic, func(m *msgs.Int32) {
		if n := int(m.GetData()); e.guard.Admit(n >= 0 && n < len(e.floors), setup.Report, e.CmdTopic, "there is no such floor") {
			e.call(n)
		}
	})
	e.Reset(system.Step{}, store)
	return nil //nolint:nilerr // The first link that is missing ends the floors.
}

// call puts a floor in the queue: on the way, if the cabin will pass it, or else last.
func (e *elevator) call(n int) {
	if slices.Contains(e.calls, n) {
		return
	}
	from := e.stop
	for i, to := range e.calls {
		if min(from, to) <= n && n <= max(from, to) {
			e.calls = slices.Insert(e.calls, i, n)
			return
		}
		from = to
	}
	e.calls = append(e.calls, n)
}

func (e *elevator) PostUpdate(step system.Step, view ecs.View) {
	if step.Paused {
		return
	}
	if e.open += step.Dt; e.phase != waiting || e.floors[e.stop].blocked {
		e.open = 0
	}
	if e.updates.Due(step.SimTime) {
		height := e.cabin.joint.Position(view)
		for n := range e.floors {
			if math.Abs(e.floors[n].height-height) < math.Abs(e.floors[e.nearest].height-height) {
				e.nearest = n
			}
		}
		if e.bulletins.Due(step.SimTime) && e.state.HasSubscribers() {
			e.state.Publish(&msgs.Int32{Data: int32(e.nearest)})
		}
		e.proceed(view)
	}
	if e.phase == idle && len(e.calls) > 0 {
		e.phase, e.stop, e.calls = travelling, e.calls[0], e.calls[1:]
		e.cabin.commands.Publish(&msgs.Double{Data: e.floors[e.stop].height})
	}
}

func (e *elevator) proceed(view ecs.View) {
	switch f := &e.floors[e.stop]; {
	case e.phase == travelling && e.cabin.hasArrived(view, f.height, cabinTolerance):
		e.phase = opening
		f.door.commands.Publish(&msgs.Double{Data: f.doorOpen})
	case e.phase == opening && f.door.hasArrived(view, f.doorOpen, doorTolerance):
		e.phase = waiting
	case e.phase == waiting && !f.blocked && e.open >= e.Wait:
		e.phase = closing
		f.door.commands.Publish(&msgs.Double{})
	case e.phase == closing && f.door.hasArrived(view, 0, doorTolerance):
		e.phase = idle
	}
}

func (e *elevator) Reset(system.Step, *ecs.Store) {
	e.journey = journey{updates: rate.Hertz(e.UpdateRate), bulletins: rate.Hertz(e.StatePublishRate)}
	for n := range e.floors {
		e.floors[n].blocked = false
	}
}
