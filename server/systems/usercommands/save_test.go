package usercommands_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// writeFiles returns a new folder with SDF files of one version.
func writeFiles(t *testing.T, version string, contents map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(`<sdf version="`+version+`">`+content+`</sdf>`), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func expectAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "not "); strings.Contains(text, unwanted) == negated {
			t.Errorf("want %s in:\n%s", part, text)
		}
	}
}

func TestSavingChangesOnlyTheLinesOfTheEdits(t *testing.T) {
	file := copyOfWorkshop(t)
	s, original := open(t, file), readText(t, file)
	expect := func(want string) {
		t.Helper()
		if text, remarks := s.generate(file); text != want || remarks != "" {
			t.Errorf("%s(-want +got):\n%s", remarks, cmp.Diff(want, text))
		}
	}
	expect(original)
	s.edit(`entity: "cell", world_pose {position {x: 0.1, y: 5}}`, `entity: "gate", remove {}`)
	expect(strings.NewReplacer(
		"<pose>0 4 1 0 0 0</pose>", "<pose>0.1 5 0 0 0 0</pose>",
		"    <include><uri>models/old</uri><pose>0 -4 1 0 0 0</pose></include>\n", "").Replace(original))
	s.undo()
	expect(original)
}

func TestEditsInsideAnIncludeKeepTheInclude(t *testing.T) {
	file := copyOfWorkshop(t)
	model := filepath.Join(filepath.Dir(file), "models", "arm", "model.sdf")
	s, before := open(t, file), readText(t, model)
	s.edit(`entity: "arm::upper", color {r: 0.3, a: 1}`, `entity: "arm::shoulder", joint_position: 0.5`)
	s, first := s.saveAndReopen(file)
	expectAll(t, first, "<uri>models/arm</uri>", `<visual element_id="upper::look">`, "<diffuse>0.3 0 0 1</diffuse>",
		"<lower>-1.5</lower><upper>1</upper>", "<pergola:position>0.5</pergola:position>", "JointStatePublisher", "Nobody reads this &amp; it stays.")

	s.edit(`entity: "arm::upper", color {r: 0.7, a: 1}`, `entity: "arm::shoulder", joint_position: -0.5`)
	if _, second := s.saveAndReopen(file); strings.Count(second, "<") != strings.Count(first, "<") || readText(t, model) != before {
		t.Errorf("saving again grew the file, or touched the model's:\n%s", cmp.Diff(first, second))
	}
}

func TestWhatDependedOnADeletedModelStaysWhereItIs(t *testing.T) {
	file := copyOfWorkshop(t)
	s := open(t, file)
	s.edit(`entity: "bench", remove {}`, `entity: "arm", remove {}`)
	_, text := s.saveAndReopen(file)
	expectAll(t, text, `not relative_to="corner"`, `not "bolt"`, `<model name="007">`, "<!-- Everything on the bench")
}

func TestPathsHoldInAnotherFolder(t *testing.T) {
	file := copyOfWorkshop(t)
	below := filepath.Join(filepath.Dir(file), "a b")
	if err := os.Mkdir(below, 0o755); err != nil {
		t.Fatal(err)
	}
	_, text := open(t, file).saveAndReopen(filepath.Join(below, "copy.sdf"))
	expectAll(t, text, "<uri>../meshes/wedge.obj</uri>", "<uri>"+filepath.ToSlash(filepath.Dir(file))+"/models/lamp</uri>")
}

func TestAModelThatWasOpenedAloneIsSavedAsAnInclude(t *testing.T) {
	folder := filepath.Dir(copyOfWorkshop(t))
	model := filepath.Join(folder, "models", "arm", "model.sdf")
	s := open(t, model)
	s.edit(`entity: "plain_arm", mass: 9`)
	if _, remarks := s.generate(model); !strings.Contains(remarks, "error: the world includes this file, so it cannot be saved over it; choose another name") {
		t.Errorf("saving over the model gave %q", remarks)
	}
	_, text := s.saveAndReopen(filepath.Join(folder, "world.sdf"))
	expectAll(t, text, "<uri>"+model+"</uri>", "<mass>3</mass>", `<world name="default">`)
}

func TestAWorldWhoseIncludeHasVanishedIsNotSaved(t *testing.T) {
	file := copyOfWorkshop(t)
	s := open(t, file)
	if err := os.RemoveAll(filepath.Join(filepath.Dir(file), "models", "cell")); err != nil {
		t.Fatal(err)
	}
	if _, remarks := s.generate(file); !strings.Contains(remarks, "error: ") || !strings.Contains(remarks, "models/cell") {
		t.Errorf("saving gave %q", remarks)
	}
}
