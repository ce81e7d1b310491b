// Package component declares the data of the simulator's entities, creates
// entities from SDF descriptions, and finds them again.
//
// The entities form a tree: a world holds models, lights and joints; a model holds
// links, joints and models; a link holds collisions, visuals, lights and sensors.
// Whoever sets a component, physics and the views follow: setting a model's Pose
// moves it, and setting a link's Velocity throws it.
package component

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Tag is the value of a component that matters only by being there.
type Tag struct{}

// An entity has at most one of these, which says what it is. An [Actor] and a battery have none.
var (
	World     = ecs.NewComponent[Tag]("World")
	Model     = ecs.NewComponent[Tag]("Model")
	Link      = ecs.NewComponent[Tag]("Link")
	Collision = ecs.NewComponent[Tag]("Collision")
	Joint     = ecs.NewComponent[JointSpec]("Joint")
	Visual    = ecs.NewComponent[VisualStyle]("Visual")
	// Light holds the light's settings as they now are. Its name and pose are
	// those of the Name and Pose components, not the ones in this value.
	Light  = ecs.NewComponent[sdf.Light]("Light")
	Sensor = ecs.NewComponent[*sdf.Sensor]("Sensor")
)

// Components of any entity.
var (
	Name = ecs.NewComponent[string]("Name")
	// Pose is relative to the parent entity, but a joint's is relative to its child link.
	Pose = ecs.NewComponent[spatial.Pose]("Pose")
	// Element is the SDF that the entity was made from, and so its file and line.
	Element = ecs.NewComponent[*xmlfile.Element]("Element")
	// Include is the <include> that brought a model or an actor in, if one did.
	Include = ecs.NewComponent[*xmlfile.Element]("Include")
	// Plugins are the systems that start when the entity is created and stop when it goes.
	Plugins = ecs.NewComponent[[]sdf.Plugin]("Plugins")
	// Frames are the <frame>s of a model or of the world, which are no entities.
	Frames = ecs.NewComponent[[]sdf.Frame]("Frames")
)

// Components of the world.
var (
	Gravity = ecs.NewComponent[spatial.Vec3]("Gravity")
	Physics = ecs.NewComponent[sdf.Physics]("Physics")
	Scene   = ecs.NewComponent[sdf.Scene]("Scene")
	// Globe is absent unless the world has been given a place on a planet.
	Globe = ecs.NewComponent[sdf.Globe]("Globe")
)

// Components of a model.
var (
	// Static fixes the model, and the models in it, in the world.
	Static = ecs.NewComponent[Tag]("Static")
	// NoSleep keeps the model's links awake when they rest.
	NoSleep = ecs.NewComponent[Tag]("NoSleep")
	// CanonicalLink is the link that the model's frame follows. Without it, that is the first link.
	CanonicalLink = ecs.NewComponent[ecs.Entity]("CanonicalLink")
	// SelfCollide, on a model or a link, lets links of one model touch.
	SelfCollide = ecs.NewComponent[Tag]("SelfCollide")
)

// Components of a link.
var (
	Inertial = ecs.NewComponent[sdf.Inertial]("Inertial")
	// AddedMass is absent from a link that moves no fluid.
	AddedMass = ecs.NewComponent[*sdf.AddedMass]("AddedMass")
	NoGravity = ecs.NewComponent[Tag]("NoGravity")
	Kinematic = ecs.NewComponent[Tag]("Kinematic")
	// Velocity is that of the link's origin, in the world frame. It is absent until the link moves.
	Velocity = ecs.NewComponent[spatial.Twist]("Velocity")
	// WrenchCommand acts at the link's origin, in the world frame, for one step. See [AddWrench].
	WrenchCommand = ecs.NewComponent[spatial.Wrench]("WrenchCommand")
	// VelocityCommand is like setting Velocity before a step, but cheap enough to give in each.
	VelocityCommand = ecs.NewComponent[spatial.Twist]("VelocityCommand")
)

// Components of a collision or a visual.
var (
	Geometry = ecs.NewComponent[sdf.Geometry]("Geometry")
	Surface  = ecs.NewComponent[sdf.Surface]("Surface")
	// SurfaceVelocity makes a collision's surface run like a belt, in the collision's frame.
	SurfaceVelocity = ecs.NewComponent[spatial.Vec3]("SurfaceVelocity")
	// SlipCommand and TrackCommand act on a collision's surface for one step.
	SlipCommand  = ecs.NewComponent[physics.Slip]("SlipCommand")
	TrackCommand = ecs.NewComponent[physics.Track]("TrackCommand")
	// Contacts is kept up to date on each collision that has it: set it to nil to ask for it.
	Contacts = ecs.NewComponent[[]physics.Contact]("Contacts")
	// Material is absent from a visual that has the default look.
	Material = ecs.NewComponent[sdf.Material]("Material")
)

// VisualStyle says how a visual is drawn, apart from its geometry and material.
type VisualStyle struct {
	// Transparency runs from 0, opaque, to 1.
	Transparency float64
	CastShadows  bool
	// A camera sees the visual if its mask shares a bit with VisibilityFlags.
	VisibilityFlags uint32
}

// AddWrench adds to what acts on a link in this step. The wrench is in the world
// frame and acts at the link's origin.
func AddWrench(s *ecs.Store, link ecs.Entity, wrench spatial.Wrench) {
	WrenchCommand.Set(s, link, WrenchCommand.Of(s, link).Add(wrench))
}
