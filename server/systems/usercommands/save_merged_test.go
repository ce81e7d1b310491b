package usercommands_test

import (
	"path/filepath"
	"strings"
	"testing"
)

// furnished returns a world that merges a model of models, with more children of the include.
func furnished(t *testing.T, more string) string {
	t.Helper()
	folder := writeFiles(t, "1.11", map[string]string{
		"crate.sdf": `<model name="crate"><link name="l"><visual name="v"><geometry><box/></geometry></visual></link></model>`,
		"furniture.sdf": `<model name="furniture"><pose>9 9 9 0 0 0</pose>
			<frame name="corner"><pose>1 0 0 0 0 0</pose></frame>
			<frame name="top" attached_to="table"><pose>0 0 1 0 0 0</pose></frame>
			<model name="table"><pose relative_to="corner">0 1 0 0 0 0</pose><link name="l"/></model>
			<model name="vase"><pose relative_to="top"/><link name="l"/></model>
			<model name="stool"><pose>0 3 0 0 0 0</pose><link name="l"/></model>
			<include><uri>crate.sdf</uri><pose>0 5 0 0 0 0</pose></include>
			<joint name="hinge" type="revolute"><pose relative_to="__model__">0 4 0 0 0 0</pose><parent>stool::l</parent><child>crate::l</child>
				<axis><xyz expressed_in="__model__">1 0 0</xyz></axis></joint>
			<plugin filename="gz-sim-contact-system" name="gz::sim::systems::Contact"/></model>`,
		"room.sdf": `<world name="room">
			<include merge="true"><uri>furniture.sdf</uri><pose>2 0 0 0 0 1</pose>` + more + `</include>
			<model name="lamp"><pose relative_to="corner">0 0 2 0 0 0</pose><link name="l"/></model></world>`,
	})
	return filepath.Join(folder, "room.sdf")
}

func TestChangesToAMergedModelAreSaved(t *testing.T) {
	const merge = `merge="true"`
	for name, c := range map[string]struct {
		include     string
		edits, want []string
	}{
		"a move keeps the include": {"", []string{`entity: "vase", world_pose {position {x: 7}}`}, []string{merge}},
		"a deletion":               {"", []string{`entity: "table", remove {}`}, []string{"not " + merge, `not "top"`, `"hinge"`, `<pose relative_to="corner">0 0 2`}},
		"the end of a joint":       {"", []string{`entity: "stool", remove {}`}, []string{`not "hinge"`, `"top"`}},
		"in a further include":     {"", []string{`entity: "crate", color {r: 0.5, a: 1}`}, []string{"<uri>crate.sdf</uri>", "<diffuse>0.5 0 0 1</diffuse>"}},
		"beside earlier changes": {
			`<experimental:params><model element_id="stool"><pose action="replace">0 2 0 0 0 0</pose></model></experimental:params>`,
			[]string{`entity: "vase", remove {}`}, []string{`not "vase"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := furnished(t, c.include)
			s := open(t, file)
			s.edit(c.edits...)
			_, text := s.saveAndReopen(file)
			expectAll(t, text, c.want...)
		})
	}
}

func TestADeletionThatCannotBeSavedIsAWarning(t *testing.T) {
	file := furnished(t, "<placement_frame>corner</placement_frame>")
	s := open(t, file)
	s.edit(`entity: "vase", remove {}`)
	if _, remarks := s.generate(file); !strings.Contains(remarks, `warning: the deletion of "vase" is not saved`) {
		t.Errorf("saving gave %q", remarks)
	}
}
