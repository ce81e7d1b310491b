package jointpositioncontroller

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func crane() string {
	joint := func(name, kind, axis string) string {
		return fmt.Sprintf(`<link name="%s_link"/><joint name="%[1]s" type="%s"><parent>world</parent><child>%[1]s_link</child>`+
			`<axis><xyz>0 0 1</xyz>%[3]s</axis></joint>`, name, kind, axis)
	}
	servo := func(parameters string) string {
		return `<plugin filename="gz-sim-joint-position-controller-system" name="gz::sim::systems::JointPositionController">` +
			parameters + "<use_velocity_commands>true</use_velocity_commands></plugin>"
	}
	return `<model name="crane">` + joint("slew", "revolute", "") + joint("twin", "revolute", "") +
		joint("hoist", "prismatic", "<limit><lower>-0.2</lower><upper>0.5</upper></limit>") + joint("idle", "revolute", "") +
		joint("shadow", "revolute", `<mimic joint="idle"><multiplier>1</multiplier><offset>0</offset><reference>0</reference></mimic>`) +
		servo("<joint_name>slew</joint_name><joint_name>twin</joint_name>") + servo("<joint_name>hoist</joint_name><topic>winch</topic>") + "</model>"
}

func TestSlidersMoveTheJoints(t *testing.T) {
	f := plugintest.New(t, crane())
	content, host := f.Load(Register, "<model_name>crane</model_name>").Content, f.Host()
	f.UntilShown("No JointPositionController system on 1 of 3")
	if words := uitest.Words(content); strings.Contains(words, "twin") || strings.Contains(words, "shadow") {
		t.Errorf("a joint that follows another has a row: %s", words)
	}
	control := func(request *msgs.WorldControl) {
		transport.CallAsync(host.Node(), plugin.WorldTopic(host, "control"), request, func(*msgs.Boolean, error) {})
	}
	slew, hoist := f.Entity("crane::slew"), f.Entity("crane::hoist")
	untilAt := func(angle, height float64) {
		t.Helper()
		f.Until(fmt.Sprint("the joints at ", angle, height), func() bool {
			return math.Hypot(component.JointState.Of(host.Entities(), slew).Position[0]-angle,
				component.JointState.Of(host.Entities(), hoist).Position[0]-height) < 1e-3
		})
	}
	sliders := uitest.Find[*form.Slider](content)
	slide := func() {
		sliders[0].Tapped(&fyne.PointEvent{})
		sliders[1].Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(5000, 0)}})
	}
	slide()
	control(&msgs.WorldControl{})
	untilAt(-math.Pi, 0.5)
	f.Tap("Send every joint to zero")
	untilAt(0, 0)
	slide()
	untilAt(-math.Pi, 0.5)
	control(&msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}})
	f.Until("the knobs to return", func() bool { return sliders[0].Value() == 0 && sliders[1].Value() == 0 })
}

func TestItFollowsTheSelectionUntilItIsLocked(t *testing.T) {
	f := plugintest.New(t, crane()+plugintest.Crate("box", 3))
	content, host := f.Load(Register, "").Content, f.Host()
	f.UntilShown("Select a model")
	host.Select(f.Entity("box"))
	f.UntilShown("no joints")
	host.Select(f.Entity("crane::hoist_link"))
	f.UntilShown("slew")
	f.Tap("Keep this model")
	if host.Select(f.Entity("box")); !strings.Contains(uitest.Words(content), "slew") {
		t.Error("the lock did not hold")
	}
	host.Apply("Delete", plugin.Remove(f.Entity("crane")))
	f.UntilShown("no model of that name")
	host.Undo()
	f.UntilShown("slew")
}

func TestASavedLayoutHasTheModelOnlyWhileItIsLocked(t *testing.T) {
	const locked = "<model_name>crane</model_name>"
	f := plugintest.New(t, crane())
	instance := f.Load(Register, locked)
	if saved := f.Parameters(instance, ""); saved.Child("model_name").Text() != "crane" {
		t.Errorf("locked, it is saved as %v", saved)
	}
	f.Tap("Keep this model")
	if saved := f.Parameters(instance, locked); saved.Child("model_name") != nil {
		t.Errorf("unlocked, it is saved as %v", saved)
	}
}
