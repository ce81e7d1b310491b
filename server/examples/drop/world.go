package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// world is the server, as this program knows it.
type world struct {
	ctx    context.Context
	node   *transport.Node
	inbox  *transport.Inbox
	prefix string

	// ball is the latest pose, and stamp its simulated time.
	ball  *msgs.Pose
	stamp time.Duration
}

func (w *world) see(poses *msgs.Pose_V) {
	for _, pose := range poses.GetPose() {
		if pose.GetName() == ballName {
			w.ball, w.stamp = pose, poses.GetHeader().GetStamp().Duration()
		}
	}
}

func (w *world) ask(service string, request proto.Message) error {
	reply, err := transport.Call[*msgs.Boolean](w.ctx, w.node, w.prefix+service, request)
	if err == nil && !reply.GetData() {
		err = fmt.Errorf("%s refused {%v}", service, request)
	}
	return err
}

// awaitBall waits for a pose from a simulated time. A reply and a message travel
// on different connections, so the reply to a step may overtake its poses.
func (w *world) awaitBall(at time.Duration) error {
	for w.ball == nil || w.stamp < at {
		select {
		case <-w.inbox.Ready():
			w.inbox.Drain()
		case <-w.ctx.Done():
			return w.ctx.Err()
		}
	}
	return nil
}

func (w *world) follow(out io.Writer) error {
	const interval = 100 * time.Millisecond
	if err := w.awaitBall(0); err != nil {
		return err
	}
	start := w.stamp
	for due := start + interval; due <= start+5*interval; due += interval {
		if err := w.ask("/control/blocking", &msgs.WorldControl{RunToSimTime: msgs.NewTime(due)}); err != nil {
			return err
		}
		if err := w.awaitBall(due); err != nil {
			return err
		}
		fmt.Fprintf(out, "%.1f s: %.4f m\n", (w.stamp - start).Seconds(), w.ball.GetPosition().GetZ())
	}
	return nil
}
