package sdf

import "github.com/pergola-sim/pergola/server/spatial"

// Shape is the kind of a geometry: the name of its SDF element.
type Shape string

// The shapes that Pergola draws and collides. A geometry of any other shape is
// reported when it is read, and then treated as Empty.
const (
	Empty     Shape = "empty"
	Box       Shape = "box"
	Sphere    Shape = "sphere"
	Cylinder  Shape = "cylinder"
	Capsule   Shape = "capsule"
	Cone      Shape = "cone"
	Ellipsoid Shape = "ellipsoid"
	Plane     Shape = "plane"
)

// Geometry describes a <geometry>. It is comparable, so it can key a cache.
// Shapes are centred on their origin. Cylinders, capsules and cones lie along Z;
// a cone has its tip at +Length/2 and its base at -Length/2.
type Geometry struct {
	Shape Shape
	// Size is a box's edge lengths, or a plane's drawn extent in X and Y.
	Size spatial.Vec3
	// Radius belongs to a sphere, cylinder, capsule or cone.
	Radius float64
	// Length belongs to a cylinder, a cone, or the straight part of a capsule.
	Length float64
	// Radii are an ellipsoid's half axes.
	Radii spatial.Vec3
	// Normal is a plane's unit normal.
	Normal spatial.Vec3
}
