package plugin

import (
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Edit is one change to the world, for an [Editor]. The functions below make them.
type Edit = *msgs.Edit

// Insert adds the model, light or actor of an SDF text, under a free name.
func Insert(text string, pose spatial.Pose) Edit {
	return insert(&msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: text}}, pose)
}

// Include is like [Insert], for a path or a URI as an <include> has it.
func Include(uri string, pose spatial.Pose) Edit {
	return insert(&msgs.EntityFactory{From: &msgs.EntityFactory_SdfFilename{SdfFilename: uri}}, pose)
}

func insert(request *msgs.EntityFactory, pose spatial.Pose) Edit {
	request.Pose, request.AllowRenaming = msgs.NewPose(pose), true
	return &msgs.Edit{Change: &msgs.Edit_Insert{Insert: request}}
}

// Remove deletes a top-level model, light or actor. Undoing that brings it back with new ids.
func Remove(e ecs.Entity) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Remove{Remove: &msgs.Empty{}}}
}

// Copy puts a copy of a top-level model, light or actor at a pose in the world.
func Copy(e ecs.Entity, pose spatial.Pose) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Copy{Copy: msgs.NewPose(pose)}}
}

// Move puts an entity, at rest, at a pose in the world's frame. It is refused for a
// joint, and for a link or nested model that a joint holds.
func Move(e ecs.Entity, pose spatial.Pose) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_WorldPose{WorldPose: msgs.NewPose(pose)}}
}

// SetPose is like [Move], with a pose relative to the entity's parent.
func SetPose(e ecs.Entity, pose spatial.Pose) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Pose{Pose: msgs.NewPose(pose)}}
}

// Resize stretches a link, or a model without joints, by a factor along each of its
// own axes, about its origin. Its collisions and visuals follow, and so do its mass
// and inertia, at the same density. A sphere may become an ellipsoid; a cylinder,
// cone or capsule stays round, and takes the radial factor that is further from one.
// For a visual or a collision, it is their link that is resized.
func Resize(e ecs.Entity, factors spatial.Vec3) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Resize{Resize: msgs.NewVector3d(factors)}}
}

// SetGeometry gives a visual or a collision a plain shape, or its mesh another scale.
// On a link or a model it sets every shape within, and mass and inertia follow.
func SetGeometry(e ecs.Entity, geometry sdf.Geometry) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Geometry{Geometry: msgs.NewGeometry(geometry)}}
}

// SetStatic fixes a model in the world, or frees it.
func SetStatic(model ecs.Entity, static bool) Edit {
	return &msgs.Edit{Entity: uint64(model), Change: &msgs.Edit_IsStatic{IsStatic: static}}
}

// SetMass sets the mass of a link, or the total of a model's. Inertia keeps in proportion.
func SetMass(e ecs.Entity, kilograms float64) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Mass{Mass: kilograms}}
}

// SetColor sets the ambient and diffuse colour of a visual, or of every visual within e.
func SetColor(e ecs.Entity, color sdf.Color) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Color{Color: msgs.NewColor(color)}}
}

// SetSpecular is like [SetColor], for the colour of highlights.
func SetSpecular(e ecs.Entity, color sdf.Color) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Specular{Specular: msgs.NewColor(color)}}
}

// SetEmissive is like [SetColor], for the colour of the glow.
func SetEmissive(e ecs.Entity, color sdf.Color) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Emissive{Emissive: msgs.NewColor(color)}}
}

// SetTransparency is like [SetColor], with a value from 0, opaque, to 1.
func SetTransparency(e ecs.Entity, transparency float64) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Transparency{Transparency: transparency}}
}

// SetLight changes a light's settings, but not its name, type or pose.
func SetLight(e ecs.Entity, light sdf.Light) Edit {
	return &msgs.Edit{Entity: uint64(e), Change: &msgs.Edit_Light{Light: msgs.NewLight(light)}}
}

// SetJointPosition turns or slides one axis of a joint, in radians or metres.
func SetJointPosition(joint ecs.Entity, axis int, position float64) Edit {
	return &msgs.Edit{Entity: uint64(joint), Axis: uint32(axis), Change: &msgs.Edit_JointPosition{JointPosition: position}}
}

// SetGravity sets the world's gravity.
func SetGravity(gravity spatial.Vec3) Edit {
	return &msgs.Edit{Change: &msgs.Edit_Gravity{Gravity: msgs.NewVector3d(gravity)}}
}

// SetStepSize sets the simulated time of one step.
func SetStepSize(size time.Duration) Edit {
	return &msgs.Edit{Change: &msgs.Edit_StepSize{StepSize: size.Seconds()}}
}

// SetRealTimeFactor sets the aim for simulated time over real time. Zero is no limit.
func SetRealTimeFactor(factor float64) Edit {
	return &msgs.Edit{Change: &msgs.Edit_RealTimeFactor{RealTimeFactor: factor}}
}
