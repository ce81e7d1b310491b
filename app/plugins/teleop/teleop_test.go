package teleop

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// robot holds what has come on a topic, as x, y, z and yaw.
type robot struct {
	*plugintest.Fixture
	heard [][4]float64
}

func newRobot(f *plugintest.Fixture, topic string) *robot {
	r := &robot{Fixture: f}
	_, _ = transport.Subscribe(f.Host().Node(), topic, func(m *msgs.Twist) {
		r.heard = append(r.heard, [4]float64{m.GetLinear().GetX(), m.GetLinear().GetY(), m.GetLinear().GetZ(), m.GetAngular().GetZ()})
	})
	return r
}

func (r *robot) until(what string, x, y, z, yaw float64) {
	r.Until(what, func() bool { return len(r.heard) > 0 && r.heard[len(r.heard)-1] == [4]float64{x, y, z, yaw} })
}

func TestKeysDriveWhileTheyAreDown(t *testing.T) {
	f := plugintest.New(t, "")
	r := newRobot(f, "/cmd_vel")
	instance := f.Load(Register, "<max_forward_velocity>2</max_forward_velocity>")
	f.UntilShown("The world is paused")
	if len(r.heard) > 0 {
		t.Errorf("an idle panel sent %v", r.heard)
	}
	for _, key := range []fyne.KeyName{fyne.KeyW, fyne.KeyD, fyne.KeyQ, fyne.KeyDown} {
		f.Hub.PressKey(key)
	}
	r.until("all four", 2, 1, -1, -0.5)
	f.Until("repeats", func() bool { return len(r.heard) > 5 })
	f.Hub.PressKey(fyne.KeyS)
	r.until("opposite keys to cancel", 0, 1, -1, -0.5)
	f.Hub.ReleaseKey(fyne.KeyW)
	f.Hub.ReleaseKey(fyne.KeyQ)
	r.until("what is still down", -2, 0, -1, -0.5)
	instance.Close()
	r.until("a stop as it closes", 0, 0, 0, 0)
}

func TestButtonsAreHeldAndSlidersStay(t *testing.T) {
	f := plugintest.New(t, "")
	r := newRobot(f, "/cmd_vel")
	content := f.Load(Register, "<keyboard>false</keyboard>").Content
	f.Hub.PressKey(fyne.KeyUp)
	ahead := uitest.Find[*keycap](content)[1]
	for _, release := range []func(){func() { ahead.MouseUp(nil) }, ahead.DragEnd, ahead.MouseOut} {
		ahead.MouseDown(&desktop.MouseEvent{Button: desktop.MouseButtonPrimary})
		r.until("the button", 1, 0, 0, 0)
		release()
		r.until("its release", 0, 0, 0, 0)
	}
	uitest.Find[*form.Slider](content)[yaw].Tapped(&fyne.PointEvent{})
	r.until("a turn to the left", 0, 0, 0, 0.5)
	f.Tap("Stop")
	r.until("the stop", 0, 0, 0, 0)
}

func TestItFindsARobotAndStopsItBeforeTakingAnother(t *testing.T) {
	f := plugintest.New(t, "")
	first, second := newRobot(f, "/model/a/cmd_vel"), newRobot(f, "/model/b/cmd_vel")
	topic := uitest.Find[*widget.SelectEntry](f.Load(Register, "").Content)[0]
	f.Hub.PressKey(fyne.KeyW)
	first.until("the first robot", 1, 0, 0, 0)
	topic.SetText("/model/b/cmd_vel")
	f.Hub.PressKey(fyne.KeyS)
	first.until("its stop", 0, 0, 0, 0)
	second.until("the second", -1, 0, 0, 0)
	topic.SetText("/nobody")
	f.UntilShown("Nothing listens")
	topic.SetText("//")
	f.UntilShown("cannot be the name")
}

func TestBadParametersAreRefused(t *testing.T) {
	f := plugintest.New(t, "")
	for parameters, want := range map[string]string{
		"<topic>//</topic>":                       "cannot be the name of a topic",
		"<max_yaw_velocity>-1</max_yaw_velocity>": "must be from 0 to",
	} {
		if f.Load(Register, parameters) != nil {
			t.Errorf("%s was accepted", parameters)
		}
		f.UntilReported(want)
	}
}

func TestATopicCanBeTypedLetterByLetter(t *testing.T) {
	f := plugintest.New(t, "")
	topic := uitest.Find[*widget.SelectEntry](f.Load(Register, "").Content)[0]
	topic.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	if test.Type(topic, "_left"); topic.Text != "/cmd_vel_left" {
		t.Fatalf("the field holds %q", topic.Text)
	}
	r := newRobot(f, "/cmd_vel_left")
	f.Hub.PressKey(fyne.KeyW)
	r.until("the robot on that topic", 1, 0, 0, 0)
}
