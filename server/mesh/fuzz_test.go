package mesh

import (
	"encoding/binary"
	"path/filepath"
	"runtime/metrics"
	"testing"
)

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// fuzz calls read, which must not panic, hang or allocate much more than a mesh at the limits needs.
func fuzz(f *testing.F, seeds []string, read func(t *testing.T, data []byte)) {
	f.Helper()
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := allocatedBytes()
		read(t, data)
		if used := allocatedBytes() - before; used > 1<<30 {
			t.Fatalf("%d bytes took %d MiB", len(data), used>>20)
		}
	})
}

// fuzzMesh goes round the manager's cache, which would turn a panic into an error.
func fuzzMesh(f *testing.F, name string, seeds ...string) {
	f.Helper()
	path := filepath.Join(f.TempDir(), "model", "meshes", name)
	leg, err := new(Manager).Load(Source{Path: "testdata/leg.dae"})
	if err != nil {
		f.Fatal(err)
	}
	fuzz(f, seeds, func(t *testing.T, data []byte) {
		m, err := (&reading{path: path, manager: &Manager{}}).readMesh(data)
		if err != nil {
			return
		}
		checkPromises(t, m)
		if clip, err := NewClip(leg, m, "", 1); err == nil {
			skinned(leg, clip, clip.TimeAt(1))
		}
	})
}

func FuzzCOLLADA(f *testing.F) {
	fuzzMesh(f, "a.dae", sample(f, "panels.dae"), sample(f, "leg.dae"),
		inCOLLADA(`<polygons><in/><ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons><tristrips><in/><p>0 1 3 2</p></tristrips>`))
}

func FuzzSTL(f *testing.F)  { fuzzMesh(f, "a.stl", textTriangle, binaryTriangles(2, 2, 3)) }
func FuzzOBJ(f *testing.F)  { fuzzMesh(f, "a.obj", groupsOBJ) }
func FuzzGLTF(f *testing.F) { fuzzMesh(f, "a.glb", embeddedLeg(f), legGLB(f)) }
func FuzzBVH(f *testing.F)  { fuzzMesh(f, "a.bvh", sample(f, "kick.bvh")) }

func FuzzMTL(f *testing.F) {
	path := filepath.Join(f.TempDir(), "model", "meshes", "a.mtl")
	fuzz(f, []string{paintsMTL}, func(t *testing.T, data []byte) {
		obj := objFile{reading: &reading{path: path, manager: &Manager{}}, materials: map[string]*mtlMaterial{}}
		_ = obj.readMTL(path, data) // what came before an error is used all the same
		for _, material := range obj.materials {
			checkMaterial(t, *material.Material)
		}
	})
}

func FuzzScript(f *testing.F) {
	fuzz(f, []string{crateScript}, func(t *testing.T, data []byte) {
		file, err := readScript("a.material", data)
		if err != nil {
			return
		}
		for name := range file.materials {
			var material Material
			(&scriptReading{reading: reading{manager: &Manager{}}, files: []*scriptFile{file}}).apply(name, &material, nil)
			checkMaterial(t, material)
		}
	})
}

// checkMaterial finds a NaN, with which a material could not key a cache.
func checkMaterial(t *testing.T, material Material) {
	t.Helper()
	if !map[Material]bool{material: true}[material] {
		t.Fatalf("%v does not equal itself", material)
	}
}

func FuzzPicture(f *testing.F) {
	fuzz(f, append(swatchTGAs(), asPNG(f, swatch()), orangeJPEG(f)), func(t *testing.T, data []byte) {
		texture := (&reading{}).embeddedTexture(data)
		if texture == nil {
			return
		}
		if pixels, err := texture.Image(); err == nil && len(pixels.Pix) != 4*pixels.Rect.Dx()*pixels.Rect.Dy() {
			t.Fatalf("%v has %d bytes", pixels.Rect, len(pixels.Pix))
		}
	})
}

// FuzzExtrude takes two bytes for a point, and a zero point to end an outline.
func FuzzExtrude(f *testing.F) {
	fuzz(f, []string{"\x01\x01\x09\x01\x09\x09\x01\x09\x00\x00\x03\x03\x05\x03\x04\x05"}, func(t *testing.T, data []byte) {
		polylines := []Polyline{{Height: 1}}
		for ; len(data) >= 2; data = data[2:] {
			if last := &polylines[len(polylines)-1]; binary.BigEndian.Uint16(data) != 0 {
				last.Points = append(last.Points, [2]float64{float64(data[0]), float64(data[1])})
			} else {
				polylines = append(polylines, Polyline{})
			}
		}
		if m, err := Extrude(polylines); err == nil {
			checkPromises(t, m)
		}
	})
}
