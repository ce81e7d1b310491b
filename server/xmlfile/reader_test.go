package xmlfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func ExampleReader() {
	document, _ := xmlfile.Parse([]byte(`<plugin>
		<gain>2,5</gain>
		<topik>/lift</topik>
	</plugin>`), "lift.sdf")
	params := xmlfile.NewReader(document.Roots()[0])
	fmt.Println(params.Float("gain", 1), params.String("topic", "/default"))
	fmt.Println(params.Problems())
	fmt.Println(params.Unread())
	// Output:
	// 1 /default
	// lift.sdf:2: error: <gain> needs a number, found "2,5"; write decimals with a point, and put only spaces between values
	// lift.sdf:3: warning: <topik> is not known in <plugin> and is ignored; did you mean <topic>?
}

func TestReaderReadsEveryType(t *testing.T) {
	r := xmlfile.NewReader(root(t, `<p on="TRUE"><s>text</s><s>more</s><f>+.5e1</f><i>0x1F</i><j>010</j><k>640.0</k>
		<b>False</b><v>1	-2
		3</v><limit>-inf</limit><empty/></p>`))
	got := fmt.Sprint(r.Strings("s"), r.Float("f", 0), r.Int("i", 0), r.Int("j", 0), r.Int("k", 0), r.Bool("b", true),
		r.BoolAttr("on", false), r.Vec3("v", spatial.Vec3{}), r.Floats("v"), r.Limit("limit", 0), r.Float("empty", 7),
		r.Child("f").Float("", 0), r.Child("absent").Int("i", 9))
	if want := "[text more] 5 31 10 640 false true {1 -2 3} [1 -2 3] -Inf 7 5 9"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if problems := append(r.Problems(), r.Unread()...); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestPoseInRadiansDegreesAndQuaternions(t *testing.T) {
	for _, text := range []string{
		`<pose>1 2 3 0 0 1.5707963267948966</pose>`,
		`<pose degrees="true">1 2 3 0 0 90</pose>`,
		`<pose rotation_format="quat_xyzw">1 2 3 0 0 2 2</pose>`,
	} {
		pose := xmlfile.NewReader(root(t, text)).Pose("", spatial.Identity())
		if tip := pose.Apply(spatial.V(1, 0, 0)); tip.Sub(spatial.V(1, 3, 3)).Length() > 1e-14 {
			t.Errorf("%s takes +X to %v", text, tip)
		}
	}
}

func TestMalformedValuesAreReportedAndGiveTheFallback(t *testing.T) {
	number := func(r *xmlfile.Reader) float64 { return r.Float("x", 7) }
	limit := func(r *xmlfile.Reader) float64 { return r.Limit("x", 7) }
	whole := func(r *xmlfile.Reader) float64 { return float64(r.Int("x", 7)) }
	vector := func(r *xmlfile.Reader) float64 { return r.Vec3("x", spatial.V(7, 0, 0)).X }
	pose := func(r *xmlfile.Reader) float64 { return r.Pose("x", spatial.At(7, 0, 0)).Position.X }
	for _, c := range []struct {
		xml, message string
		read         func(*xmlfile.Reader) float64
		want         float64
	}{
		{`<x>nan</x>`, `error: <x> needs a finite number, found "nan"`, number, 7},
		{`<x>nan</x>`, "error: <x> needs a finite number", limit, 7},
		{`<x>inf</x>`, "error: <x> needs a finite number", number, 7},
		{`<x>1e999</x>`, "error: <x> needs a finite number", number, 7},
		{`<x>${mass}</x>`, "xacro", number, 7},
		{`<x>1.2.3</x>`, "error: <x> needs a number", number, 7},
		{`<x>1.5</x>`, "error: <x> must be a whole number", whole, 7},
		{`<x>1e300</x>`, "error: <x> must be a whole number", whole, 7},
		{`<x>1 2</x>`, "error: <x> needs 3 values, found 2", vector, 7},
		{`<x>1, 2, 3</x>`, "only spaces between values", vector, 7},
		{`<x>1 2 3 0 0 0 1</x>`, "error: <x> needs 6 values, found 7", pose, 7},
		{`<x rotation_format="quat_xyzw">1 2 3 0 0 0</x>`, "error: <x> needs 7 values, found 6", pose, 7},
		{`<x rotation_format="quat_wxyz">1 2 3 1 0 0 0</x>`, "must be euler_rpy or quat_xyzw", pose, 7},
		{`<x rotation_format="quat_xyzw" degrees="1">1 2 3 0 0 0 1</x>`, "with a quaternion", pose, 7},
		{`<x degrees="yes">1 2 3 0 0 0</x>`, `error: <x degrees> must be true or false, found "yes"`, pose, 1},
		// Gazebo reads the number and drops the rest.
		{`<x>2 kg</x>`, `warning: <x> has more than the 1 expected: "kg" is ignored`, number, 2},
		{`<x>0.5f</x>`, `warning: "0.5f" in <x> is read as 0.5`, number, 0.5},
	} {
		r := xmlfile.NewReader(root(t, "<p>\n"+c.xml+"</p>"))
		got, problems := c.read(r), r.Problems()
		if got != c.want || len(problems) != 1 || problems[0].Place.Line != 2 || !strings.Contains(problems.Error(), c.message) {
			t.Errorf("%s: got %g and %v, want %g and %q", c.xml, got, problems, c.want, c.message)
		}
	}
}

func TestChildReadersShareProblemsAndTrackWhatIsRead(t *testing.T) {
	r := xmlfile.NewReader(root(t, `<p><lamp><on>maybe</on></lamp><lamp><colour/></lamp><later/><gz:own/><other/></p>`)).About("porch")
	for _, lamp := range r.Children("lamp") {
		lamp.Bool("on", true)
		lamp.Has("color")
	}
	r.Skip("later")
	if problems := r.Problems(); len(problems) != 1 || problems[0].Entity != "porch" || problems[0].Severity != problem.Error {
		t.Errorf("problems = %v", problems)
	}
	var advice []string
	for _, warning := range r.Unread() {
		advice = append(advice, warning.Advice)
	}
	if !slices.Equal(advice, []string{"did you mean <color>?", ""}) {
		t.Errorf("unread = %v", r.Unread())
	}
}

func TestARepeatOfASingleValueIsUnread(t *testing.T) {
	r := xmlfile.NewReader(root(t, `<p><topic>a</topic><list/><list/><skipped/><skipped/><block><x/></block>
		<topic>b</topic>
		<block/></p>`))
	r.Skip("skipped")
	if !r.Has("list") || r.String("topic", "") != "a" || len(r.Strings("list")) != 2 || !r.Child("block").Has("x") {
		t.Error("the first of each is not what was read")
	}
	var got []string
	for _, warning := range r.Unread() {
		got = append(got, fmt.Sprint(warning.Place.Line, " ", warning.Message))
	}
	if want := []string{"2 <topic> is given again, and only the first counts", "3 <block> is given again, and only the first counts"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNearestSuggestsOnlyWhatIsClose(t *testing.T) {
	known := []string{"collision", "inertia", "inertial", "pose", "always_on"}
	for name, want := range map[string]string{
		"colision": "collision", "Pose": "pose", "psoe": "pose", "inertail": "inertial", "alwaysOn": "always_on", "mass": "", "x": "",
	} {
		if got, _ := xmlfile.Nearest(name, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
