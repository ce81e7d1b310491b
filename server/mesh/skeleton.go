package mesh

import "github.com/pergola-sim/pergola/server/spatial"

// maxJoints is the most joints that a skeleton has.
const maxJoints = 1024

// Skeleton is a tree of joints that bends a mesh.
type Skeleton struct {
	// Joints has each parent before its children.
	Joints []Joint
	// Root is the first bone, such as the hips. Any joints before it only place it.
	Root int
}

// Joint is a bone of a skeleton.
type Joint struct {
	Name string
	// Parent is an index in Joints, or -1 for a root.
	Parent int
	// Rest places the joint in its parent when no animation moves it.
	Rest Transform
	// InverseBind takes the mesh's vertices into the joint's frame.
	InverseBind Transform
}

// Weights ties a vertex to joints. The shares add up to one.
type Weights struct {
	Joints [4]uint16
	Shares [4]float32
}

// Animation moves the joints of its mesh's skeleton.
type Animation struct {
	Name   string
	Tracks []Track
}

// Track moves one joint. It has at least one key, and its keys are in order of time.
type Track struct {
	Joint int
	Keys  []Key
}

// Key places a joint in its parent at a time, in seconds.
type Key struct {
	Time     float64
	Position spatial.Vec3
	Rotation spatial.Quat
	Scale    spatial.Vec3
}
