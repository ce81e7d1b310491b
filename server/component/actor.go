package component

import (
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// An actor lies directly below the world. It holds links, which physics leaves
// alone, and the visual of its skin. Its Pose follows its script; setting the Pose
// moves the whole script with it.
var (
	// Actor says that an entity is an actor.
	Actor = ecs.NewComponent[*sdf.Actor]("Actor")
	// ScriptStart is the simulated time from which an actor's script runs. An actor
	// without it is left alone, so a system may start it, or set its Pose and Playback.
	ScriptStart = ecs.NewComponent[time.Duration]("ScriptStart")
	// Playback is on the visual of a skin that is being animated. See [SkinMatrices].
	Playback = ecs.NewComponent[Frame]("Playback")
)

// SkinName is the name of the visual that holds an actor's skin.
const SkinName = "skin"

// Frame is a moment of one of an actor's animations.
type Frame struct {
	// Animation is an index in the actor's Animations.
	Animation int
	// Time is in seconds from the animation's start.
	Time float64
}

// CreateActor makes the entities of an actor under the world.
func CreateActor(s *ecs.Store, world ecs.Entity, actor *sdf.Actor) ecs.Entity {
	e := create(s, world, actor.Name, actor.Pose, actor.Element)
	Actor.Set(s, e, actor)
	if actor.Include != nil {
		Include.Set(s, e, actor.Include)
	}
	if actor.Script.AutoStart {
		ScriptStart.Set(s, e, 0)
	}
	setIfAny(s, e, Plugins, actor.Plugins)
	if actor.Skin.Mesh != nil {
		createVisual(s, e, &sdf.Visual{
			Name: SkinName, Pose: spatial.Identity(), Geometry: actor.Skin,
			CastShadows: true, VisibilityFlags: math.MaxUint32, Element: actor.Element.Child("skin"),
		})
	}
	for _, link := range actor.Links {
		createLink(s, e, link)
	}
	return e
}

// SkinMatrices appends a transform for each joint of a visual's mesh, as its
// Playback has them: see [mesh.Clip.Matrices]. They apply before the geometry's
// Scale. It appends none if the mesh is to be drawn as it is.
func SkinMatrices(matrices []mesh.Transform, r ecs.Reader, visual ecs.Entity) []mesh.Transform {
	frame, playing := Playback.Get(r, visual)
	actor := Actor.Of(r, r.View().Parent(visual))
	if !playing || actor == nil || frame.Animation < 0 || frame.Animation >= len(actor.Animations) {
		return matrices
	}
	return actor.Animations[frame.Animation].Clip.Matrices(matrices, frame.Time)
}
