package server

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
)

var cameraTypes = map[string]bool{"camera": true, "depth_camera": true, "depth": true, "rgbd_camera": true, "rgbd": true}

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
	switch {
	case !cameraTypes[sensor.Type]:
		warning = problem.Place{}.Warningf("sensor of type %q not loaded: Pergola has no such sensor", sensor.Type).
			Advise("the world runs without it")
	case s.complete(SystemsChange{}).Has("sensors"):
		return
	default:
		const plugin = `filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>`
		warning = problem.Place{}.Warningf("this camera gives no pictures, because the Sensors system is not running").
			Advise("add <plugin %s to the world", plugin)
		if s.configSource != nil {
			warning = warning.Advise(`%s, or <plugin entity_name="*" entity_type="world" %s to %s`, warning.Advice, plugin, s.configFile)
		}
	}
	if s.idleSensors == nil {
		s.idleSensors = map[ecs.Entity]bool{}
	}
	s.idleSensors[e] = true
	s.reporter.report(component.Locate(s.View(), e, warning))
}
