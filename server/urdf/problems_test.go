package urdf_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/urdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func TestProblemsNameTheLineOfTheURDF(t *testing.T) {
	alone := func(body string) string { return robot(link("a", unitMass+body)) }
	// Each text has one fault, on its second line.
	for _, c := range []struct{ text, message string }{
		{"\n<robot>" + link("a", unitMass) + "</robot>", "error: <robot> needs the attribute name"},
		{"\n" + robot(), "error: r: <robot> needs a <link>"},
		{robot("\n", link("a", "")), "error: r: <robot> has no link that can be simulated"},
		{robot(link("a", unitMass), "\n", link("a", unitMass)), "error: r::a: <link> needs a name of its own"},
		{robot(link("a", unitMass), "\n", link("b", unitMass)), `error: r::b: <link> is the child of no joint, and neither is "a"`},
		{robot("\n", link("a", unitMass), joint("j", "fixed", "a", "a", "")), "error: r::a: <link> is on or below a cycle"},
		{pair("fixed", "", "\n", joint("k", "fixed", "a", "b", "")), `error: r::k: <child> "b" is already the child of "j"`},
		{robot(link("base", unitMass), link("b", ""), "\n", joint("j", "fixed", "bsae", "b", "")), `error: r::j: <parent> names "bsae", which is not a <link> of the robot; did you mean "base"?`},
		{"\n" + pair("hinge", ""), `error: r::j: the type of <joint> is "hinge"`},
		{"\n" + pair("revolute", ""), "error: r::j: <joint> needs <limit>"},
		{pair("fixed", "\n<origin xyz='1 2'/>"), "error: r::j: <origin xyz> needs 3 values, found 2"},
		{pair("continuous", "\n<axis xyz='0 0 0'/>"), "error: r::j: <xyz> of <axis> is zero"},
		{pair("continuous", "\n<mimic joint='x'/>"), `error: r::j: <mimic> names "x"`},
		{robot(link("a", "<inertial>\n<mass value='${m}'/><inertia ixx='1' iyy='1' izz='1'/></inertial>")), `error: r::a: <mass value> needs a number, found "${m}"; expand the file with xacro`},
		{robot(link("a", "\n<inertial><mass value='1'/><inertia ixx='1' iyy='1' izz='9'/></inertial>")), "error: r::a: <inertia> is impossible"},
		{alone("<visual><geometry>\n<box/></geometry></visual>"), "error: r::a: <box> needs the attribute size"},
		{alone("<collision><geometry>\n<mesh filename='package://p/a.stl'/></geometry></collision>"), "error: r::a::a_collision: "},
		{pair("fixed", "", gazebo("a", "\n<sensor name='s' type='camra'/>")), `error: r::a::s: the type of <sensor> is "camra"`},
		{robot("\n<xacro:macro name='m'/>"), "error: this is a xacro file, whose macros Pergola does not expand; run `xacro r.urdf > expanded.urdf`"},

		{alone("\n<colision/>"), "warning: r::a: <colision> is not known in <link> and is ignored; did you mean <collision>?"},
		{alone("<visual>" + ball + "\n<material name='teal'/></visual>"), `warning: r::a: <material> "teal" has no <color>`},
		{pair("revolute", "\n<limit lower='1' upper='-1'/>"), "warning: r::j: <limit> has lower 1 above upper -1"},
		{"\n" + pair("planar", ""), "warning: r::j: <joint> is not loaded"},
		{pair("fixed", "", "\n", gazebo("nothing", "")), `warning: r: <gazebo> is ignored: its reference "nothing"`},
		{pair("fixed", "", gazebo("j", "\n<sensor name='s' type='force_torque'/>")), "warning: r::j: <sensor> is not loaded: its fixed joint is merged away"},
		{pair("floating", "", gazebo("j", "\n<sensor name='s' type='force_torque'/>")), "warning: r::j: <sensor> is not loaded: a floating joint"},
		{
			robot(link("world", ""), link("b", unitMass), joint("j", "fixed", "world", "b", ""), gazebo("world", "\n<sensor name='s' type='camera'/>")),
			`warning: r::world: <sensor> is not loaded: the link "world" only stands for the world`,
		},
		{pair("continuous", "", gazebo("j", "\n<mu1>0</mu1>")), "note: r: <mu1> is ignored, as in Gazebo; put it in a <gazebo> whose reference is a link"},
		{pair("continuous", "", "<gazebo>\n<selfCollide>1</selfCollide></gazebo>"), "note: r: <selfCollide> is ignored, as in Gazebo; put it in a <gazebo> whose reference is a link"},
		{pair("fixed", "", gazebo("b", "\n<preserveFixedJoint>true</preserveFixedJoint>")), "note: r: <preserveFixedJoint> is ignored, as in Gazebo; put it in a <gazebo> whose reference is a joint"},
		{pair("fixed", "", gazebo("a", "\n<static>true</static>")), "note: r: <static> is ignored, as in Gazebo; put it in a <gazebo> with no reference"},
		{pair("fixed", "", link("c", unitMass), "\n", joint("c", "continuous", "a", "c", "")), `warning: r::c: <joint> shares its name with a <link>, and is renamed "c_joint"`},
		{
			pair("fixed", "", joint("k", "continuous", "a", "c", ""), joint("l", "continuous", "c", "d", ""), link("d", unitMass), "\n", link("c", "")),
			"warning: r::c: <link> is not loaded, as it has no mass, and neither is what hangs from it (2 links in all)",
		},
	} {
		document, problems := loader.Parse([]byte(c.text), "r.urdf")
		if len(problems) != 1 || !strings.HasPrefix(problems.Error(), "r.urdf:2: "+c.message) || (document == nil) != problems.Has(problem.Error) {
			t.Errorf("%s\ngave: %v\nwant: %s", c.text, problems, c.message)
		}
	}
}

func TestXacroFilesAreToldHowToExpand(t *testing.T) {
	const namespace = `xmlns:xacro="http://www.ros.org/wiki/xacro"`
	for _, c := range []struct{ name, text, advice string }{
		{"dir/arm.urdf.xacro", pair("fixed", ""), "`xacro dir/arm.urdf.xacro > arm.urdf`"},
		{"arm.xacro", `<sdf version="1.9"/>`, "`xacro arm.xacro > arm.sdf`"},
		{"w.sdf", `<sdf version="1.9" ` + namespace + `><world name="w"><xacro:if/></world></sdf>`, "`xacro w.sdf > expanded.sdf`"},
	} {
		if document, problems := loader.Parse([]byte(c.text), c.name); document != nil || !strings.Contains(problems.Error(), c.advice) {
			t.Errorf("%s: got %v", c.name, problems)
		}
	}
	load(t, `<robot name="expanded" `+namespace+`>`+link("a", unitMass)+`</robot>`)
}

func FuzzConvert(f *testing.F) {
	sample, err := os.ReadFile("testdata/massless-link.urdf")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add([]byte(pair("revolute", limit+`<mimic joint="j"/>`, gazebo("b", "<mu1>1</mu1><visual><material><a/></material></visual><light/>"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		document, err := xmlfile.Parse(data, "fuzz.urdf")
		if err != nil {
			return
		}
		converted, problems := urdf.Convert(document.Roots()[0])
		for _, p := range problems {
			if p.Place.Line == 0 {
				t.Errorf("no line: %v", p)
			}
		}
		if (converted == nil) != problems.Has(problem.Error) {
			t.Fatalf("got %v with %v", converted, problems)
		}
		if converted == nil {
			return
		}
		if again, err := xmlfile.Parse([]byte(converted.String()), "again.sdf"); err != nil || !again.Roots()[0].Equal(converted) {
			t.Fatalf("%s does not read back (%v)", converted, err)
		}
	})
}
