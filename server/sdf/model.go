package sdf

import (
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Model describes a <model>, written in place or included.
type Model struct {
	Name string
	// Pose is relative to the world, or to the model that holds this one.
	Pose spatial.Pose
	// Static is also true if a model that holds this one is static.
	Static      bool
	SelfCollide bool
	AllowSleep  bool
	// CanonicalLink is the link that the model's frame follows, such as "base" or
	// "arm::base". It is empty only if the model has no link at any depth.
	CanonicalLink string
	Links         []*Link
	Joints        []*Joint
	Models        []*Model
	Frames        []Frame
	Plugins       []Plugin
	Element       *xmlfile.Element
	// Include is the <include> that brought the model in, or nil.
	Include *xmlfile.Element
}

// Frame describes a <frame> of a model or of the world.
type Frame struct {
	Name string
	// Link is the link that the frame moves with, such as "base" or "arm::base". Pose is
	// relative to it or, if there is none, to the model or world.
	Link string
	Pose spatial.Pose
}

// Link describes a <link>.
type Link struct {
	Name string
	// Pose is relative to the model.
	Pose        spatial.Pose
	Inertial    Inertial
	AddedMass   *AddedMass // nil if the link has none
	Gravity     bool
	Kinematic   bool
	SelfCollide bool
	// Windblown is <enable_wind>, of the link or of its model.
	Windblown  bool
	Collisions []*Collision
	Visuals    []*Visual
	Lights     []*Light
	Sensors    []*Sensor
	Element    *xmlfile.Element
}

// Inertial is the mass of a link and how it is spread.
type Inertial struct {
	Mass float64
	// Pose places the centre of mass, and the axes of Inertia, in the link.
	Pose spatial.Pose
	// Inertia is taken about the centre of mass.
	Inertia spatial.Mat3
}

// Collision describes a <collision>.
type Collision struct {
	Name string
	// Pose is relative to the link.
	Pose     spatial.Pose
	Geometry Geometry
	Surface  Surface
	Element  *xmlfile.Element
}

// Surface says how a collision rubs and bounces.
type Surface struct {
	// Mu and Mu2 are the friction coefficients along the first and second direction.
	Mu, Mu2 float64
	// FrictionDirection is fdir1, or zero if none is given. It is in the frame of
	// the collision, or of FrictionFrame if that is set.
	FrictionDirection spatial.Vec3
	// FrictionFrame is the link that fdir1's gz:expressed_in leads to, scoped from
	// the model that holds the collision, or "world".
	FrictionFrame string
	// Slip1 and Slip2 are the sliding speed per unit of force, in m/s/N.
	Slip1, Slip2 float64
	Restitution  float64
	// Two collisions touch only if their bitmasks share a bit.
	CollideBitmask uint16
}

// DefaultSurface returns the surface of a collision that has no <surface>.
func DefaultSurface() Surface { return Surface{Mu: 1, Mu2: 1, CollideBitmask: 0xffff} }

// Visual describes a <visual>.
type Visual struct {
	Name string
	// Pose is relative to the link.
	Pose     spatial.Pose
	Geometry Geometry
	// Material is nil if the visual has no <material>.
	Material *Material
	// Transparency runs from 0, opaque, to 1.
	Transparency    float64
	CastShadows     bool
	VisibilityFlags uint32
	Plugins         []Plugin
	Element         *xmlfile.Element
}

// Color has red, green, blue and alpha, each from 0 to 1.
type Color = mesh.Color

// Material describes a <material>. It replaces the materials of a visual's mesh.
type Material = mesh.Material
