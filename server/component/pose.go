package component

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// LocalPose returns e's Pose, or the identity if it has none.
func LocalPose(r ecs.Reader, e ecs.Entity) spatial.Pose {
	if pose, ok := Pose.Get(r, e); ok {
		return pose
	}
	return spatial.Identity()
}

// WorldPose returns the pose of e in the world frame.
func WorldPose(r ecs.Reader, e ecs.Entity) spatial.Pose {
	pose := LocalPose(r, e)
	// Only one joint is crossed on the way up, so that a malformed one cannot lead round in a circle.
	for crossed := false; ; {
		parent := r.View().Parent(e)
		if crossed {
			e = parent
		} else {
			e = frameOf(r, e)
			crossed = e != parent
		}
		if e == ecs.None {
			return pose
		}
		if outer, ok := Pose.Get(r, e); ok {
			pose = outer.Mul(pose)
		}
	}
}

// SetWorldPose puts e at a pose in the world frame.
func SetWorldPose(s *ecs.Store, e ecs.Entity, pose spatial.Pose) {
	Pose.Set(s, e, WorldPose(s, frameOf(s, e)).Inverse().Mul(pose))
}

// frameOf returns the entity that e's Pose is relative to.
func frameOf(r ecs.Reader, e ecs.Entity) ecs.Entity {
	if Joint.Has(r, e) {
		if child := Joint.Of(r, e).Child; Link.Has(r, child) {
			return child
		}
	}
	return r.View().Parent(e)
}
