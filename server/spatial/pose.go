package spatial

// Pose places a frame in its parent. The zero value has no valid rotation:
// start from [Identity] or [At].
type Pose struct {
	Position Vec3
	Rotation Quat
}

// Identity returns the pose of a frame that coincides with its parent.
func Identity() Pose { return Pose{Rotation: NoRotation()} }

// At returns the unturned pose at (x, y, z).
func At(x, y, z float64) Pose { return Pose{Vec3{x, y, z}, NoRotation()} }

// Mul returns the pose in p's parent of a frame that has pose child in p.
func (p Pose) Mul(child Pose) Pose {
	return Pose{p.Apply(child.Position), p.Rotation.Mul(child.Rotation)}
}

// Apply takes a point from p's frame to its parent's.
func (p Pose) Apply(point Vec3) Vec3 { return p.Position.Add(p.Rotation.Rotate(point)) }

// Inverse returns the pose of p's parent in p.
func (p Pose) Inverse() Pose {
	back := p.Rotation.Inverse()
	return Pose{back.Rotate(p.Position.Neg()), back}
}

// IsFinite reports whether no component is infinite or NaN.
func (p Pose) IsFinite() bool { return p.Position.IsFinite() && p.Rotation.IsFinite() }

// Twist is the velocity of a frame's origin (m/s) and its rate of turn (rad/s),
// or the rates of change of those.
type Twist struct{ Linear, Angular Vec3 }

// IsFinite reports whether no component is infinite or NaN.
func (t Twist) IsFinite() bool { return t.Linear.IsFinite() && t.Angular.IsFinite() }

// Wrench is a force (N) at a frame's origin and a torque (N·m).
type Wrench struct{ Force, Torque Vec3 }

// Add returns the sum of two wrenches that act at the same point.
func (w Wrench) Add(other Wrench) Wrench {
	return Wrench{w.Force.Add(other.Force), w.Torque.Add(other.Torque)}
}

// IsFinite reports whether no component is infinite or NaN.
func (w Wrench) IsFinite() bool { return w.Force.IsFinite() && w.Torque.IsFinite() }
