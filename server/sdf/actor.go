package sdf

import (
	"time"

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
	Skin Geometry
	// Animations starts with the one in the skin's own file, if that has one.
	Animations []Animation
	Script     Script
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
	// InterpolateX paces the clip by the distance covered, so that the feet do not slide.
	InterpolateX bool
}

// Script describes an actor's <script>. Its trajectories run one after another. With
// none, the actor stays where it is and plays its first animation.
type Script struct {
	Loop bool
	// AutoStart is false if the actor waits for a system to start it.
	AutoStart bool
	// Delay is the wait before the first run.
	Delay        time.Duration
	Trajectories []Trajectory
}

// Trajectory describes a <trajectory>: a spline through waypoints.
type Trajectory struct {
	// Animation is an index in the actor's Animations, if it has any.
	Animation int
	// Tension runs from 0, a Catmull-Rom spline, to 1, which stops at each waypoint.
	Tension float64
	// Waypoints is not empty, and its times rise from zero.
	Waypoints []Waypoint
}

// Waypoint describes a <waypoint>.
type Waypoint struct {
	Time time.Duration
	Pose spatial.Pose
	// Distance is the way from the first waypoint, over the ground and in straight lines.
	Distance float64
}
