package mesh

import (
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

// retarget makes the skin's bones point as those of a motion capture do, and keeps
// their lengths. In a capture at rest, every joint has the axes of the file. As in
// Gazebo, those are taken to be the axes of the skin's root bone.
func (c *Clip) retarget(capture *Skeleton, animation Animation, scale float64) {
	partners := pairJoints(c.skeleton, capture)
	rests := c.skeleton.restPlaces()
	axes := rests[c.skeleton.Root].key(0).Rotation
	alignments := c.alignBones(capture, partners, rests, axes)

	// captured and posed hold the rotation of each joint in its whole skeleton, in one frame.
	captured, posed := make([]spatial.Quat, len(capture.Joints)), make([]spatial.Quat, len(partners))
	for frame, root := range animation.Tracks[0].Keys {
		for i, joint := range capture.Joints {
			captured[i] = rotationOf(captured, joint.Parent).Mul(animation.Tracks[i].Keys[frame].Rotation)
		}
		for i, joint := range c.skeleton.Joints {
			key, above := joint.Rest.key(root.Time), rotationOf(posed, joint.Parent)
			if partners[i] == absent {
				posed[i] = above.Mul(key.Rotation)
				continue
			}
			posed[i] = axes.Mul(captured[partners[i]]).Mul(axes.Inverse()).Mul(alignments[i]).Mul(rests[i].key(0).Rotation)
			key.Rotation = above.Inverse().Mul(posed[i]).Normalized()
			if i == c.skeleton.Root {
				key.Position = joint.Rest.Mul(rests[i].inverse()).Apply(axes.Rotate(root.Position.Scale(scale)))
			}
			c.keys[i] = append(c.keys[i], key)
		}
	}
}

func rotationOf(rotations []spatial.Quat, joint int) spatial.Quat {
	if joint == absent {
		return spatial.NoRotation()
	}
	return rotations[joint]
}

// alignBones returns, for each joint, the turn that takes the skin at rest to the capture
// at rest: one may have its arms down and the other out. A joint with no single bone to
// go by turns with its parent.
func (c *Clip) alignBones(capture *Skeleton, partners []int, rests []Transform, axes spatial.Quat) []spatial.Quat {
	alignments := make([]spatial.Quat, len(partners))
	for i, joint := range c.skeleton.Joints {
		alignments[i] = rotationOf(alignments, joint.Parent)
		children := c.skeleton.children(i)
		if len(children) != 1 || partners[i] == absent || partners[children[0]] == absent {
			continue
		}
		own, hasOwn := direction(alignments[i].Rotate(rests[children[0]].Offset.Sub(rests[i].Offset)))
		wanted, hasWanted := direction(axes.Rotate(capture.Joints[partners[children[0]]].Rest.Offset))
		if hasOwn && hasWanted {
			alignments[i] = spatial.Between(own, wanted).Mul(alignments[i])
		}
	}
	return alignments
}

// pairJoints returns the capture's joint for each of the skin's, or absent.
func pairJoints(skin, capture *Skeleton) []int {
	partners := slices.Repeat([]int{absent}, len(skin.Joints))
	var pair func(own, other int) bool
	pair = func(own, other int) bool {
		partners[own] = other
		return slices.EqualFunc(skin.children(own), capture.children(other), pair)
	}
	if !pair(skin.Root, capture.Root) {
		for i, joint := range skin.Joints {
			partners[i] = capture.find(joint.Name)
		}
	}
	return partners
}

// children leaves out the nameless joints that only hold a second skin's bind pose.
func (s *Skeleton) children(parent int) (children []int) {
	for i, joint := range s.Joints {
		if joint.Parent == parent && joint.Name != "" {
			children = append(children, i)
		}
	}
	return children
}

// restPlaces returns where each joint is in the mesh when none is animated.
func (s *Skeleton) restPlaces() []Transform {
	places := make([]Transform, len(s.Joints))
	for i, joint := range s.Joints {
		if places[i] = joint.Rest; joint.Parent != absent {
			places[i] = places[joint.Parent].Mul(joint.Rest)
		}
	}
	return places
}
