package sdf_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
)

// Each text has one fault, on its second line.
type fault struct{ text, message string }

func TestErrorsNameLineEntityElementAndCause(t *testing.T) {
	for _, c := range []fault{
		{"\n<sdf><model/></sdf>", `<sdf> needs a version from 1.4 to 1.12, found ""`},
		{"\n" + inSDF("2.0", ""), `<sdf> needs a version from 1.4 to 1.12, found "2.0"`},
		{"\n" + inSDF("1.9", ""), "<sdf> needs a <world>, <model> or <light>"},
		{"\n<html/>", "found <html>, expected <sdf>"},
		{inSDF("1.9", "<light name='a'/>\n<light name='b'/>"), "found <light> after <light>"},
		{inSDF("1.9", "\n<world/>"), "<world> needs a name"},
		{inWorld("\n<gravity>0 0 -9,8</gravity>"), `w: <gravity> needs a number, found "-9,8"`},
		{inWorld("<physics>\n<max_step_size>0</max_step_size></physics>"), "w: <max_step_size> must be from 1e-09"},
		{inWorld("<scene>\n<ambient>255 0 0</ambient></scene>"), "w: the values of <ambient> must be from 0 to 1, found 255"},
		{inWorld("\n<light name='sun' type='directonal'/>"), `sun: the type of <light> is "directonal"`},
		{inWorld("\n<plugin name='p'/>"), "w: <plugin> needs a filename"},
		{inWorld("\n<model name='m'/>"), "m: <model> needs at least one <link>"},
		{inWorld("<frame name='f'/>\n<frame name='f'/>"), `f: <frame> needs a name of its own: "f" is also the <frame> at test.sdf:1`},
		{inModel("<link name='l'/>\n<frame name='l'/>"), "m::l: <frame> needs a name of its own"},
		{inModel("\n<link name='world'/>"), `m: <link> has the reserved name "world"`},
		{inModel("\n<link name='__l__'/>"), "m: <link> has the reserved name"},
		{inModel("\n<link name='a::b'/>"), `m: <link> has the name "a::b"`},
		{inSDF("1.9", "\n<model name='m' canonical_link='f'><link name='l'/><frame name='f'/></model>"), "m: canonical_link of <model> must name a link"},
		{inLink("\n<pose>0 0 nan 0 0 0</pose>"), "m::l: <pose> needs a finite number"},
		{inLink("\n<pose>1e300 0 0 0 0 0</pose>"), "m::l: <pose> is too large"},
		{inLink("\n<pose relative_to='world'/>"), `m::l: relative_to of <pose> names "world", which is not`},
		{inLink("<inertial>\n<mass>-1</mass></inertial>"), "m::l: <mass> must be 0 or more, found -1"},
		{inLink("<inertial>\n<inertia><ixx>-1</ixx></inertia></inertial>"), "m::l: <inertia> is impossible"},
		{inLink("<inertial>\n<inertia><ixy>0.9</ixy></inertia></inertial>"), "m::l: <inertia> is impossible"},
		{inLink("\n<inertial auto='true'/>"), `m::l: <inertial auto="true"> needs a <collision>`},
		{inLink("<inertial auto='1'/><collision name='c'>\n<density>0</density><geometry><box/></geometry></collision>"), "m::l::c: <density> must be above 0"},
		{inLink("<sensor name='s' type='imu'/>\n<sensor name='s' type='imu'/>"), "m::l::s: <sensor> needs a name of its own"},
		{inLink("\n<sensor name='s' type='camra'/>"), `m::l::s: the type of <sensor> is "camra"`},
		{inCollision("<box>\n<size>1 -1 1</size></box>"), "m::l::c: <size> of <box> cannot be negative"},
		{inCollision("<box>\n<size>0 0 0</size></box>"), "m::l::c: <size> of <box> must be above 0"},
		{inCollision("<box>\n<size>1 1</size></box>"), "m::l::c: <size> needs 3 values, found 2"},
		{inCollision("<sphere>\n<radius>0</radius></sphere>"), "m::l::c: <radius> of <sphere> must be above 0"},
		{inCollision("<cone>\n<length>1e200</length></cone>"), "m::l::c: <length> of <cone> must be at most"},
		{inCollision("<plane>\n<normal>0 0 0</normal></plane>"), "m::l::c: <normal> of <plane> is zero"},
		{inCollision("\n<mesh/>"), "m::l::c: <mesh> needs a <uri>"},
		{inSurface("<friction><ode>\n<mu>-1</mu></ode></friction>"), "m::l::c: <mu> must be 0 or more"},
		{inSurface("<bounce>\n<restitution_coefficient>2</restitution_coefficient></bounce>"), "m::l::c: <restitution_coefficient> must be from 0 to 1"},
		{inVisual("<material>\n<diffuse>1 0</diffuse></material>"), "m::l::v: <diffuse> needs 3 or 4 values, found 2"},
		{"\n" + inJoint("hinge", ""), `m::j: the type of <joint> is "hinge"`},
		{inJoint("revolute", "<axis>\n<xyz>0 0 0</xyz></axis>"), "m::j: <xyz> of <axis> is zero"},
		{inJoint("revolute", "<axis><limit>\n<lower>1</lower><upper>-1</upper></limit></axis>"), "m::j: <limit> leaves no position"},
		{inJoint("revolute", "<axis><dynamics>\n<damping>-1</damping></dynamics></axis>"), "m::j: <damping> must be 0 or more"},
		{inJoint("revolute", "<axis>\n<mimic joint='j'/></axis>"), "m::j: <mimic> names its own axis"},
		{inJoint("revolute", "<axis>\n<mimic joint='a'/></axis>"), "m::j: joint of <mimic> must name a joint"},
		{inJoint("revolute", "<axis>\n<mimic joint='j' axis='axis2'/></axis>"), "m::j: <mimic> follows <axis2>"},
		{inJoint("universal", "\n<axis2><xyz>0 0 -2</xyz></axis2>"), "m::j: <axis> and <axis2> of a universal joint are parallel"},
		{inJoint("screw", "\n<thread_pitch>0</thread_pitch>"), "m::j: <thread_pitch> is zero"},
		{withEnds("<parent>world</parent>\n<child>wheal</child>"), `m::j: <child> names "wheal", which is not a link, joint, model or frame of the model m; did you mean "wheel"?`},
		{withEnds("<parent>wheel</parent>\n<child>world</child>"), "m::j: <child> must be a link"},
		{withEnds("<parent>wheel</parent>\n<child>__model__</child>"), `m::j: <parent> and <child> are both on the link "wheel"`},
		{"\n" + withEnds("<child>wheel</child>"), "m::j: <joint> needs a <parent>"},
	} {
		expectOne(t, c.text, problem.Error, "test.sdf:2: error: "+c.message)
	}
}

func withEnds(ends string) string {
	return inModel(`<link name="wheel"/><joint name="j" type="fixed">` + ends + `</joint>`)
}

func TestWarningsSayWhatIsIgnored(t *testing.T) {
	for _, c := range []fault{
		{inLink("\n<colision/>"), "m::l: <colision> is not known in <link> and is ignored; did you mean <collision>?"},
		{inLink("\n<mass>3</mass>"), "m::l: <mass> is not known in <link> and is ignored; it belongs in <inertial>"},
		{inLink("\n<pose degree='true'/>"), "m::l: the attribute degree is not known in <pose> and is ignored; did you mean degrees?"},
		{inLink("\n<pose frame='l'/>"), "m::l: the attribute frame is not known in <pose> and is ignored; since SDF 1.7 it is called relative_to"},
		{inLink("\n<particle_emitter name='smoke'/>"), "m::l::smoke: <particle_emitter> is not loaded"},
		{inLink("\n<visual name='v'/>"), "m::l::v: <visual> is not loaded"},
		{inWorld("<gz:policies>\n<include_server_config_plugin/></gz:policies>"), "w: <include_server_config_plugin> is not known"},
		{inSDF("1.9", "<world name='a'/>\n<world name='b'/>"), "<world> is not loaded"},
		{inCollision("\n<polyline/><polyline/>"), "m::l::c: <polyline> is not loaded"},
		{inSurface("<contact>\n<category_bitmask>1</category_bitmask></contact>"), "m::l::c: <category_bitmask> is not loaded"},
		{inSurface("<friction><ode>\n<fdir1 gz:expressed_in='x'>1 0 0</fdir1></ode></friction>"), `m::l::c: gz:expressed_in of <fdir1> names "x"`},
		{inVisual("\n<pose relative_to='x'/>"), `m::l::v: relative_to of <pose> names "x"`},
		{inVisual("<material><script>\n<name>Mine/Rust</name></script></material>"), `m::l::v: the material script "Mine/Rust" is not loaded`},
	} {
		expectOne(t, c.text, problem.Warning, "test.sdf:2: warning: "+c.message)
	}
}

func TestWhatGazeboIgnoresIsOnlyANote(t *testing.T) {
	for _, text := range []string{
		inWorld("<physics><ode><solver><iters>9</iters></solver></ode></physics>"),
		inLink("<serial_number>7</serial_number>"),
		inLink("<pose/><pose/>"),
		inLink(`<visual name="v"><geometry><sphere><radius>0</radius></sphere></geometry></visual>`),
		inSurface("<contact><ode><kp>1e6</kp></ode></contact>"),
		inCollision("<sphere/><box/>"),
		inVisual("<transparency>2</transparency>"),
	} {
		expectOne(t, text, problem.Note)
	}
}

func TestAllErrorsOfAFileComeInLineOrder(t *testing.T) {
	_, problems := loader.Parse([]byte(inModel(`
		<joint name="j" type="fixed"><parent>world</parent><child>x</child></joint>
		<link name="a"><pose>1</pose></link>
		<link name="b"><inertial><mass>heavy</mass></inertial></link>
		<link name="a"/>`)), "test.sdf")
	var lines []int
	for _, p := range problems {
		lines = append(lines, p.Place.Line)
	}
	expectEqual(t, lines, []int{2, 3, 4, 5})
}
