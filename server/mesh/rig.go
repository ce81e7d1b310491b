package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

var errTooManyJoints = fmt.Errorf("the skeleton has more than the limit of %d joints", maxJoints)

// rig makes a skeleton of the nodes of a scene that are bones, or lead to one.
type rig struct {
	skeleton Skeleton
	// jointOf has an index in the skeleton, or absent, for each node.
	jointOf []int
	// bound holds the joints to which a skin has given an inverse bind.
	bound map[int]bool
}

func (s *scene) newRig() *rig {
	wanted := make([]bool, len(s.nodes))
	for i, n := range slices.Backward(s.nodes) {
		if wanted[i] = wanted[i] || n.isBone; wanted[i] && n.parent != absent {
			wanted[n.parent] = true
		}
	}
	r := &rig{skeleton: Skeleton{Root: absent}, jointOf: slices.Repeat([]int{absent}, len(s.nodes)), bound: map[int]bool{}}
	for i, n := range s.nodes {
		if !wanted[i] {
			continue
		}
		joint := Joint{Name: n.name, Parent: absent, Rest: n.local, InverseBind: Identity()}
		if n.parent != absent {
			joint.Parent = r.jointOf[n.parent]
		}
		if inverse := n.world.inverse(); inverse.isFinite() {
			joint.InverseBind = inverse
		}
		r.jointOf[i] = len(r.skeleton.Joints)
		if n.isBone && r.skeleton.Root == absent {
			r.skeleton.Root = r.jointOf[i]
		}
		r.skeleton.Joints = append(r.skeleton.Joints, joint)
	}
	return r
}

// bind returns the joint for each bone of an instance's skin. If an earlier skin has
// bound a bone otherwise, this one gets a joint of its own that rides on the bone.
func (r *rig) bind(i instance) []int {
	if i.skin == nil || len(r.skeleton.Joints) > maxJoints {
		return nil
	}
	joints := make([]int, len(i.skin.bones))
	for k, bone := range i.skin.bones {
		joint, inverseBind := r.jointOf[bone], i.skin.inverseBinds[k].Mul(i.placement.inverse())
		if r.bound[joint] && !nearlyEqual(r.skeleton.Joints[joint].InverseBind, inverseBind) {
			r.skeleton.Joints = append(r.skeleton.Joints, Joint{Parent: joint, Rest: Identity()})
			joint = len(r.skeleton.Joints) - 1
		}
		joints[k], r.bound[joint], r.skeleton.Joints[joint].InverseBind = joint, true, inverseBind
	}
	return joints
}

func nearlyEqual(a, b Transform) bool {
	const rounding = 1e-5 // files have some six digits
	difference := a.Linear.X.Sub(b.Linear.X).Length() + a.Linear.Y.Sub(b.Linear.Y).Length() +
		a.Linear.Z.Sub(b.Linear.Z).Length() + a.Offset.Sub(b.Offset).Length()
	return difference <= rounding*(a.Linear.X.Length()+a.Offset.Length())
}

// finish returns the skeleton and the animations of its joints, in metres.
func (r *rig) finish(animations []Animation, metres float64) (*Skeleton, []Animation, error) {
	switch count := len(r.skeleton.Joints); {
	case count == 0:
		return nil, nil, nil
	case count > maxJoints:
		return nil, nil, errTooManyJoints
	}
	for i := range r.skeleton.Joints {
		joint := &r.skeleton.Joints[i]
		joint.Rest.Offset, joint.InverseBind.Offset = joint.Rest.Offset.Scale(metres), joint.InverseBind.Offset.Scale(metres)
		if !joint.Rest.isFinite() || !joint.InverseBind.isFinite() {
			return nil, nil, fmt.Errorf("the bind pose of the joint %q is not finite", joint.Name)
		}
	}
	var kept []Animation
	for _, animation := range animations {
		var tracks []Track
		for _, track := range animation.Tracks {
			if track.Joint = r.jointOf[track.Joint]; track.Joint == absent || len(track.Keys) == 0 {
				continue
			}
			if err := track.settle(metres); err != nil {
				return nil, nil, fmt.Errorf("the joint %q: %w", r.skeleton.Joints[track.Joint].Name, err)
			}
			tracks = append(tracks, track)
		}
		if len(tracks) > 0 {
			kept = append(kept, Animation{Name: animation.Name, Tracks: tracks})
		}
	}
	return &r.skeleton, kept, nil
}

// settle puts a track's keys in order and into metres.
func (t Track) settle(metres float64) error {
	for i := range t.Keys {
		key := &t.Keys[i]
		key.Position = key.Position.Scale(metres)
		if !isFinite(key.Time) || !key.transform().isFinite() {
			return errors.New("a key of its animation is not finite")
		}
	}
	slices.SortStableFunc(t.Keys, func(a, b Key) int { return cmp.Compare(a.Time, b.Time) })
	return nil
}
