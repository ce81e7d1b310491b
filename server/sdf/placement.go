package sdf

import (
	"fmt"
	"math"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
)

// placementFrame returns the reference to the frame that a model's <pose> places.
// It is empty if that is the model's own.
func placementFrame(model *frame) reference {
	if model.include != nil && model.include.Has("placement_frame") {
		return childReference(model.include, "placement_frame")
	}
	return attrReference(model.r, "placement_frame")
}

// placed returns where a model is when its placement frame has the given pose.
func (l *loading) placed(model *frame, pose spatial.Pose) spatial.Pose {
	if f := l.follow(model, placementFrame(model)); f != nil {
		return pose.Mul(l.poseIn(f, model).Inverse())
	}
	return pose
}

// placedAgain returns where Gazebo Sim 9 runs a model of the world. Its physics takes
// the resolved pose for a written one, and so applies the placement frame a second
// time. Worlds have been laid out by what it shows. Poses that are relative to the
// model are not affected.
func (l *loading) placedAgain(model *frame, specified spatial.Pose) spatial.Pose {
	const rounding = 1e-12
	ref, offset := placementFrame(model), l.placed(model, spatial.Identity())
	if offset.Position.Length() < rounding && offset.Rotation.Angle() < rounding {
		return specified
	}
	ref.r.Report(ref.place.Warningf("the offset of the placement frame %q is applied twice, as Gazebo Sim 9 does to a model "+
		"directly in a world, and not once, as the specification says", ref.name).
		Advise("for the specified place, remove the placement frame and write <pose>%s</pose>", formatPose(specified)))
	return specified.Mul(offset)
}

func formatPose(pose spatial.Pose) string {
	const perUnit = 1e9
	roll, pitch, yaw := pose.Rotation.RPY()
	var words []string
	for _, value := range []float64{pose.Position.X, pose.Position.Y, pose.Position.Z, roll, pitch, yaw} {
		words = append(words, fmt.Sprint(math.Round(value*perUnit)/perUnit+0)) // adding zero turns -0 into 0
	}
	return strings.Join(words, " ")
}
