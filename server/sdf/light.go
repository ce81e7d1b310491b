package sdf

import (
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// LightType is the type attribute of a <light>.
type LightType string

// The types of light.
const (
	DirectionalLight LightType = "directional"
	PointLight       LightType = "point"
	SpotLight        LightType = "spot"
)

// Light describes a <light>.
type Light struct {
	Name string
	Type LightType
	// Pose is relative to the world, or to the link that holds the light.
	Pose              spatial.Pose
	On                bool
	Visualize         bool
	CastShadows       bool
	Intensity         float64
	Diffuse, Specular Color
	// Direction is in the light's own frame.
	Direction   spatial.Vec3
	Attenuation Attenuation
	Spot        Spot
	Element     *xmlfile.Element
}

// Attenuation says how a point or spot light fades with distance.
type Attenuation struct{ Range, Constant, Linear, Quadratic float64 }

// Spot is the cone of a spot light. Its angles are in radians.
type Spot struct{ InnerAngle, OuterAngle, Falloff float64 }
