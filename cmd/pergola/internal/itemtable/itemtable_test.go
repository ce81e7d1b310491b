package itemtable

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/spatial"
)

func param(name string, value *classic.Any) *classic.Param {
	return &classic.Param{Name: &name, Value: value}
}

var (
	label = param("label", introspect.Encode(`a,"b"`))
	pose  = param("pose", introspect.Encode(spatial.At(1, 0.5, math.NaN())))
	clock = param("time", introspect.Encode(4_000_000_000*time.Second+time.Nanosecond))
)

func TestJSON(t *testing.T) {
	var out strings.Builder
	err := WriteJSON(&out, &classic.Param_V{Param: []*classic.Param{label, pose, clock, param("zero", introspect.Encode(time.Duration(0)))}})
	want := `{"label": "a,\"b\"", "pose.position.x": 1, "pose.position.y": 0.5, "pose.position.z": null, "pose.orientation.x": 0, ` +
		`"pose.orientation.y": 0, "pose.orientation.z": 0, "pose.orientation.w": 1, "time": 4000000000.000000001, "zero": 0}` + "\n"
	if out.String() != want || err != nil || !json.Valid([]byte(want)) {
		t.Errorf("got %s, %v", &out, err)
	}
}

func TestCSVKeepsItsColumnsAsItemsComeAndGo(t *testing.T) {
	var out strings.Builder
	table := NewCSV(&out, []string{"time", "label"})
	for i, params := range [][]*classic.Param{{clock}, {label, clock}, {label}} {
		if written, err := table.Write(&classic.Param_V{Param: params}); written != (i > 0) || err != nil {
			t.Errorf("message %d: written = %v, %v", i, written, err)
		}
	}
	if want := "time,label\n4000000000.000000001,\"a,\"\"b\"\"\"\n,\"a,\"\"b\"\"\"\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	var out strings.Builder
	values := &classic.Param_V{Param: []*classic.Param{param("@name", introspect.Encode("=cmd()")), param("speed", introspect.Encode(-1.5))}}
	_, err := NewCSV(&out, []string{"@name", "speed"}).Write(values)
	if want := "'@name,speed\n'=cmd(),-1.5\n"; out.String() != want || err != nil {
		t.Errorf("got\n%s%v\nwant\n%s", &out, err, want)
	}
}
