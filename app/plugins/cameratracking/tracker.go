package cameratracking

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/flight"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// target is an entity that the camera goes with, or looks at.
type target struct {
	name string
	// offset is in the entity's frame for following, and in the world's for looking.
	offset spatial.Vec3
	// gain is the share of the way that the camera goes in a sixtieth of a second.
	gain float64
}

// orders are what the camera is to do.
type orders struct {
	mode          msgs.CameraTrack_TrackMode
	follow, track target
}

func (o orders) active() bool  { return o.mode != msgs.CameraTrack_NONE }
func (o orders) follows() bool { return o.active() && o.mode != msgs.CameraTrack_TRACK }
func (o orders) tracks() bool {
	return o.mode == msgs.CameraTrack_TRACK || o.mode == msgs.CameraTrack_FOLLOW_LOOK_AT
}

type tracker struct {
	orders
	host   plugin.Host
	pilot  *flight.Pilot
	status status

	// patient waits for a target that is not in the world yet.
	patient bool
	// pulse runs only while the camera has somewhere to go.
	pulse    pulse.Pulse
	lastBeat time.Time
	// placed is where the camera was last known to be. The user's moves from there add up in nudge.
	placed, nudge spatial.Vec3
}

func (t *tracker) find(name string) (ecs.Entity, error) {
	if e := component.FindAnywhere(t.host.Entities(), component.Name, name); e != ecs.None {
		return e, nil
	}
	return ecs.None, fmt.Errorf("there is no entity named %q", name)
}

// order changes what a request names, or else nothing.
func (t *tracker) order(request *msgs.CameraTrack) error {
	next := t.orders
	if _, known := msgs.CameraTrack_TrackMode_name[int32(request.GetTrackMode())]; !known {
		return fmt.Errorf("there is no track mode %d", request.GetTrackMode())
	}
	if request.GetTrackMode() != msgs.CameraTrack_USE_LAST {
		next.mode = request.GetTrackMode()
	}
	err := errors.Join(
		t.amend(&next.follow, next.follows(), request.GetFollowTarget(), request.GetFollowOffset(), request.GetFollowPgain()),
		t.amend(&next.track, next.tracks(), request.GetTrackTarget(), request.GetTrackOffset(), request.GetTrackPgain()))
	if err == nil {
		t.patient = false
		t.obey(next)
	}
	return err
}

func (t *tracker) amend(old *target, needed bool, entity *msgs.Entity, offset *msgs.Vector3D, gain float64) (err error) {
	if !(offset.Vec3().Length() < farthest) || math.IsNaN(gain) {
		return errors.New("an offset or a gain is not a number, or is too large")
	}
	old.name = cmp.Or(entity.GetName(), component.ScopedName(t.host.Entities(), ecs.Entity(entity.GetId())), old.name)
	if offset != nil {
		old.offset = offset.Vec3()
	}
	if gain > 0 {
		old.gain = min(gain, 1)
	}
	if needed {
		_, err = t.find(old.name)
	}
	return err
}

func (t *tracker) obey(next orders) {
	t.orders, t.nudge = next, spatial.Vec3{}
	t.status.tell(next)
	switch {
	case next.follows():
		t.host.Hint("Following " + next.follow.name + ". Esc stops.")
	case next.active():
		t.host.Hint("Watching " + next.track.name + ". Esc stops.")
	default:
		t.host.Hint("")
		t.pulse.Stop()
		return
	}
	t.pilot.Stop()
	t.resume()
}

func (t *tracker) stop() {
	if next := t.orders; next.active() {
		next.mode, next.follow.name, next.track.name = msgs.CameraTrack_NONE, "", ""
		t.obey(next)
	}
}

func (t *tracker) resume() {
	if t.active() && !t.pulse.Running() {
		t.lastBeat = time.Now()
		t.pulse.Start(t.host, pulse.Frame, t.beat)
	}
}

// cameraMoved keeps what the user does to the camera, so that the wheel still zooms while it follows.
func (t *tracker) cameraMoved() {
	scene := t.host.Scene()
	if scene == nil || scene.Camera().Pose.Position == t.placed {
		return
	}
	position := scene.Camera().Pose.Position
	if t.follows() {
		if e, err := t.find(t.follow.name); err == nil && !t.patient {
			t.nudge = t.nudge.Add(component.WorldPose(t.host.Entities(), e).Rotation.Inverse().Rotate(position.Sub(t.placed)))
		}
	}
	t.placed = position
	t.resume()
}

func (t *tracker) beat() {
	scene := t.host.Scene()
	if scene == nil {
		t.pulse.Stop()
		return
	}
	camera, now := scene.Camera(), time.Now()
	pose, arrived, err := t.advance(camera.Pose, now.Sub(t.lastBeat))
	t.lastBeat = now
	if err != nil || arrived {
		t.pulse.Stop()
	}
	if err != nil {
		if !t.patient {
			t.host.Notify("The camera has stopped", "Its target has left the world.")
			t.stop()
		}
		return
	}
	t.patient, t.placed = false, pose.Position
	if pose != camera.Pose {
		camera.Pose = pose
		scene.SetCamera(camera)
	}
}

// advance returns where the camera is after some time, and whether it has come to rest.
func (t *tracker) advance(camera spatial.Pose, passed time.Duration) (next spatial.Pose, arrived bool, err error) {
	const closeEnough = 1e-3 // metres and radians
	share := func(gain float64) float64 { return 1 - math.Pow(1-gain, float64(passed)/float64(pulse.Frame)) }
	followed, tracked, err := t.targetPoses()
	if err != nil {
		return camera, false, err
	}
	goal, moved := camera, share(t.follow.gain)
	if t.follows() {
		goal.Position = followed.Apply(t.follow.offset.Add(t.nudge))
	}
	if t.mode == msgs.CameraTrack_FOLLOW_FREE_LOOK {
		moved = 1
	}
	if goal.Position.Sub(camera.Position).Length() < closeEnough {
		moved, arrived = 1, true
	}
	next = camera
	next.Position = flight.Blend(camera, goal, moved, 0).Position
	sight, turned := tracked.Position.Add(t.track.offset).Sub(next.Position), share(t.track.gain)
	if t.mode == msgs.CameraTrack_FOLLOW {
		// However far the camera lags, what it follows stays in the picture.
		sight, turned = followed.Position.Sub(next.Position), share(max(t.follow.gain, t.track.gain, 0.1))
	}
	if t.mode != msgs.CameraTrack_FOLLOW_FREE_LOOK && sight.Length() > 0 {
		goal.Rotation = flight.Looking(sight, sight, 0).Rotation
		if next.Rotation = goal.Rotation; camera.Rotation.Inverse().Mul(goal.Rotation).Angle() > closeEnough {
			next.Rotation, arrived = flight.Blend(camera, goal, 0, turned).Rotation, false
		}
	}
	if !next.IsFinite() {
		return camera, true, nil
	}
	if arrived {
		next.Position = goal.Position
	}
	return next, arrived, nil
}

func (t *tracker) targetPoses() (followed, tracked spatial.Pose, err error) {
	poseOf := func(needed bool, name string) spatial.Pose {
		if !needed {
			return spatial.Identity()
		}
		e, missing := t.find(name)
		err = cmp.Or(err, missing)
		return component.WorldPose(t.host.Entities(), e)
	}
	followed, tracked = poseOf(t.follows(), t.follow.name), poseOf(t.tracks(), t.track.name)
	return followed, tracked, err
}
