package app

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const dropAdvice = "drop a world, a log, a model's file or folder, a URDF file, or a .dae, .stl, .obj, .gltf or .glb mesh"

func isMesh(path string) bool {
	return slices.Contains([]string{".dae", ".stl", ".stla", ".stlb", ".obj", ".gltf", ".glb"}, strings.ToLower(filepath.Ext(path)))
}

// dropped opens a world, and lets the user place anything else in the one that is shown.
func (s *shell) dropped(_ fyne.Position, files []fyne.URI) {
	if len(files) == 0 {
		return
	}
	path := files[0].Path()
	if len(files) > 1 {
		s.Notify("One file at a time", fmt.Sprintf("%s is used, and the other %d are not.", filepath.Base(path), len(files)-1))
	}
	go func() {
		request, isWorld, err := examine(path)
		host.Do(s.ctx, func() {
			s.start.Hide()
			switch {
			case err != nil:
				problem.Reporter(s.Report).All(problem.From(err, problem.Place{File: path}))
			case isWorld || s.world == nil && request.SDF == "":
				s.openFile(path)
			case s.world == nil || !s.world.hub.Emit(request):
				s.Report(problem.Place{File: path}.Errorf("it cannot be placed without a world and the Spawn plugin").Advise("add that from the Plugins menu"))
			}
		})
	}()
}

// examine works out what a file is.
func examine(path string) (request plugin.SpawnRequested, isWorld bool, err error) {
	unknown := problem.Place{File: path}.Errorf("this is nothing that can be opened or inserted").Advise(dropAdvice)
	info, err := os.Stat(path)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return request, false, err
	case isLog(path):
		return request, true, nil
	case info.IsDir():
		return plugin.SpawnRequested{URI: path}, false, nil
	case filepath.Base(path) == "model.config":
		return plugin.SpawnRequested{URI: filepath.Dir(path)}, false, nil
	case !info.Mode().IsRegular():
		return request, false, unknown
	case isMesh(path):
		request.SDF, err = meshModel(path)
		return request, false, err
	case !slices.Contains([]string{".sdf", ".world", ".urdf", ".xacro", ".xml"}, extension):
		return request, false, unknown
	}
	document, err := xmlfile.Read(path)
	if err != nil {
		return request, false, err
	}
	root := document.Roots()[0]
	if root.Name() != "sdf" && root.Name() != "robot" {
		return request, false, unknown
	}
	return plugin.SpawnRequested{URI: path}, root.Child("world") != nil, nil
}

// meshModel returns a static model that stands on the point that is clicked.
func meshModel(path string) (string, error) {
	shape, err := new(mesh.Manager).Load(mesh.Source{Path: path})
	if err != nil {
		return "", err
	}
	low, high := shape.Bounds()
	name := strings.Trim(strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ":", "_"), "_ ")
	if name == "" || name == "world" {
		name = "mesh"
	}
	return fmt.Sprintf(`<sdf version="1.11">
  <model name="%s">
    <static>true</static>
    <link name="link">
      <pose>%g %g %g 0 0 0</pose>
      <visual name="visual">%[5]s</visual>
      <collision name="collision">%[5]s</collision>
    </link>
  </model>
</sdf>`, html.EscapeString(name), 0-(low.X+high.X)/2, 0-(low.Y+high.Y)/2, 0-low.Z,
		"<geometry><mesh><uri>"+html.EscapeString(path)+"</uri></mesh></geometry>"), nil
}
