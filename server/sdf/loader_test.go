package sdf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func ExampleLoader_Load() {
	document, _ := sdf.Loader{}.Load("testdata/loose-xml.sdf")
	ball := document.World.Models[1]
	fmt.Println(ball.Name, ball.Pose.Position)

	_, problems := sdf.Loader{}.Load("testdata/short-pose.sdf")
	fmt.Println(problems[0].Place, problems[0].Entity, problems[0].Message)
	// Output:
	// ball {1 -2 0.5}
	// testdata/short-pose.sdf:12 ball <pose> needs 6 values, found 5
}

func TestMissingMeshListsWhereItWasSought(t *testing.T) {
	document, problems := loader.Load("testdata/missing-mesh.sdf")
	if document != nil {
		t.Fatal("the file was accepted")
	}
	for _, part := range []string{
		"missing-mesh.sdf:7: error: shelf::", "model://no_such_shelf/meshes/shelf.stl",
		filepath.FromSlash("testdata/models/no_such_shelf"), "GZ_SIM_RESOURCE_PATH",
	} {
		if !strings.Contains(problems[0].Error(), part) {
			t.Errorf("%q is not in %v", part, problems[0])
		}
	}
}

func TestOrdinaryFilesGiveNoProblem(t *testing.T) {
	for _, name := range []string{"loose-xml.sdf", "classic-material.sdf", "closed-loop.sdf"} {
		if _, problems := loader.Load(filepath.Join("testdata", name)); len(problems) > 0 {
			t.Error(problems)
		}
	}
}

func TestUnreadablePathsAreErrors(t *testing.T) {
	for _, path := range []string{"testdata/absent.sdf", "testdata"} {
		if document, problems := loader.Load(path); document != nil || len(problems) != 1 || problems[0].Place.File != path {
			t.Errorf("%s: got %v", path, problems)
		}
	}
}

// The only errors allowed are for files that are not on this machine.
func TestGazeboExampleWorlds(t *testing.T) {
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" {
		t.Skip("GAZEBO_PREFIX is not set")
	}
	worlds, err := filepath.Glob(filepath.Join(prefix, "share/gz/gz-sim9/worlds/*.sdf"))
	if err != nil || len(worlds) == 0 {
		t.Fatalf("no worlds under %s (%v)", prefix, err)
	}
	loaded := 0
	for _, path := range worlds {
		document, problems := loader.Load(path)
		for _, p := range problems {
			if p.Severity == problem.Error && !strings.Contains(p.Message, "cannot find") {
				t.Error(p)
			}
		}
		if document != nil {
			loaded++
		}
	}
	t.Logf("%d of %d worlds load without a download", loaded, len(worlds))
}

func FuzzLoader(f *testing.F) {
	seeds, _ := filepath.Glob("testdata/*.sdf")
	for _, path := range seeds {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Add([]byte(arm))
	f.Add([]byte(everything))
	f.Add([]byte(inJoint("universal", `<axis2><xyz expressed_in="a">1 0 0</xyz><mimic joint="j"/></axis2>`)))
	f.Add([]byte(inLink(`<inertial auto="1"><mass>2</mass></inertial><collision name="c"><geometry><cone/></geometry></collision>`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if strings.Contains(string(data), "include") {
			t.Skip("it could name any file on the machine")
		}
		checkOutcome(t, data)
	})
}

func checkOutcome(t *testing.T, data []byte) {
	t.Helper()
	document, problems := loader.Parse(data, "fuzz.sdf")
	for _, p := range problems {
		if p.Place.Line == 0 {
			t.Errorf("no line: %v", p)
		}
	}
	switch {
	case (document == nil) != problems.Has(problem.Error):
		t.Fatalf("document %v with %v", document, problems)
	case document == nil:
	case document.World != nil:
		checkModel(t, &sdf.Model{Pose: spatial.Identity(), Models: document.World.Models, Joints: document.World.Joints})
	case document.Model != nil:
		checkModel(t, document.Model)
	case document.Light == nil:
		t.Fatal("the document is empty")
	}
	if t.Failed() {
		t.Fatalf("from %s", data)
	}
}

// checkModel holds a description to what its users count on.
func checkModel(t *testing.T, model *sdf.Model) {
	t.Helper()
	links := linkPoses(model)
	for _, link := range model.Links {
		if !model.Pose.Mul(link.Pose).IsFinite() || !link.Inertial.Inertia.IsFinite() || !(link.Inertial.Mass >= 0) {
			t.Errorf("link %+v", link)
		}
	}
	for _, joint := range model.Joints {
		_, hasParent := links[model.Name+"::"+joint.Parent]
		_, hasChild := links[model.Name+"::"+joint.Child]
		if !hasChild || !hasParent && joint.Parent != sdf.WorldFrame || !joint.Pose.IsFinite() || !(joint.Axes[0].Direction.Length() > 0.999) {
			t.Errorf("joint %+v", joint)
		}
	}
	for _, nested := range model.Models {
		checkModel(t, nested)
	}
}

// The time per model is the same at each size if loading is linear.
func BenchmarkParse(b *testing.B) {
	const box = `<model name="box%d"><pose>%[1]d 0 0.5 0 0 0.3</pose><link name="body">
		<inertial><mass>1</mass><inertia><ixx>0.1</ixx><iyy>0.1</iyy><izz>0.1</izz></inertia></inertial>
		<collision name="collision"><geometry><box><size>1 1 1</size></box></geometry></collision>
		<visual name="visual"><geometry><box><size>1 1 1</size></box></geometry>
		<material><ambient>1 0 0 1</ambient><diffuse>1 0 0 1</diffuse></material></visual></link></model>`
	for _, count := range []int{300, 3000, 30000} {
		var body strings.Builder
		for i := range count {
			fmt.Fprintf(&body, box, i)
		}
		data := []byte(inWorld(body.String()))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, problems := loader.Parse(data, "field.sdf"); len(problems) > 0 {
					b.Fatal(problems)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/model")
		})
	}
}
