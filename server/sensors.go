package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

func (s *Server) auditSensors() {
	for sensor := range component.Sensor.All(s.View()) {
		s.auditSensor(sensor)
	}
}

// auditSensor warns, once, of a sensor that no system runs.
func (s *Server) auditSensor(e ecs.Entity) {
	sensor := component.Sensor.Of(s.View(), e)
	if sensor == nil || s.idleSensors[e] {
		return
	}
	var warning problem.Problem
	switch kind, err := s.registry.SensorType(sensor.Family()); {
	case err != nil:
		warning = problem.From(err, problem.Place{})[0]
	case s.isRunning(kind.System):
		return
	default:
		warning = s.systemMissing(kind)
	}
	if s.idleSensors == nil {
		s.idleSensors = map[ecs.Entity]bool{}
	}
	s.idleSensors[e] = true
	s.reporter.report(component.Locate(s.View(), e, warning))
}

func (s *Server) isRunning(wanted system.Owner) bool {
	library := system.LibraryName(wanted.Filename)
	return slices.ContainsFunc(s.systems.Members(), func(m *roster.Member) bool {
		return m.Running() && system.LibraryName(m.Definition.Filename) == library
	})
}

// systemMissing names the plugin that would run a type of sensor.
func (s *Server) systemMissing(kind system.SensorType) problem.Problem {
	loss := "this " + kind.Name + " sensor publishes nothing"
	if kind.New == nil {
		loss = "this camera gives no pictures"
	}
	name := kind.System.Name
	plugin := fmt.Sprintf("filename=%q name=%q/>", kind.System.Filename, name)
	warning := problem.Place{}.Warningf("%s, because the %s system is not running", loss, name[strings.LastIndex(name, ":")+1:]).
		Advise("add <plugin %s to the world", plugin)
	if s.configSource != nil {
		warning = warning.Advise(`%s, or <plugin entity_name="*" entity_type="world" %s to %s`, warning.Advice, plugin, s.configFile)
	}
	return warning
}
