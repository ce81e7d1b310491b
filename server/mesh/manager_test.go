package mesh

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/pergola-sim/pergola/server/spatial"
)

func TestFileIsParsedOnceUntilItChanges(t *testing.T) {
	var manager Manager
	source := Source{Path: write(t, "a.stl", textTriangle)}
	loaded := make([]*Mesh, 8)
	var callers sync.WaitGroup
	for i := range loaded {
		callers.Go(func() { loaded[i], _ = manager.Load(source) })
	}
	callers.Wait()
	for _, m := range loaded {
		if m == nil || m != loaded[0] {
			t.Fatalf("got the meshes %v, want one", loaded)
		}
	}
	if err := os.WriteFile(source.Path, []byte(edit(t, textTriangle, "3e0", "7")), 0o600); err != nil {
		t.Fatal(err)
	}
	changed, err := manager.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	expectBounds(t, changed, v(0, 0, 1), v(2, 7, 1))
	expectBounds(t, loaded[0], v(0, 0, 1), v(2, 3, 1))
}

func TestSubmeshKeepsAllPartsOfItsName(t *testing.T) {
	var manager Manager
	path := write(t, "a.dae", sample(t, "panels.dae"))
	get := func(name string, center bool) *Mesh {
		m, err := manager.Load(Source{Path: path, Submesh: name, Center: center})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	expectBounds(t, get("mirrored", true), v(-0.5, -0.5, 0), v(0.5, 0.5, 0))
	expectBounds(t, get("mirrored", false), v(4, 0, 0), v(5, 1, 0))
	expectFlat(t, get("mirrored", false), v(0, 0, 1))
	if first, second := get("turned", true), get("turned", true); first != second {
		t.Error("the instances of a submesh do not share it")
	}
	_, err := manager.Load(Source{Path: path, Submesh: "mirored"})
	expectError(t, err, `a.dae: there is no submesh "mirored"; did you mean "mirrored"?`)
	_, err = manager.Load(Source{Path: path, Submesh: "wheel"})
	expectError(t, err, `there are ["mirrored" "turned"]`)
}

func TestAnEarlierVersionOfAFileIsLetGo(t *testing.T) {
	var manager Manager
	text := sample(t, "panels.dae")
	path := write(t, "a.dae", text)
	load := func() weak.Pointer[Mesh] {
		m, err := manager.Load(Source{Path: path, Submesh: "turned"})
		if err != nil {
			t.Fatal(err)
		}
		return weak.Make(m)
	}
	for change, apply := range map[string]func() error{
		"content": func() error { text += "\n"; return os.WriteFile(path, []byte(text), 0o600) },
		"mode":    func() error { return os.Chmod(path, 0o640) },
	} {
		earlier := load()
		if err := apply(); err != nil {
			t.Fatal(err)
		}
		latest := load()
		if runtime.GC(); earlier.Value() != nil || latest.Value() == nil {
			t.Errorf("after a change of %s, the manager holds the submeshes %p and %p", change, earlier.Value(), latest.Value())
		}
		runtime.KeepAlive(&manager)
	}
}

func TestRegisteredMeshIsACheckedCopy(t *testing.T) {
	var manager Manager
	if _, err := manager.Load(Source{Path: "name://ramp"}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("before it is registered, got %v", err)
	}
	part := Part{Positions: []spatial.Vec3{v(0, 0, 0), v(2, 0, 0), v(0, 1, 0)}, Indices: []uint32{0, 1, 2}}
	if err := manager.Register("ramp", part); err != nil {
		t.Fatal(err)
	}
	part.Positions[1].X, part.Indices[2] = 9, 3
	expectError(t, manager.Register("ramp", part), `part 0 of the mesh "ramp": a face uses a vertex`)
	m, err := manager.Load(Source{Path: "name://ramp"})
	if err != nil {
		t.Fatal(err)
	}
	checkPromises(t, m)
	expectFlat(t, m, v(0, 0, 1))
}

func TestTooManyTrianglesAreRefusedBeforeTheyAreBuilt(t *testing.T) {
	corners := strings.Repeat("1 2 3 ", maxTriangles/3+2)
	for name, content := range map[string]string{
		"a.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + strings.Repeat("f "+corners[:600]+"\n", maxTriangles/298+1),
		"a.dae": inCOLLADA("<tristrips><in/><p>" + corners + "</p></tristrips>"),
	} {
		before := allocatedBytes()
		expectRefusal(t, name, content, "limit of 4000000 triangles")
		if used := allocatedBytes() - before; used > 200<<20 {
			t.Errorf("refusing %s took %d MiB", name, used>>20)
		}
	}
}

func TestWhatIsNoMeshFileIsRefused(t *testing.T) {
	path := write(t, "a.fbx", "")
	if _, err := new(Manager).Load(Source{Path: path}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("another format gave %v", err)
	}
	_, err := new(Manager).Load(Source{Path: filepath.Dir(path)})
	expectError(t, err, "not a plain file")
	if err := os.Truncate(path, maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	_, err = new(Manager).Load(Source{Path: path})
	expectError(t, err, "a.fbx: the file is larger than the limit of 256 MiB")
}

func TestMeshIsReadAgainWhenAFileThatItNamesChanges(t *testing.T) {
	const painted = "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"
	picture := asPNG(t, swatch())
	for name, c := range map[string]struct {
		files         []string
		mended, whole string
	}{
		"damaged MTL":     {[]string{"a.obj", painted, "a.mtl", "newmtl paint\nKd 0,5"}, "a.mtl", "newmtl paint\nKd 0.5 0 0"},
		"missing MTL":     {[]string{"a.obj", painted}, "a.mtl", "newmtl paint"},
		"damaged texture": {[]string{"a.obj", painted, "a.mtl", "newmtl paint\nmap_Kd a.png", "a.png", picture[:40]}, "a.png", picture},
		"missing texture": {[]string{"meshes/a.obj", painted, "meshes/a.mtl", "newmtl paint\nmap_Kd C:\\art\\a.png", "materials/textures/b.png", ""}, "../materials/textures/a.png", picture},
		"missing buffer":  {[]string{"a.gltf", legJSON, "a picture.png", picture}, "leg.bin", legBuffer()},
	} {
		var manager Manager
		source := Source{Path: write(t, c.files...)}
		if m, err := manager.Load(source); err == nil && len(m.Problems) == 0 {
			t.Fatalf("%s: there is nothing to mend", name)
		}
		if err := os.WriteFile(filepath.Join(filepath.Dir(source.Path), c.mended), []byte(c.whole), 0o600); err != nil {
			t.Fatal(err)
		}
		m, err := manager.Load(source)
		if err != nil || len(m.Problems) > 0 {
			t.Errorf("%s: once it is mended, got %v and the mesh %+v", name, err, m)
		}
		if again, _ := manager.Load(source); again != m {
			t.Errorf("%s: the mesh is read again with no change", name)
		}
	}
}
