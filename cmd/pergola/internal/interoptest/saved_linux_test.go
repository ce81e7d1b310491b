//go:build interop

package interoptest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/encoding/prototext"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

// workshopEdits touch what is written in place, included, included in turn, and merged.
var workshopEdits = []string{
	`entity: "bench" world_pose {position {x: 3, z: 0.5}}`,
	`entity: "bench" resize {x: 1.5, y: 1, z: 2}`,
	`entity: "bench" color {r: 0.25, g: 0.5, a: 1}`,
	`entity: "bench" copy {position {x: 8, z: 2}}`,
	`entity: "007" resize {x: 2, y: 2, z: 3}`,
	`entity: "arm::shoulder" joint_position: 0.5`,
	`entity: "arm::slide" joint_position: 0.2`,
	`entity: "arm" color {g: 1, a: 1}`,
	`entity: "arm::hand" resize {x: 3, y: 3, z: 3}`,
	`entity: "arm::base::torch" light {intensity: 2, range: 4, diffuse {r: 1, a: 1}, direction {z: 1}}`,
	`entity: "cell::inner::upper" mass: 7`,
	`entity: "cell::post" color {b: 0.5, a: 1}`,
	`entity: "gate::hinge" joint_position: 1`,
	`entity: "gate::bar" geometry {cylinder {radius: 0.2, length: 0.7}}`,
	`entity: "sun" light {intensity: 0.5, diffuse {r: 1, g: 1, a: 1}, direction {z: -1}}`,
	`entity: "spot" remove {}`,
	`gravity {z: -5}`,
}

// editedWorkshop has Pergola edit a world and save it to another folder, and returns that file and the scene as it stood.
func editedWorkshop(t *testing.T, pergola suite) (saved string, scene map[string][]float64) {
	t.Helper()
	folder := t.TempDir()
	pergola.must(os.CopyFS(folder, os.DirFS("../../../../server/systems/usercommands/testdata/workshop")))
	file := filepath.Join(folder, "workshop.sdf")
	text, err := os.ReadFile(file)
	pergola.must(err)
	pergola.must(os.WriteFile(file, []byte(strings.Replace(string(text), `<world name="w">`, `<world name="lab">`, 1)), 0o644))
	// Gazebo does not seek an include beside the file that names it.
	cell := filepath.Join(folder, "models", "cell", "model.sdf")
	text, err = os.ReadFile(cell)
	pergola.must(err)
	pergola.must(os.WriteFile(cell, []byte(strings.ReplaceAll(string(text), "../", filepath.Join(folder, "models")+"/")), 0o644))

	// The same file gives the same ids.
	twin, err := server.New(server.Config{File: file, Getenv: pergola.getenv, Report: func(problem.Problem) {}})
	pergola.must(err)
	defer twin.Close()
	pergola.serve(file)
	for _, edit := range workshopEdits {
		edit = regexp.MustCompile(`".*"`).ReplaceAllStringFunc(edit, func(name string) string {
			return fmt.Sprint(component.FindAnywhere(twin.View(), component.Name, strings.Trim(name, `"`)))
		})
		if reply := pergola.run("service", "-s", "/world/lab/edit", "--timeout", "60000", "-r", "edits {"+edit+"}"); strings.Contains(reply, "error") {
			t.Fatalf("%s gave %s", edit, reply)
		}
	}
	saved = filepath.Join(t.TempDir(), "saved.sdf")
	var reply msgs.StringMsg
	request := fmt.Sprintf(`header {data {key: "path", value: %q}}`, saved)
	pergola.must(prototext.Unmarshal([]byte(pergola.call("/world/lab/generate_world_sdf", "SdfGeneratorConfig", "StringMsg", request)), &reply))
	pergola.must(os.WriteFile(saved, []byte(reply.GetData()), 0o644))
	return saved, pergola.sceneNumbers()
}

// sceneNumbers returns the poses, masses, shapes and colours of a running world, by name.
func (s suite) sceneNumbers() map[string][]float64 {
	s.Helper()
	var scene msgs.Scene
	s.must(prototext.UnmarshalOptions{DiscardUnknown: true}.Unmarshal([]byte(s.call("/world/lab/scene/info", "Empty", "Scene", "")), &scene))
	numbers := map[string][]float64{}
	add := func(name string, vectors ...spatial.Vec3) {
		for _, v := range vectors {
			numbers[name] = append(numbers[name], v.X, v.Y, v.Z)
		}
	}
	pose := func(name string, p *msgs.Pose) {
		m := p.Spatial().Rotation.Matrix()
		add(name+" pose", p.Spatial().Position, m.X, m.Y)
	}
	rgb := func(c *msgs.Color) spatial.Vec3 { return spatial.V(c.SDF().R, c.SDF().G, c.SDF().B) }
	lights := func(scope string, all []*msgs.Light) {
		for _, light := range all {
			add(scope+light.GetName()+" light", rgb(light.GetDiffuse()), light.GetDirection().Vec3(), spatial.V(float64(light.GetRange()), float64(light.GetIntensity()), 0))
		}
	}
	var models func(string, []*msgs.Model)
	models = func(scope string, all []*msgs.Model) {
		for _, model := range all {
			pose(scope+model.GetName(), model.GetPose())
			models(scope+model.GetName()+"::", model.GetModel())
			for _, link := range model.GetLink() {
				name := scope + model.GetName() + "::" + link.GetName()
				pose(name, link.GetPose())
				lights(name+"::", link.GetLight())
				for _, visual := range link.GetVisual() {
					g := visual.GetGeometry().SDF()
					add(name+"::"+visual.GetName(), g.Size, g.Radii, spatial.V(g.Radius, g.Length, 0), visual.GetGeometry().GetMesh().GetScale().Vec3(),
						rgb(visual.GetMaterial().GetDiffuse()))
				}
			}
		}
	}
	models("", scene.GetModel())
	lights("", scene.GetLight())
	return numbers
}

func TestGazeboOpensASavedWorldAsItStood(t *testing.T) {
	t.Parallel()
	tools, _ := bothSuites(t)
	pergola, _ := suitesOn(tools.with("GZ_PARTITION=pergola"))
	_, gazebo := suitesOn(tools.with("GZ_PARTITION=gazebo"))
	saved, want := editedWorkshop(t, pergola)
	running := gazebo.serve(saved)
	if diff := cmp.Diff(want, gazebo.sceneNumbers(), cmpopts.EquateApprox(0, 1e-6)); diff != "" || len(want) < 30 {
		t.Errorf("the scene (-Pergola before saving +Gazebo after opening):\n%s", diff)
	}
	for _, part := range [][]string{{"bench", "top"}, {"arm", "hand"}, {"gate", "bar"}} {
		args := []string{"model", "-m", part[0], "-l", part[1]}
		gazebo.wantSame("the mass of "+part[1], withoutIDs(gazebo.run(args...)), withoutIDs(pergola.run(args...)))
	}
	gazebo.step(100)
	if said := running.stdout.String() + running.stderr.String(); strings.Contains(said, "Err") || strings.Contains(said, "error") {
		t.Errorf("Gazebo said:\n%s", said)
	}
}
