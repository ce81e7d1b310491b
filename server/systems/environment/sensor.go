package environment

import (
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// sensor reads one column of the table, or three as a vector.
type sensor struct {
	sensing.Mount
	// variables name the columns. An empty one reads as zero.
	variables [3]string
	// A vector may be relative to the sensor's motion, and in its axes.
	relative, local bool

	report    problem.Reporter
	complaint string
}

func (s *sensor) Configure(setup *system.SensorSetup) error {
	s.Mount, s.report = sensing.MountOf(setup), setup.Report
	description := component.Sensor.Of(setup.Entities, setup.Entity)
	if description.Topic == "" {
		setup.Topic = sensing.ScopedTopic(setup.Entities, setup.Entity) + "/" + description.Type
	}
	r := xmlfile.NewReader(description.Element) // Gazebo puts these settings in the <sensor> itself.
	transform := sensing.Choose(r, "transform_type", "GLOBAL", "LOCAL", "ADD_VELOCITY_GLOBAL", "ADD_VELOCITY_LOCAL")
	s.relative, s.local = strings.HasPrefix(transform, "ADD"), strings.HasSuffix(transform, "LOCAL")
	if sensing.Choose(r, "output_format", "scalar", "vector3") == "scalar" {
		_, variable, _ := strings.Cut(description.Type, "/")
		s.variables[0] = r.String("environment_variable", variable)
		system.AddOutput(setup, "", s.measureScalar)
	} else {
		for i, axis := range []string{"x", "y", "z"} {
			s.variables[i] = r.String("environment_variable_"+axis, "")
		}
		system.AddOutput(setup, "", s.measureVector)
	}
	if s.variables == [3]string{} {
		return problem.Place{}.Errorf("this sensor names nothing to measure").
			Advise("give <environment_variable>, or for a vector <environment_variable_x> and so on")
	}
	return r.Problems().Err()
}

func (s *sensor) measureScalar(step system.Step, view ecs.View) *msgs.Double {
	if value, ok := s.read(step, view); ok {
		return &msgs.Double{Data: value.X}
	}
	return nil
}

func (s *sensor) measureVector(step system.Step, view ecs.View) *msgs.Vector3D {
	value, ok := s.read(step, view)
	if !ok {
		return nil
	}
	if s.relative {
		value = value.Sub(s.Velocity(view))
	}
	if s.local {
		value = s.Pose(view).Rotation.Inverse().Rotate(value)
	}
	return msgs.NewVector3d(value)
}

// read says why if there is no reading, but not the same thing again and again.
func (s *sensor) read(step system.Step, view ecs.View) (spatial.Vec3, bool) {
	value, gap := Sample(view, step.SimTime, s.Pose(view).Position, s.variables)
	if gap != nil && s.complaint != gap.Message {
		s.complaint = gap.Message
		gap.Message = "this sensor is silent, because " + gap.Message
		s.report(*gap)
	}
	return value, gap == nil
}
