package actors

import (
	"github.com/pergola-sim/pergola/server/internal/blend"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// spline is the curve through a trajectory's waypoints: a cardinal spline of positions,
// and Shoemake's squad of rotations. As in Gazebo, its shape ignores the waypoints' times.
type spline sdf.Trajectory

func (s spline) pose(leg int, t float64) spatial.Pose {
	from := s.Waypoints[leg].Pose
	if t == 0 {
		return from
	}
	to, rest := s.Waypoints[leg+1].Pose, 1-t
	position := blend.Point(from.Position, to.Position, t*t*(3-float64(2*t))).
		AddScaled(s.tangent(leg), t*rest*rest).
		AddScaled(s.tangent(leg+1), -t*t*rest)
	end := blend.Beside(from.Rotation, to.Rotation)
	direct, guided := blend.Arc(from.Rotation, end, t), blend.Arc(from.Rotation.Mul(s.bend(leg)), end.Mul(s.bend(leg+1)), t)
	return spatial.Pose{Position: position, Rotation: blend.Rotation(direct, guided, 2*t*rest).Normalized()}
}

// neighbours returns the poses on either side of a waypoint. At the ends of an open
// curve, one of them is the waypoint's own; a closed curve goes round.
func (s spline) neighbours(i int, closed bool) (before, after spatial.Pose) {
	last := len(s.Waypoints) - 1
	if closed && (i == 0 || i == last) {
		return s.Waypoints[last-1].Pose, s.Waypoints[1].Pose
	}
	return s.Waypoints[max(i-1, 0)].Pose, s.Waypoints[min(i+1, last)].Pose
}

func (s spline) ends() (first, last spatial.Pose) {
	return s.Waypoints[0].Pose, s.Waypoints[len(s.Waypoints)-1].Pose
}

// Ends that are this near, in metres or radians, close the curve.
const closeEnough = 1e-3

func (s spline) tangent(i int) spatial.Vec3 {
	first, last := s.ends()
	before, after := s.neighbours(i, last.Position.Sub(first.Position).Length() <= closeEnough)
	return after.Position.Sub(before.Position).Scale((1 - s.Tension) / 2)
}

// bend returns the turn from a waypoint to the control point that makes the curve smooth there.
func (s spline) bend(i int) spatial.Quat {
	first, last := s.ends()
	before, after := s.neighbours(i, first.Rotation.Inverse().Mul(last.Rotation).Angle() <= closeEnough)
	here := s.Waypoints[i].Pose.Rotation
	towards := func(other spatial.Pose) spatial.Vec3 {
		return blend.ToVector(here.Inverse().Mul(blend.Beside(here, other.Rotation)))
	}
	return spatial.FromRotationVector(towards(before).Add(towards(after)).Scale(-0.25))
}
