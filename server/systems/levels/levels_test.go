package levels_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
)

func TestAFallingPerformerEntersAndLeaves(t *testing.T) {
	const box = "<geometry><box><size>2 2 2</size></box></geometry>"
	w := bodytest.Start(t, `<plugin filename="dummy" name="gz::sim"><performer name="p"><ref>diver</ref>`+box+`</performer><level name="deep"/></plugin>`,
		bodytest.Model("diver", "0 0 0", bodytest.Link("l", 1)), bodytest.Model("extra", "0 0 0", bodytest.Link("l", 1)),
		bodytest.Model("gate", "0 0 -4", "static=true", bodytest.Plugin("performer-detector", "PerformerDetector", box, "pose=0 0 -2.9 0 0 0",
			"header_data="+bodytest.Elements("key=kind", "value=finish"))))
	events := servertest.Listen[*msgs.Pose](t, w, "/model/gate/performer_detector/status")
	expect := func(want ...string) {
		t.Helper()
		w.Step(2000)
		var got []string
		for _, event := range events() {
			text := fmt.Sprintf("%s at %.2f", event.GetName(), event.GetHeader().GetStamp().Duration().Seconds())
			for _, datum := range event.GetHeader().GetData() {
				text += " " + datum.GetValue()[0]
			}
			got = append(got, text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	// The boxes overlap from a fall of 4.9 m to one of 8.9 m.
	expect("diver at 1.00 gate 1 1 finish", "diver at 1.35 gate 0 0 finish")
	w.Reset()
	w.Request("/world/w/level/set_performer", &msgs.StringMsg{Data: "extra"})
	expect("diver at 1.00 gate 1 1 finish", "extra at 1.00 gate 1 2 finish", "diver at 1.35 gate 0 1 finish", "extra at 1.35 gate 0 0 finish")
	w.Expect()
}
