package interoptest

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// 300 frames are 276 MB: four times what may wait for the frozen subscriber.
func TestACameraLosesNoFrameBesideAFrozenSubscriber(t *testing.T) {
	t.Parallel()
	const frames, period, step = 300, time.Second / 30, time.Millisecond
	tools := pergolaOn(thisMachine(t))
	lab, err := os.ReadFile("testdata/lab.sdf")
	tools.must(err)
	world := filepath.Join(t.TempDir(), "camera.sdf")
	larger := strings.NewReplacer("<width>32<", "<width>640<", "<height>24<", "<height>480<", "<update_rate>25<", "<update_rate>30<")
	tools.must(os.WriteFile(world, []byte(larger.Replace(string(lab))), 0o600))
	server := tools.serve(world)
	tools.command("control", "WorldControl", "pause: false")

	frozen := tools.start("pergola", "topic", "-f", "-t", "/eye/image")
	tools.eventually(frozen.stdout.holds("average rate"))
	tools.must(frozen.Process.Signal(syscall.SIGSTOP))

	bus := transport.NewBus()
	bus.JoinNetwork(tools.getenv)
	defer bus.Close()
	inbox := transport.NewInbox()
	var stamps []time.Duration
	var arrivals []time.Time
	_, err = transport.Subscribe(bus.NewNodeWithInbox(inbox), "/eye/image", func(image *msgs.Image) {
		if len(image.GetData()) != 640*480*3 {
			t.Errorf("a frame has %d bytes", len(image.GetData()))
		}
		stamps, arrivals = append(stamps, image.GetHeader().GetStamp().Duration()), append(arrivals, time.Now())
	})
	tools.must(err)
	for len(stamps) < frames {
		select {
		case <-inbox.Ready():
			inbox.Drain()
		case <-time.After(patience):
			t.Fatalf("the frames stopped after %d", len(stamps))
		}
	}
	for i := 1; i < frames; i++ {
		if gap := stamps[i] - stamps[i-1]; (gap - period).Abs() > step {
			t.Errorf("frame %d came %v after the one before", i, gap)
		}
	}
	t.Logf("%d frames at %.1f Hz of real time", frames, (frames-1)/arrivals[frames-1].Sub(arrivals[0]).Seconds())
	tools.eventually(server.stderr.holds("a subscriber to /eye/image in another process cannot keep up"))

	// Nor does the frozen subscriber keep the server from ending.
	tools.must(server.Process.Signal(os.Interrupt))
	_, err = server.wait(patience)
	tools.must(err)
}
