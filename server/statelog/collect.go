package statelog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
)

// modelDepth is how many folders above a file its model.config is sought.
const modelDepth = 4

// collector notes where the files that entities name were found, and copies them if asked to.
type collector struct {
	finder *resource.Finder
	meshes *mesh.Manager
	// folder is the log's, or empty if nothing is copied.
	folder string
	report problem.Reporter
	seen   map[string]bool
	uris   *regexp.Regexp
	// copies names what has been copied, from the log's folder.
	copies []string
}

func newCollector(loader sdf.Loader, folder string, copies bool, report problem.Reporter) *collector {
	c := &collector{
		finder: loader.Finder.Offline(func() {}), meshes: loader.Meshes, report: report, seen: map[string]bool{},
		uris: regexp.MustCompile(`>([^<>]*\.[A-Za-z][^<>]*)</(?:uri|filename|\w+_map|diffuse|normal)>`),
	}
	if copies {
		c.folder = folder
	}
	return c
}

// source returns the Files component for an encoded source, or nil if that names none.
func (c *collector) source(data []byte) []byte {
	from, text, _ := bytes.Cut(data, []byte("\n"))
	found := map[string]string{}
	for _, match := range c.uris.FindAllSubmatch(text, -1) {
		written := string(match[1])
		if path, err := c.finder.File(strings.TrimSpace(html.UnescapeString(written)), string(from)); err == nil {
			found[written] = c.keep(path)
		}
	}
	if len(found) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(found) // Strings cannot fail.
	return encoded
}

// geometry names a shape's file so that Gazebo finds it from any folder, or on Fuel.
func (c *collector) geometry(view ecs.View, e ecs.Entity, data []byte) []byte {
	geometry := component.Geometry.Of(view, e)
	if !exists(geometry.Source.Path) {
		return data
	}
	geometry.Source.Path = c.keep(geometry.Source.Path)
	uri := component.Element.Of(view, e).Child("geometry").Child("mesh").Child("uri").Text()
	if c.folder == "" && strings.HasPrefix(uri, "https://") {
		geometry.Source.Path = uri
	}
	if renamed, err := proto.Marshal(msgs.NewGeometry(geometry)); err == nil {
		return renamed
	}
	return data
}

// keep copies a file with what it needs, and returns its absolute path.
func (c *collector) keep(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if c.folder == "" || c.seen[path] {
		return path
	}
	if model := modelFolder(path); model != "" && !c.seen[model] {
		c.seen[model] = true
		c.copyFolder(model)
	}
	c.copyFile(path)
	for _, companion := range c.companions(path) {
		c.copyFile(companion)
	}
	return path
}

func modelFolder(path string) string {
	for range modelDepth {
		if path = filepath.Dir(path); resource.Manifest(path) != "" {
			return path
		}
	}
	return ""
}

// companions returns the files that a mesh reads. Its whole folder will not do, as that may be the user's home.
func (c *collector) companions(path string) (paths []string) {
	loaded, err := c.meshes.Load(mesh.Source{Path: path})
	if err != nil {
		return nil // It is a picture.
	}
	for _, p := range loaded.Parts {
		if m := p.Material; m != nil {
			for _, texture := range []*mesh.Texture{m.AlbedoMap, m.EmissiveMap, m.LightMap, m.NormalMap, m.RoughnessMap, m.MetalnessMap} {
				if texture != nil && texture.Path() != "" {
					paths = append(paths, texture.Path())
				}
			}
		}
	}
	extension := map[string]string{".obj": ".mtl", ".gltf": ".bin"}[strings.ToLower(filepath.Ext(path))]
	if extension == "" {
		return paths
	}
	content, _ := os.ReadFile(path)                 // It has just been read.
	neighbours, _ := os.ReadDir(filepath.Dir(path)) // Likewise.
	for _, neighbour := range neighbours {
		if name := neighbour.Name(); strings.EqualFold(filepath.Ext(name), extension) && bytes.Contains(content, []byte(name)) {
			paths = append(paths, filepath.Join(filepath.Dir(path), name))
		}
	}
	return paths
}

func (c *collector) copyFolder(folder string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case err != nil:
			c.fail(path, err)
		case !entry.IsDir():
			c.copyFile(path)
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || exists(filepath.Join(path, FileName))):
			return fs.SkipDir // hidden, or a log
		}
		return nil
	})
}

func (c *collector) copyFile(path string) {
	if info, err := os.Stat(path); c.seen[path] || err != nil || !info.Mode().IsRegular() {
		return
	}
	c.seen[path] = true
	target := mirrored(c.folder, path)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		c.fail(path, err)
		return
	}
	file, err := os.Create(target)
	if err == nil {
		err = cmp.Or(copyContent(file, path), file.Close())
	}
	if err != nil {
		_ = os.Remove(target) // Half a file would hide the original from a player.
		c.fail(path, err)
	} else if name, err := filepath.Rel(c.folder, target); err == nil {
		c.copies = append(c.copies, filepath.ToSlash(name))
	}
}

func (c *collector) fail(path string, err error) {
	c.report(problem.Place{File: path}.Warningf("this is not copied into the log: %v", err).Advise("a player will look for it here"))
}

// mirrored returns where a log keeps its copy of a file.
func mirrored(folder, path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Join(folder, strings.TrimPrefix(path, filepath.VolumeName(path)))
}
