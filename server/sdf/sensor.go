package sdf

import (
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Sensor describes what every <sensor> has. The system that runs a type of
// sensor reads that type's own settings, such as <camera>, from Element.
type Sensor struct {
	Name string
	// Type is the type attribute, or gz:type for a custom sensor.
	Type string
	// Pose is relative to the link or joint that holds the sensor.
	Pose spatial.Pose
	// Topic is <topic> as written, or empty.
	Topic string
	// FrameID is <gz_frame_id> or <frame_id>, or empty.
	FrameID string
	// UpdateRate is in hertz. Zero is every step.
	UpdateRate float64
	Plugins    []Plugin
	Element    *xmlfile.Element
}

// Family returns Type up to any slash: "environmental_sensor/humidity" is run as an "environmental_sensor".
func (s *Sensor) Family() string {
	family, _, _ := strings.Cut(s.Type, "/")
	return family
}
