package posepublisher

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/rate"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
	"github.com/pergola-sim/pergola/server/transport"
)

type part struct {
	entity ecs.Entity
	frames vehicle.Frames
}

// stream is a topic of poses. Once open it has one of its two publishers.
type stream struct {
	parts    []part
	gate     rate.Gate
	singly   *transport.Publisher[*msgs.Pose]
	together *transport.Publisher[*msgs.Pose_V]
}

func (s *stream) open(setup *system.Setup, topic string, hertz float64, together bool) (err error) {
	s.gate = rate.Hertz(hertz)
	if together {
		s.together, err = actuator.Advertise[*msgs.Pose_V](setup, "", topic)
	} else {
		s.singly, err = actuator.Advertise[*msgs.Pose](setup, "", topic)
	}
	return err
}

func (s *stream) publish(now time.Duration, view ecs.View) {
	switch {
	case !s.gate.Due(now):
	case s.together != nil && s.together.HasSubscribers():
		s.together.Publish(&msgs.Pose_V{Pose: s.poses(now, view)})
	case s.singly != nil && s.singly.HasSubscribers():
		for _, pose := range s.poses(now, view) {
			s.singly.Publish(pose)
		}
	}
}

func (s *stream) poses(now time.Duration, view ecs.View) []*msgs.Pose {
	poses := make([]*msgs.Pose, 0, len(s.parts))
	for _, p := range s.parts {
		if local, exists := component.Pose.Get(view, p.entity); exists {
			pose := msgs.NewPose(local)
			pose.Header, pose.Name = p.frames.Header(now), p.frames.Child
			poses = append(poses, pose)
		}
	}
	return poses
}
