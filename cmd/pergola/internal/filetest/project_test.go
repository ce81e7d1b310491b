package filetest

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// formats names a file of the project for each text format that Pergola reads.
var formats = map[string]string{
	"SDF world": "world.sdf", "SDF model": "shelf/model.sdf", "URDF": "arm.urdf", "model.config": "shelf/model.config",
	"server.config": "server.config", "gui.config": "gui.config", "config.yaml": "fuel.yaml", "CSV": "heat.csv",
	"COLLADA": "shelf/meshes/side.dae", "OBJ": "shelf/meshes/board.obj", "MTL": "shelf/meshes/board.mtl",
	"STL": "shelf/meshes/post.stl", "script": "shelf/materials/scripts/shelf.material",
}

const picture = "shelf/materials/textures/chêne clair.png"

// project holds the content of files by their paths.
type project map[string]string

func newProject(t *testing.T) project {
	t.Helper()
	p, files := project{}, os.DirFS("testdata/project")
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, &image.Gray{Pix: []byte{77}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}))
	p[picture] = encoded.String()
	for _, name := range formats {
		content, err := fs.ReadFile(files, name)
		must(t, err)
		p[name] = strings.ReplaceAll(string(content), "\r\n", "\n") // as Git may check them out
	}
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open writes the project and opens all of it. It returns what was read, and the warnings and errors.
func (p project) open(t *testing.T, folderName string) (result string, problems problem.List) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), folderName)
	world := "world.sdf"
	for name, content := range p {
		if name == "fuel.yaml" {
			name = ".gz/fuel/config.yaml"
		} else if strings.EqualFold(name, world) {
			world = name
		}
		path := filepath.Join(folder, name)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
	}
	variables := map[string]string{"HOME": folder, "GZ_SIM_SERVER_CONFIG_PATH": filepath.Join(folder, "server.config")}
	getenv, report := func(name string) string { return variables[name] }, func(p problem.Problem) { problems.Add(p) }

	gui, found := guiconfig.Load(guiconfig.Source{File: filepath.Join(folder, "gui.config"), Getenv: getenv})
	problems.Add(found...)
	client := fuel.NewClient(fuel.Options{Getenv: getenv, Report: report})
	cache := client.CacheFolder(fuel.URL{Server: fuel.DefaultServer, Owner: "a", Kind: fuel.Models, Name: "b"})
	result = fmt.Sprintf("%+v\n%s %+v\n%v %s\n", gui.Window, gui.Plugins[0].Name, gui.Plugins[0].Card, client.Servers(), filepath.ToSlash(cache))

	srv, err := server.New(server.Config{File: filepath.Join(folder, world), Getenv: getenv, Report: report})
	if problems.Add(problem.From(err, problem.Place{})...); err == nil {
		result += run(t, srv)
		srv.Close()
	}
	return result, slices.DeleteFunc(problems, func(p problem.Problem) bool { return p.Severity == problem.Note })
}

// run takes some steps, and describes the sensor's readings and each entity.
func run(t *testing.T, srv *server.Server) string {
	t.Helper()
	var out strings.Builder
	inbox := transport.NewInbox()
	node := srv.Bus().NewNodeWithInbox(inbox)
	defer node.Close()
	_, err := transport.Subscribe(node, "/heat", func(heat *msgs.Double) { fmt.Fprintln(&out, "heat", heat.GetData()) })
	must(t, err)
	srv.Step(20)
	inbox.Drain()
	view := srv.View()
	for e := range component.Name.All(view) {
		fmt.Fprintln(&out, component.ScopedName(view, e), component.WorldPose(view, e), component.Static.Has(view, e), component.Inertial.Of(view, e))
		if material, ok := component.Material.Get(view, e); ok {
			fmt.Fprintln(&out, describe(t, &material))
		}
		if shape := component.Geometry.Of(view, e); shape.Mesh != nil {
			for _, part := range shape.Mesh.Parts {
				fmt.Fprintln(&out, part.Name, part.Positions, part.Indices, shape.Scale, describe(t, part.Material))
			}
		}
	}
	return out.String()
}

func describe(t *testing.T, m *mesh.Material) string {
	t.Helper()
	if m == nil || m.AlbedoMap == nil {
		return "no texture"
	}
	pixels, err := m.AlbedoMap.Image()
	must(t, err)
	return fmt.Sprint(m.Diffuse, m.Lighting, m.DoubleSided, fmt.Sprintf(" pixels %d", pixels.Pix))
}
