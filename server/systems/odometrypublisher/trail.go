package odometrypublisher

import (
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// trail is the last few steps of a model. Its velocity comes from poses, so it also holds
// for a model that something other than physics moves.
type trail struct {
	last    spatial.Pose
	strides [vehicle.Smoothing]stride
	count   int
}

type stride struct {
	from, to spatial.Pose
	seconds  float64
}

func (t *trail) add(pose spatial.Pose, seconds float64) {
	t.strides[t.count%len(t.strides)] = stride{t.last, pose, seconds}
	t.last = pose
	t.count++
}

// velocity returns the mean over the strides, each in the axes that the model had at its end.
func (t *trail) velocity(planar bool) (mean spatial.Twist) {
	recent := t.strides[:min(t.count, len(t.strides))]
	for _, s := range recent {
		shift, turn, axes := s.to.Position.Sub(s.from.Position), s.from.Rotation.Inverse().Mul(s.to.Rotation).RotationVector(), s.to.Rotation
		if planar {
			_, _, yaw := axes.RPY()
			shift.Z, turn.X, turn.Y, axes = 0, 0, 0, spatial.RPY(0, 0, yaw)
		}
		weight := 1 / (s.seconds * float64(len(recent)))
		mean.Linear = mean.Linear.AddScaled(axes.Inverse().Rotate(shift), weight)
		mean.Angular = mean.Angular.AddScaled(turn, weight)
	}
	return mean
}
