package triggeredpublisher_test

import (
	"fmt"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

const output = `<output type="gz.msgs.Double" topic="/out">data: 7</output>`

func start(t *testing.T, kind, matches string, params ...string) (*bodytest.World, func() []*msgs.Double) {
	t.Helper()
	w := bodytest.Start(t, bodytest.Model("m", "0 0 0", "static=true"), bodytest.Plugin("triggered-publisher", "TriggeredPublisher",
		append(params, `<input type="`+kind+`" topic="/in">`+matches+`</input>`, output)...))
	return w, servertest.Listen[*msgs.Double](t, w, "/out")
}

func TestMatches(t *testing.T) {
	for _, c := range []struct{ kind, matches, hit, miss string }{
		{"gz.msgs.Boolean", `<match>data: true</match>`, "data: true", "data: false"},
		{"gz_msgs.Int32", `<match field="data">0</match>`, "header: {}", "data: 87"},
		{"ignition.msgs.StringMsg", `<match field="data" logic_type="negative">"stop"</match>`, `data: "go"`, `data: "stop"`},
		{"Double", `<match tol="0.2">data: 0</match>`, "data: -0.15", "data: 0.25"},
		{"Double", `<match field="data">1</match>`, "data: 1.000000001", "data: nan"},
		{"Twist", `<match>linear: {x: 1}</match>`, "linear: {x: 1}", "linear: {x: 1} angular: {}"},
		{"Twist", `<match field="linear">{x: 1}</match>`, "linear: {x: 1} angular: {z: 2}", "linear: {x: 1, y: 1}"},
		{"Twist", `<match field="linear.x" tol="0.5">2</match><match field="angular.z" logic_type="negative">0</match>`, "linear: {x: 2.4} angular: {z: 1}", "linear: {x: 2}"},
		{"Double_V", `<match>data: [1, 2]</match>`, "data: [1, 2]", "data: [2, 1]"},
		{"Double_V", `<match field="data">2</match>`, "data: [1, 2]", "data: [1, 3]"},
		{"Pose", `<match field="header.data">{key: "state" value: "1"}</match>`,
			`header: {data: {key: "id"} data: {key: "state" value: ["2", "1"]}}`, `header: {data: {key: "id" value: "1"} data: {key: "state" value: "0"}}`},
		{"Entity", `<match field="type">LINK</match>`, "type: LINK", "type: MODEL"},
	} {
		w, outputs := start(t, c.kind, c.matches)
		for want, text := range []string{c.miss, c.hit} {
			w.Publish("/in", text)
			w.Step(1)
			w.Near(fmt.Sprintf("the number of answers of %s to %s", c.matches, text), float64(len(outputs())), float64(want), 0)
		}
		w.Expect()
	}
}

func TestDelayIsInSimulatedTimeAndEndsAtAReset(t *testing.T) {
	w, outputs := start(t, "Empty", "", "delay_ms=50",
		`<service name="/world/w/set_pose" reqType="gz.msgs.Pose" repType="gz.msgs.Boolean" timeout="3000" reqMsg="name: 'm', position: {x: 3}"/>`)
	w.Publish("/in", "")
	w.Step(30)
	w.Reset()
	w.Publish("/in", "")
	w.Step(49)
	w.Near("the number of early answers", float64(len(outputs())), 0, 0)
	w.Step(1)
	w.Near("the answer", sensortest.Last(t, outputs()).GetData(), 7, 0)
	w.Step(2)
	w.Near("the model's place", w.Pose("m").Position.X, 3, 0)
	w.Expect()
}

func TestMistakesAreReported(t *testing.T) {
	for _, c := range []struct{ kind, matches, problem string }{
		{"Twist", `<match field="linear.w">1</match>`, `has no field "w"`},
		{"Pose_V", `<match field="pose.name">"a"</match>`, "not a single message"},
		{"Double", `<match field="data">high</match>`, "is not a gz.msgs.Double"},
		{"Double", `<match logic_type="maybe">data: 1</match>`, "write positive or negative"},
		{"Double", `<match/>`, "<match> is empty"},
		{"Sonnet", `<match>data: 1</match>`, `message type "Sonnet" not loaded`},
	} {
		w, _ := start(t, c.kind, c.matches)
		w.Expect(c.problem)
	}
	w, _ := start(t, "Empty", "", `<service name="/nobody" reqType="Empty" repType="Empty" timeout="1000000"/>`)
	w.Publish("/in", "")
	w.Step(3)
	w.Expect("the triggered call failed")
	w, _ = start(t, "Empty", "", `<input type="Empty" topic="/other"/>`)
	w.Expect("<input> is given again")
}
