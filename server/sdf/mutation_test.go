package sdf_test

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

// everything uses most of what the loader reads, so that changing a few words of it
// reaches deeper than random bytes do.
const everything = `<sdf version="1.7"><world name="w"><frame name="dock"><pose>1 2 3 0 0 1</pose></frame>
	<physics default="true"><max_step_size>0.002</max_step_size></physics>
	<light name="sun" type="spot"><pose relative_to="dock"/><direction>0 0 -1</direction></light>
	<model name="m" canonical_link="a"><pose relative_to="dock"/><static>false</static>
		<link name="a"><inertial auto="true"><mass>2</mass><density>3</density></inertial>
			<collision name="c"><pose relative_to="f">1 0 0 0 1 0</pose>
				<geometry><capsule><radius>1</radius><length>2</length></capsule></geometry>
				<surface><friction><ode><mu>1</mu><fdir1 gz:expressed_in="n::b">1 0 0</fdir1></ode></friction></surface></collision></link>
		<link name="flat::c"><inertial><inertia><ixx>1</ixx><ixy>0</ixy></inertia></inertial></link>
		<frame name="f" attached_to="n"/>
		<model name="n" placement_frame="b"><link name="b"><pose rotation_format="quat_xyzw">0 0 1 0 0 0 1</pose></link></model>
		<joint name="j" type="screw"><parent>a</parent><child>f</child><thread_pitch>2</thread_pitch>
			<axis><xyz expressed_in="__model__">1 0 0</xyz><limit><lower>-1</lower><upper>1</upper></limit></axis></joint>
		<joint name="flat::k" type="gearbox"><parent>n::b</parent><child>flat::c</child><gearbox_reference_body>a</gearbox_reference_body>
			<axis2><mimic joint="j"/></axis2></joint></model>
	<joint name="anchor" type="fixed"><parent>dock</parent><child>m::a</child></joint></world></sdf>`

func TestChangedWordsGiveAnErrorOrASoundDescription(t *testing.T) {
	parse(t, everything)
	numbers := rapid.SampledFrom([]string{"0", "-1", "1e-320", "1e-170", "9e9", "1e170", "1.7e308", "nan", ""})
	names := rapid.SampledFrom([]string{
		"", "a", "f", "j", "m", "n", "dock", "world", "__model__", "n::b", "n::", "::", "flat", "flat::c", "flat::k", "m::a",
		"n::__model__", "true", "1.6", "1.12", "ball", "universal",
	})
	word := regexp.MustCompile(`[">]([^"<>=\s][^"<>=]*?)["<]`)
	number := regexp.MustCompile(`[> ](-?[\d.]+)[< ]`)
	rapid.Check(t, func(rt *rapid.T) {
		for range 10 {
			text := everything
			for range rapid.IntRange(1, 3).Draw(rt, "changes") {
				pattern, values := word, names
				if rapid.Bool().Draw(rt, "number") {
					pattern, values = number, numbers
				}
				at := rapid.SampledFrom(pattern.FindAllStringSubmatchIndex(text, -1)).Draw(rt, "at")
				text = text[:at[2]] + values.Draw(rt, "value") + text[at[3]:]
			}
			checkOutcome(t, []byte(text))
		}
	})
}
