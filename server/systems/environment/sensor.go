package environment

import (
	"slices"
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
	world ecs.Entity
	// variables name the columns. An empty one reads as zero.
	variables [3]string
	// A vector may be relative to the sensor's motion, and in its axes.
	relative, local bool

	report    problem.Reporter
	complaint string
}

func (s *sensor) Configure(setup *system.SensorSetup) error {
	s.Mount, s.world, s.report = sensing.MountOf(setup), component.WorldEntity(setup.Entities), setup.Report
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

func (s *sensor) read(step system.Step, view ecs.View) (spatial.Vec3, bool) {
	f := loaded.Of(view, s.world)
	if f == nil {
		return s.fail("the world has no data", `add <plugin filename="gz-sim-environment-preload-system"> with a <data> file`)
	}
	at, ok := f.coordinates(view, s.world, step.SimTime, s.Pose(view).Position)
	if !ok {
		return s.fail("the data is by latitude and longitude", "add <spherical_coordinates> to the world")
	}
	var values [3]float64
	for i, variable := range s.variables {
		if variable == "" {
			continue
		}
		column := slices.Index(f.columns, variable)
		if column < 0 {
			return s.fail("the data has no column "+variable, "it has "+strings.Join(f.columns, ", "))
		}
		if values[i], ok = f.lookUp(column, at); !ok {
			return s.fail("it is where the data has no values", "it goes on when it returns")
		}
	}
	return spatial.V(values[0], values[1], values[2]), true
}

// fail says why there is no reading, but not the same thing again and again.
func (s *sensor) fail(cause, advice string) (spatial.Vec3, bool) {
	if s.complaint != cause {
		s.complaint = cause
		s.report(problem.Place{}.Warningf("this sensor is silent, because %s", cause).Advise("%s", advice))
	}
	return spatial.Vec3{}, false
}
