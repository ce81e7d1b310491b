package server

import (
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

func TestAnIdleSensorIsForgottenWhenItGoes(t *testing.T) {
	s, err := New(Config{Report: func(problem.Problem) {}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	sensor := s.entities.Create(s.worldEntity)
	component.Sensor.Set(&s.entities, sensor, &sdf.Sensor{Type: "imu"})
	if s.Step(1); !s.idleSensors[sensor] {
		t.Fatal("the sensor has had no warning")
	}
	s.entities.Remove(sensor)
	if s.Step(1); len(s.idleSensors) > 0 {
		t.Errorf("the server still holds %v", s.idleSensors)
	}
}
