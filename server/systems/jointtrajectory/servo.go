package jointtrajectory

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/pid"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// servo drives one joint with the sum of two PIDs and a force fed forward.
type servo struct {
	joint                      system.Joint
	name                       string
	home                       float64
	onPosition, onVelocity     pid.Controller
	position, velocity, effort float64
}

// readServos gives the nth of each parameter to the nth joint, wherever they are written.
func readServos(setup *system.Setup, model system.Model) (servos []servo) {
	store, params := setup.Entities, setup.Params
	add := func(joint system.Joint, name string, place problem.Place) {
		switch kind := component.Joint.Of(store, joint.Entity).Type; {
		case slices.ContainsFunc(servos, func(s servo) bool { return s.joint == joint }):
			params.Report(place.Warningf("joint %q is listed twice, and counts once", name).Advise("remove this <joint_name> and its gains"))
		case kind == sdf.Revolute, kind == sdf.Continuous, kind == sdf.Prismatic:
			servos = append(servos, servo{joint: joint, name: name})
		case kind != sdf.Fixed || params.Has("joint_name"):
			params.Report(place.Warningf("joint %q is %s, so it is left out", name, kind).Advise("list revolute and prismatic joints in <joint_name>"))
		}
	}
	for _, element := range params.Children("joint_name") {
		name, place := element.String("", ""), element.Element().Place()
		if joint, err := model.Joint(store, name); err == nil {
			add(joint, name, place)
		} else {
			port.Check(element, "", err)
		}
	}
	if !params.Has("joint_name") {
		for joint := range model.Joints(store) {
			add(joint, joint.Name(store), params.Element().Place())
		}
	}
	readEach(params, "initial_position", servos, func(s *servo) *float64 { return &s.home })
	readGains(params, "position_", servos, func(s *servo) *pid.Gains { return &s.onPosition.Gains })
	readGains(params, "velocity_", servos, func(s *servo) *pid.Gains { return &s.onVelocity.Gains })
	for i := range servos {
		servos[i].reset()
	}
	return servos
}

func readGains(params *xmlfile.Reader, prefix string, servos []servo, gains func(*servo) *pid.Gains) {
	unbounded := pid.Range{Min: 0, Max: -1}
	for i := range servos {
		*gains(&servos[i]) = pid.Gains{Integral: unbounded, Output: unbounded}
	}
	for i, name := range pid.Parameters() {
		readEach(params, prefix+name, servos, func(s *servo) *float64 {
			g := gains(s)
			return []*float64{&g.P, &g.I, &g.D, &g.Integral.Min, &g.Integral.Max, &g.Output.Min, &g.Output.Max, &g.Offset}[i]
		})
	}
}

func readEach(params *xmlfile.Reader, name string, servos []servo, field func(*servo) *float64) {
	for i, element := range params.Children(name) {
		if i >= len(servos) {
			params.Report(element.Element().Place().Warningf("<%s> is ignored: it is given more often than there are joints", name))
			return
		}
		read := element.Float
		if strings.HasSuffix(name, "_min") || strings.HasSuffix(name, "_max") {
			read = element.Limit
		}
		value := field(&servos[i])
		*value = read("", *value)
	}
}

// aim takes the targets that a point has for its nth joint, and keeps the others.
func (s *servo) aim(point *msgs.JointTrajectoryPoint, n int) {
	take := func(target *float64, values []float64) {
		if n < len(values) {
			*target = values[n]
		}
	}
	take(&s.position, point.GetPositions())
	take(&s.velocity, point.GetVelocities())
	take(&s.effort, point.GetEffort())
}

func (s *servo) drive(store *ecs.Store, dt float64) {
	force := s.onPosition.Update(s.joint.Position(store)-s.position, dt) + s.onVelocity.Update(s.joint.Velocity(store)-s.velocity, dt)
	s.joint.AddForce(store, force+s.effort)
}

func (s *servo) reset() {
	s.position, s.velocity, s.effort = s.home, 0, 0
	s.onPosition.Reset()
	s.onVelocity.Reset()
}
