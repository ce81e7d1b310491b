package cameratracking

import (
	"context"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

const statusInterval = time.Second / 50

// status publishes the camera's pose and orders, without waking the UI thread.
type status struct {
	pose   atomic.Pointer[spatial.Pose]
	orders atomic.Pointer[orders]
}

func (s *status) tell(now orders) { s.orders.Store(&now) }

func (s *status) start(host plugin.Host) error {
	look := func() {
		if scene := host.Scene(); scene != nil {
			pose := scene.Camera().Pose
			s.pose.Store(&pose)
		}
	}
	look()
	plugin.On(host, func(plugin.CameraMoved) { look() })
	plugin.On(host, func(plugin.SceneChanged) { look() })
	if err := repeat(host, "/gui/camera/pose", &s.pose, msgs.NewPose); err != nil {
		return err
	}
	return repeat(host, "/gui/currently_tracked", &s.orders, orders.message)
}

// repeat publishes the latest value again and again, while anyone listens.
func repeat[T any, M proto.Message](host plugin.Host, topic string, latest *atomic.Pointer[T], message func(T) M) error {
	publisher, err := transport.Advertise[M](host.Node(), topic)
	if err != nil {
		return err
	}
	host.Go(func(ctx context.Context) {
		for ctx.Err() == nil && publisher.WaitForSubscribers(ctx) == nil {
			if value := latest.Load(); value != nil {
				publisher.Publish(message(*value))
			}
			select {
			case <-ctx.Done():
			case <-time.After(statusInterval):
			}
		}
	})
	return nil
}

func (o orders) message() *msgs.CameraTrack {
	m := &msgs.CameraTrack{TrackMode: o.mode}
	if o.follows() {
		m.FollowTarget, m.FollowOffset, m.FollowPgain = &msgs.Entity{Name: o.follow.name}, msgs.NewVector3d(o.follow.offset), o.follow.gain
	}
	if o.tracks() {
		m.TrackTarget, m.TrackOffset, m.TrackPgain = &msgs.Entity{Name: o.track.name}, msgs.NewVector3d(o.track.offset), o.track.gain
	}
	return m
}
