package sdf_test

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// loader has no search paths and no home folder.
var loader = sdf.Loader{Finder: resource.NewFinder(func(string) string { return "" })}

// TestMain seeds the property tests. -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func inSDF(version, body string) string {
	return fmt.Sprintf("<sdf version=%q>%s</sdf>", version, body)
}
func inWorld(body string) string { return inSDF("1.12", `<world name="w">`+body+`</world>`) }
func inModel(body string) string { return inSDF("1.12", `<model name="m">`+body+`</model>`) }
func inLink(body string) string  { return inModel(`<link name="l">` + body + `</link>`) }

func inCollision(shape string) string {
	return inLink(`<collision name="c"><geometry>` + shape + `</geometry></collision>`)
}

func inSurface(body string) string {
	return inLink(`<collision name="c"><geometry><box/></geometry><surface>` + body + `</surface></collision>`)
}

func inVisual(body string) string {
	return inLink(`<visual name="v"><geometry><box/></geometry>` + body + `</visual>`)
}

func inJoint(kind, body string) string {
	return inModel(`<link name="a"/><link name="b"/><joint name="j" type="` + kind + `"><parent>a</parent><child>b</child>` + body + `</joint>`)
}

// parse reads a text that must give no warning.
func parse(t *testing.T, text string) *sdf.Document {
	t.Helper()
	document, problems := loader.Parse([]byte(text), "test.sdf")
	if problems.Has(problem.Warning) {
		t.Fatal(problems)
	}
	return document
}

// inFolderWith writes files in a new working directory.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// expectOne expects a text to give just one problem, whose message has all the parts.
func expectOne(t *testing.T, text string, severity problem.Severity, parts ...string) *sdf.Document {
	t.Helper()
	document, problems := loader.Parse([]byte(text), "test.sdf")
	lacks := func(part string) bool { return !strings.Contains(problems.Error(), part) }
	if len(problems) != 1 || problems[0].Severity != severity || slices.ContainsFunc(parts, lacks) {
		t.Errorf("%s\ngave: %v\nwant one %v with %q", text, problems, severity, parts)
	}
	if (document == nil) != problems.Has(problem.Error) {
		t.Errorf("%s\ngave the document %v with %v", text, document, problems)
	}
	return document
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	sameRotation := cmp.Comparer(func(a, b spatial.Quat) bool { return a.Inverse().Mul(b).Angle() < 1e-9 })
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), sameRotation, cmpopts.IgnoreTypes(new(xmlfile.Element))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// yawed is the pose at (x, y, z) turned about Z by an angle in degrees.
func yawed(x, y, z, degrees float64) spatial.Pose {
	const degree = 0.017453292519943295
	return spatial.Pose{Position: spatial.V(x, y, z), Rotation: spatial.RPY(0, 0, degrees*degree)}
}

// linkPoses returns the pose of every link in the frame that holds the models.
func linkPoses(models ...*sdf.Model) map[string]spatial.Pose {
	poses := map[string]spatial.Pose{}
	for _, model := range models {
		for _, link := range model.Links {
			poses[model.Name+"::"+link.Name] = model.Pose.Mul(link.Pose)
		}
		for name, pose := range linkPoses(model.Models...) {
			poses[model.Name+"::"+name] = model.Pose.Mul(pose)
		}
	}
	return poses
}
