package sdf

import (
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Actor describes an <actor>: something that follows a script, and that physics
// neither moves nor collides with.
type Actor struct {
	Name string
	// Pose is relative to the world. The script's waypoints are relative to it.
	Pose spatial.Pose
	// Skin is a mesh, or Empty if the actor has only links.
	Skin       Geometry
	Animations []Animation
	Links      []*Link
	Plugins    []Plugin
	Element    *xmlfile.Element
	// Include is the <include> that brought the actor in, or nil.
	Include *xmlfile.Element
}

// Animation describes an <animation>.
type Animation struct {
	Name string
	// Clip moves the skeleton of the actor's skin.
	Clip *mesh.Clip
}
