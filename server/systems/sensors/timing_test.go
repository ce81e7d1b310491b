package sensors_test

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/transport"
)

func wantInts(t *testing.T, what string, got []int, want ...int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestAFrameShowsItsStampAndComesAtAFixedStepHoweverSlowTheEngine(t *testing.T) {
	for _, delay := range []time.Duration{0, 2 * time.Millisecond} {
		r := newRig(t, camera("slow", 30, "")+camera("fast", 50, ""), func(r *rig) {
			r.engine.onRender = func(rendering.Camera) error { time.Sleep(delay); return nil }
		})
		slow, fast := listen[*msgs.Image](r, "/slow/image"), listen[*msgs.Image](r, "/fast/image")
		r.step(105)
		r.finish()
		wantInts(t, "stamps at 30 Hz", slow.stamps(), 1, 34, 67, 100)
		wantInts(t, "arrivals at 30 Hz", slow.steps, 31, 64, 97, 105)
		wantInts(t, "stamps at 50 Hz", fast.stamps(), 1, 20, 40, 60, 80, 100)
		wantInts(t, "arrivals at 50 Hz", fast.steps, 20, 40, 60, 80, 100, 105)
		for i, stamp := range fast.stamps() {
			if shown := fast.messages[i].GetData()[0]; int(shown) != stamp {
				t.Errorf("the frame stamped %d shows step %d", stamp, shown)
			}
		}
		r.wantProblems()
	}
}

func TestTheWorldStepsOnWhileAFrameIsDrawn(t *testing.T) {
	release := make(chan struct{})
	r := newRig(t, camera("eye", 10, ""), func(r *rig) {
		r.engine.onRender = func(rendering.Camera) error { <-release; return nil }
	})
	got := listen[*msgs.Image](r, "/eye/image")
	r.step(30) // This would never return if the step loop waited.
	close(release)
	r.step(1)
	wantInts(t, "stamps", got.stamps(), 1)
}

func TestRatesHoldOverALongRun(t *testing.T) {
	for rate, want := range map[float64]int{30: 301, 7.3: 74, 0.1: 2, 0: 10_000, 1e300: 10_000} {
		r := newRig(t, camera("eye", rate, ""))
		got := listen[*msgs.CameraInfo](r, "/eye/camera_info")
		r.step(10_000)
		r.finish()
		if len(got.messages) != want || r.engine.drawn.Load() != 0 {
			t.Errorf("%g Hz: %d calibrations and %d pictures in 10 s, want %d and none", rate, len(got.messages), r.engine.drawn.Load(), want)
		}
	}
}

func TestThePoseIsThatOfTheStamp(t *testing.T) {
	var seen []int
	r := newRig(t, sensor("eye", "camera", "<topic>eye</topic><update_rate>100</update_rate><pose>1000 0 0 0 0 0</pose>", ""), func(r *rig) {
		r.engine.onRender = func(view rendering.Camera) error { seen = append(seen, int(view.Pose.Position.X)); return nil }
	})
	listen[*msgs.Image](r, "/eye")
	r.step(25)
	r.finish()
	wantInts(t, "the camera's x", seen, 1001, 1010, 1020)
}

func TestACameraIsDrawnOnlyWhileItHasASubscriber(t *testing.T) {
	r := newRig(t, camera("eye", 100, ""))
	r.step(55)
	got := listen[*msgs.Image](r, "/eye/image")
	r.step(25)
	got.Close()
	r.step(50)
	r.finish()
	wantInts(t, "stamps", got.stamps(), 60, 70)
	if drawn := r.engine.drawn.Load(); drawn != 3 {
		t.Errorf("%d pictures were drawn, want those at 60, 70 and 80", drawn)
	}
}

func TestATriggeredCameraTakesOnePictureForEachTrigger(t *testing.T) {
	r := newRig(t, camera("a", 30, "<triggered>true</triggered>")+
		camera("b", 30, "<triggered>true</triggered><trigger_topic>shutter</trigger_topic>"))
	a, b := listen[*msgs.Image](r, "/a/image"), listen[*msgs.Image](r, "/b/image")
	for _, topic := range []string{"/a/image/trigger", "/shutter", "/a/image/trigger"} {
		r.step(5)
		if err := r.Bus().PublishText(topic, "data: true"); err != nil {
			t.Fatal(err)
		}
	}
	r.step(100)
	wantInts(t, "a's stamps", a.stamps(), 6, 16)
	wantInts(t, "b's stamps", b.stamps(), 11)
}

func TestATriggeredPictureOutlivesAResetOfSomethingElse(t *testing.T) {
	for service, request := range map[string]proto.Message{
		"/world/lab/control":             &msgs.WorldControl{Reset_: &msgs.WorldReset{TimeOnly: true}},
		"/world/lab/control/reset_model": &msgs.Entity{Name: "host"},
	} {
		r := newRig(t, camera("a", 30, "<triggered>true</triggered>"),
			replacing(sensorsPlugin, `<model name="host"><static>true</static>`+sensorsPlugin+"</model>"))
		got := listen[*msgs.Image](r, "/a/image")
		r.step(99)
		if err := r.Bus().PublishText("/a/image/trigger", "data: true"); err != nil {
			t.Fatal(err)
		}
		r.step(1)
		transport.CallAsync(r.node, service, request, func(*msgs.Boolean, error) {})
		r.step(30)
		wantInts(t, "the stamps after "+service, got.stamps(), 100)
		r.wantProblems()
	}
}

func TestSetRateLowersTheRateButCannotRaiseIt(t *testing.T) {
	r := newRig(t, camera("eye", 100, ""))
	got := listen[*msgs.Image](r, "/eye/image")
	for _, rate := range []float64{20, 101} {
		r.step(10)
		transport.CallAsync(r.node, "/eye/image/set_rate", &msgs.Double{Data: rate}, func(*msgs.Empty, error) {})
	}
	r.step(120)
	wantInts(t, "stamps", got.stamps(), 1, 10, 50, 100)
	r.wantProblems("at most the <update_rate>, 100 Hz")
}

// runPausedUntil lets the paused server run until the listener has what it waits for.
func (r *rig) runPausedUntil(arrived func() bool) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	for !arrived() {
		if ctx.Err() != nil {
			r.t.Fatal("nothing came while paused")
		}
		brief, stop := context.WithTimeout(ctx, 60*time.Millisecond)
		if err := r.Run(brief, 0); err != nil {
			r.t.Fatal(err)
		}
		stop()
		r.inbox.Drain()
	}
}

func TestPausingDeliversTheLastFrameAndANewcomerGetsOne(t *testing.T) {
	r := newRig(t, sensor("eye", "rgbd_camera", "<topic>eye</topic><update_rate>10</update_rate>", ""))
	image := listen[*msgs.Image](r, "/eye/image")
	r.step(5)
	r.runPausedUntil(func() bool { return len(image.messages) > 0 })
	depth := listen[*msgs.Image](r, "/eye/depth_image")
	r.runPausedUntil(func() bool { return len(depth.messages) > 0 })
	r.step(130)
	wantInts(t, "stamps of the first subscriber", image.stamps(), 1, 100)
	wantInts(t, "stamps of the newcomer", depth.stamps(), 5, 100)
}

const noise = "<noise><stddev>0.1</stddev></noise>"

func TestARunAfterAResetEqualsAFreshOne(t *testing.T) {
	r := newRig(t, camera("eye", 30, noise))
	got := listen[*msgs.Image](r, "/eye/image")
	r.step(110)
	first, arrivals := got.messages, got.steps
	got.messages, got.steps = nil, nil
	r.Reset()
	r.step(110)
	if diff := cmp.Diff(first, got.messages, protocmp.Transform()); diff != "" || len(first) != 3 {
		t.Errorf("%d frames, which differ after the reset:\n%s", len(first), diff)
	}
	wantInts(t, "arrivals", got.steps, arrivals...)
	if opened := r.engine.opened.Load(); opened != 1 {
		t.Errorf("the engine was opened %d times, want once", opened)
	}
}

func TestNoiseFollowsTheSeedTheCameraAndTheStamp(t *testing.T) {
	// pictureAt100 subscribes from a given step on.
	pictureAt100 := func(seed uint64, name string, from int) []byte {
		r := newRig(t, camera(name, 100, noise), func(r *rig) { r.config.Seed = seed })
		r.step(from)
		got := listen[*msgs.Image](r, name+"/image")
		r.step(100 - from)
		r.finish()
		return got.messages[len(got.messages)-1].GetData()
	}
	want := pictureAt100(1, "eye", 0)
	if !bytes.Equal(want, pictureAt100(1, "eye", 95)) {
		t.Error("a frame's noise depends on the frames before it")
	}
	if bytes.Equal(want, pictureAt100(2, "eye", 0)) || bytes.Equal(want, pictureAt100(1, "other", 0)) {
		t.Error("another seed or another camera has the same noise")
	}
}
