package sdftext

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
)

// printed writes files into a folder, and prints the one at a path in it. FOLDER stands for that folder.
func printed(t *testing.T, path string, files map[string]string) string {
	t.Helper()
	folder, tree := t.TempDir(), fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	finder, path := resource.NewFinder(func(string) string { return "" }), filepath.Join(folder, path)
	if err := Check(finder, path).Err(); err != nil {
		t.Fatal(err)
	}
	text, problems := Print(finder, path, false)
	if problems = slices.DeleteFunc(problems, func(p problem.Problem) bool { return strings.Contains(p.Message, "merged") }); len(problems) > 0 {
		t.Error(problems)
	}
	return strings.ReplaceAll(regexp.MustCompile(`\n *`).ReplaceAllString(text, ""), filepath.ToSlash(folder), "FOLDER")
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %s in\n%s", part, text)
		}
	}
}

func TestAModelsFileIsFoundAsTheLoaderFindsIt(t *testing.T) {
	wantParts(t, printed(t, ".", map[string]string{
		"model.config": `<model><sdf version="1.11">SDF\Lamp.SDF</sdf></model>`,
		"sdf/lamp.sdf": `<sdf version="1.11"><light name="lamp"/></sdf>`,
	}), "<light name='lamp'/>")
}

func TestAnOldFileKeepsItsMeaning(t *testing.T) {
	for name, c := range map[string]struct{ version, world, want string }{
		"a sensor's frame is a setting": {
			"1.6", `<model name="m"><frame name="old"/><link name="l"/><joint name="j" type="fixed"><parent>world</parent><child>l</child>
			<sensor name="s" type="force_torque"><frame name="old"/><force_torque><frame>parent</frame></force_torque></sensor></joint></model>`,
			"<model name='m'><link name='l'/><joint name='j' type='fixed'><parent>world</parent><child>l</child>" +
				"<sensor name='s' type='force_torque'><force_torque><frame>parent</frame></force_torque></sensor>",
		},
		"a custom element is left alone": {
			"1.4", `<acme:arm><axis>z</axis><frame name="tool"/></acme:arm>`, "<acme:arm><axis>z</axis><frame name='tool'/></acme:arm>",
		},
		"relative_to beats frame": {
			"1.6", `<model name="m"><link name="a"/><link name="b"/><link name="c"><pose frame="a" relative_to="b"/></link></model>`,
			"<pose relative_to='b'/>",
		},
		"the default profile gives the gravity": {
			"1.5", `<physics name="a"><gravity>0 0 -1</gravity></physics><physics name="b" default="true"><gravity>0 0 -2</gravity></physics>`,
			"<physics name='a'/><physics name='b' default='true'/><gravity>0 0 -2</gravity></world>",
		},
		"the world's own gravity wins": {
			"1.5", `<gravity>0 0 -1</gravity><physics><gravity>0 0 -2</gravity></physics>`, "<gravity>0 0 -1</gravity><physics/></world>",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := `<sdf version="` + c.version + `"><world name="w">` + c.world + `</world></sdf>`
			wantParts(t, printed(t, "w.sdf", map[string]string{"w.sdf": file}), c.want)
		})
	}
}

func TestWhatAnIncludedFileNamesIsStillFound(t *testing.T) {
	const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	visual := func(name, uri string) string {
		return `<visual name="` + name + `"><geometry><mesh><uri>` + uri + `</uri></mesh></geometry></visual>`
	}
	text := printed(t, "w.sdf", map[string]string{
		"w.sdf":                   `<sdf version="1.11"><world name="w"><include><uri>parts/cart</uri></include></world></sdf>`,
		"parts/cart/model.config": `<model><sdf version="1.11">model.sdf</sdf></model>`,
		"parts/cart/model.sdf": `<sdf version="1.11"><model name="cart"><include merge="true"><uri>model://cart/seat.sdf</uri></include><link name="l">` +
			visual("beside", "a.obj") + visual("near", "model://cart/b.obj") + visual("forgiven", `Meshes\C.obj`) +
			visual("shared", "model://parts/cart/a.obj") + visual("memory", "name://cart") +
			`<visual name="painted"><geometry><box/></geometry><material><script><uri>model://cart/scripts</uri><name>Paint</name></script></material></visual>
			</link></model></sdf>`,
		"parts/cart/seat.sdf":           `<sdf version="1.11"><model name="seat"><link name="seat"/></model></sdf>`,
		"parts/cart/scripts/a.material": "material Paint {}",
		"parts/cart/a.obj":              triangle,
		"parts/cart/b.obj":              triangle,
		"parts/cart/meshes/c.obj":       triangle,
	})
	wantParts(t, text, ">FOLDER/parts/cart/a.obj<", ">FOLDER/parts/cart/b.obj<", ">FOLDER/parts/cart/seat.sdf<",
		">FOLDER/parts/cart/scripts<", ">model://parts/cart/a.obj<", ">name://cart<")
	wantParts(t, strings.ToLower(text), ">folder/parts/cart/meshes/c.obj<") // A file system may forgive the case itself.
}
