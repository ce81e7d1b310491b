package cli

import (
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/msgs/msgtext"
)

func TestJSONTellsOnceOfFieldsThatItCannotName(t *testing.T) {
	t.Setenv("PATH", "") // An installed Gazebo would add its types.
	var out, stderr strings.Builder
	c := &client{out: &out, stderr: &stderr}
	c.types = func() *msgtext.Catalog { return msgtext.Load(func(string) string { return "" }, c.report) }
	show, twist := c.messagePrinter(true), &msgs.Twist{Linear: &msgs.Vector3D{X: 1}}
	for _, warnings := range []int{0, 1, 1} {
		if err := show(twist); err != nil || strings.Count(stderr.String(), "fields that are not known here") != warnings {
			t.Errorf("got %v and %q, want %d warnings", err, &stderr, warnings)
		}
		twist.GetLinear().ProtoReflect().SetUnknown([]byte{9 << 3, 42})
	}
	if want := strings.Repeat(`{"linear":{"x":1}}`+"\n", 3); out.String() != want {
		t.Errorf("printed %q, want %q", &out, want)
	}
}
