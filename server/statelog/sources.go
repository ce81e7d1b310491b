package statelog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"path/filepath"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/internal/uripath"
	"github.com/pergola-sim/pergola/server/msgs"
)

// source returns the SDF from which an entity's meshes and textures are loaded, as the
// component of that kind would hold it, or nil if it needs none.
func (s *stage) source(e, parent *entity) (kind uint64, source []byte) {
	switch {
	case s.decoder.Loader == nil:
		return 0, nil
	case e.has(actorSourceKind):
		return actorSourceKind, s.relocate(e.get(actorSourceKind), e.get(filesKind))
	case e.has(visualSourceKind):
		return visualSourceKind, s.relocate(e.get(visualSourceKind), e.get(filesKind))
	case parent.has(actorSourceKind): // The actor brings its skin.
		return 0, nil
	}
	shape, material := s.sourceOfGeometry(e.get(geometryKind)), s.sourceOfMaterial(e.get(materialKind))
	if shape == "" && material == "" {
		return visualSourceKind, nil
	}
	return visualSourceKind, fmt.Appendf(nil,
		"%s\n"+`<sdf version="1.12"><model name="m"><link name="l"><visual name="v"><geometry>%s</geometry>%s</visual></link></model></sdf>`,
		filepath.Join(s.folder, FileName), cmp.Or(shape, "<empty/>"), material)
}

// locate returns the log's copy of a file, or else the file as it was named.
func (s *stage) locate(uri string) string {
	scheme, path := uripath.Split(uri)
	if (scheme == "" || scheme == "file://") && (strings.HasPrefix(path, "/") || filepath.IsAbs(path)) {
		if copied := mirrored(s.folder, path); exists(copied) {
			return copied
		}
	}
	return uri
}

// relocate points a source at the files that the recording used, where they are still to be had.
// The rest are left to the search paths and Fuel.
func (s *stage) relocate(source, files []byte) []byte {
	from, text, _ := bytes.Cut(source, []byte("\n"))
	var found map[string]string
	_ = json.Unmarshal(files, &found) // Without it, all are left to the search paths.
	for uri, path := range found {
		if path = s.locate(path); exists(path) {
			text = bytes.ReplaceAll(text, []byte(">"+uri+"</"), []byte(">"+html.EscapeString(path)+"</"))
		}
	}
	return fmt.Appendf(nil, "%s\n%s", s.locate(string(from)), text)
}

// sourceOfGeometry serves for Gazebo's logs and for collisions, which name only a file.
func (s *stage) sourceOfGeometry(data []byte) string {
	var geometry msgs.Geometry
	if proto.Unmarshal(data, &geometry) != nil {
		return ""
	}
	uri := func(filename string) string { return "<uri>" + html.EscapeString(s.locate(filename)) + "</uri>" }
	vector := func(name string, v *msgs.Vector3D) string {
		if v == nil {
			return ""
		}
		return fmt.Sprintf("<%s>%v %v %v</%[1]s>", name, v.GetX(), v.GetY(), v.GetZ())
	}
	var shape string
	switch mesh, heightmap := geometry.GetMesh(), geometry.GetHeightmap(); {
	case mesh.GetFilename() != "":
		if shape = uri(mesh.GetFilename()) + vector("scale", mesh.GetScale()); mesh.GetSubmesh() != "" {
			shape += fmt.Sprintf("<submesh><name>%s</name><center>%v</center></submesh>", html.EscapeString(mesh.GetSubmesh()), mesh.GetCenterSubmesh())
		}
		shape = "<mesh>" + shape + "</mesh>"
	case heightmap.GetFilename() != "":
		shape = "<heightmap>" + uri(heightmap.GetFilename()) + vector("size", heightmap.GetSize()) + vector("pos", heightmap.GetOrigin()) + "</heightmap>"
	}
	return shape
}
