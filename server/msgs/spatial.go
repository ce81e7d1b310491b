package msgs

import "github.com/pergola-sim/pergola/server/spatial"

// NewVector3d returns v as a message.
func NewVector3d(v spatial.Vec3) *Vector3D { return &Vector3D{X: v.X, Y: v.Y, Z: v.Z} }

// Vec3 returns the vector.
func (x *Vector3D) Vec3() spatial.Vec3 { return spatial.V(x.GetX(), x.GetY(), x.GetZ()) }

// NewQuaternion returns q as a message.
func NewQuaternion(q spatial.Quat) *Quaternion { return &Quaternion{W: q.W, X: q.X, Y: q.Y, Z: q.Z} }

// Quat returns the rotation, scaled to unit length. All zeros, which is what a
// sender gets by leaving it out, is no rotation. What is not finite stays so.
func (x *Quaternion) Quat() spatial.Quat {
	q := spatial.Quat{W: x.GetW(), X: x.GetX(), Y: x.GetY(), Z: x.GetZ()}
	switch {
	case q == spatial.Quat{}:
		return spatial.NoRotation()
	case !q.IsFinite():
		return q
	}
	return q.Normalized()
}

// NewPose returns p as a message with no name or id.
func NewPose(p spatial.Pose) *Pose {
	return &Pose{Position: NewVector3d(p.Position), Orientation: NewQuaternion(p.Rotation)}
}

// Spatial returns the position and orientation.
func (x *Pose) Spatial() spatial.Pose {
	return spatial.Pose{Position: x.GetPosition().Vec3(), Rotation: x.GetOrientation().Quat()}
}
