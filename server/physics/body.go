package physics

import (
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Motion says what moves a body.
type Motion int

// The kinds of motion.
const (
	// Dynamic bodies are moved by forces.
	Dynamic Motion = iota
	// Static bodies stand still.
	Static
	// Kinematic bodies keep the velocity they are given, whatever they meet.
	Kinematic
)

// Body describes a rigid body.
type Body struct {
	ID       ID
	Motion   Motion
	Pose     spatial.Pose
	Velocity spatial.Twist
	// Inertial and AddedMass, which may be nil, matter only to a dynamic body.
	Inertial  sdf.Inertial
	AddedMass *sdf.AddedMass
	NoGravity bool
	NoSleep   bool
	// Bodies with the same non-zero Group, which is their model, pass through each
	// other unless either has SelfCollide. Bodies that share a joint always do.
	Group       ID
	SelfCollide bool
	Shapes      []Shape
}

// Shape is a part of a body that collides.
type Shape struct {
	ID ID
	// Pose is relative to the body.
	Pose     spatial.Pose
	Geometry sdf.Geometry
	Surface  sdf.Surface
	// FrictionBody is the body that Surface.FrictionFrame names, if it names one.
	// It may be added later than the shape.
	FrictionBody ID
	// SurfaceVelocity, in the shape's frame, is how fast the surface runs, as a
	// conveyor belt does.
	SurfaceVelocity spatial.Vec3
}

// Slip is how fast a surface slides for each unit of force, in m/s/N, along its two
// directions of friction.
type Slip struct{ First, Second float64 }

// Track is a belt that runs round a shape. The first direction of friction is along
// the belt, whatever the surface says.
type Track struct {
	// Axle, in the body's frame, is what the belt runs about.
	Axle spatial.Vec3
	// Speed is that of the belt. A positive one about +Y takes the top of the belt to +X.
	Speed float64
	// A track that is Turning runs, at each point of contact, square to the line from Pivot.
	Pivot   spatial.Vec3
	Turning bool
}

// BodyState is where a body is and how it moves.
type BodyState struct {
	ID       ID
	Pose     spatial.Pose
	Velocity spatial.Twist
}

// Contact is a point at which another shape presses on a shape.
type Contact struct {
	Other    ID
	Position spatial.Vec3
	// Normal points from the other shape into this one.
	Normal spatial.Vec3
	Depth  float64
	// Force acts on this shape, and includes friction.
	Force spatial.Vec3
}
