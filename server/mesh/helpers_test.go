package mesh

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pergola-sim/pergola/server/spatial"
)

var (
	v        = spatial.V
	unscaled = v(1, 1, 1)
)

// TestMain seeds the property tests. -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// edit replaces texts, given in pairs, each of which must be there.
func edit(t testing.TB, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("there is no %q to replace", pairs[i])
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

// write makes a folder of files, given as pairs of name and content, and returns the first's path.
func write(t testing.TB, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(folder, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(files[i+1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, files[0])
}

// load reads the first of some files, and checks what every mesh promises.
func load(t *testing.T, files ...string) *Mesh {
	t.Helper()
	m, err := new(Manager).Load(Source{Path: write(t, files...)})
	if err != nil {
		t.Fatal(err)
	}
	checkPromises(t, m)
	return m
}

func expectRefusal(t *testing.T, name, content string, parts ...string) {
	t.Helper()
	_, err := new(Manager).Load(Source{Path: write(t, name, content)})
	expectError(t, err, append(parts, name)...)
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func expectEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6), cmpopts.EquateComparable(new(Texture))); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func expectBounds(t *testing.T, m *Mesh, low, high spatial.Vec3) {
	t.Helper()
	gotLow, gotHigh := m.Bounds()
	expectEqual(t, "bounds", [2]spatial.Vec3{gotLow, gotHigh}, [2]spatial.Vec3{low, high})
}

// areas returns the sum of the triangles' areas as vectors and as numbers. They are
// equally long only if all triangles face one way.
func areas(m *Mesh) (facing spatial.Vec3, total float64) {
	for t := range m.Triangles(unscaled) {
		half := cross(t[0], t[1], t[2]).Scale(0.5)
		facing, total = facing.Add(half), total+half.Length()
	}
	return facing, total
}

func expectFlat(t *testing.T, m *Mesh, want spatial.Vec3) {
	t.Helper()
	facing, total := areas(m)
	expectEqual(t, "area as a vector", facing, want)
	expectEqual(t, "area", total, want.Length())
}

// checkPromises checks what the renderer and the physics rely on without looking.
func checkPromises(t *testing.T, m *Mesh) {
	t.Helper()
	promise := func(holds bool, what string) {
		if !holds {
			t.Helper()
			t.Fatalf("broken promise: %s", what)
		}
	}
	for _, p := range m.Parts {
		n := len(p.Positions)
		promise(len(p.Indices) > 0 && len(p.Indices)%3 == 0, "whole triangles")
		promise(len(p.Normals) == n && (p.TexCoords == nil || len(p.TexCoords) == n) && (p.Weights == nil || len(p.Weights) == n), "an entry for each vertex")
		for _, index := range p.Indices {
			promise(int(index) < n, "indices in range")
		}
		for i := range n {
			promise(p.Positions[i].IsFinite() && p.Normals[i].Length() > 0.999 && p.Normals[i].Length() < 1.001, "finite positions and unit normals")
		}
		for _, w := range p.Weights {
			sum := w.Shares[0] + w.Shares[1] + w.Shares[2] + w.Shares[3]
			promise(sum > 0.999 && sum < 1.001, "shares that add up to one")
			promise(m.Skeleton != nil && int(max(w.Joints[0], w.Joints[1], w.Joints[2], w.Joints[3])) < len(m.Skeleton.Joints), "joints in range")
		}
	}
	if clip, err := NewClip(m, m, "", 1); err == nil {
		promise(len(clip.InPlace().Matrices(nil, clip.TimeAt(0.3))) == len(m.Skeleton.Joints), "a matrix for each joint")
	}
}

// skinned returns where the vertices of a mesh's first part are drawn.
func skinned(m *Mesh, clip *Clip, time float64) []spatial.Vec3 {
	matrices, part := clip.Matrices(nil, time), m.Parts[0]
	points := make([]spatial.Vec3, len(part.Positions))
	for i, w := range part.Weights {
		for k, joint := range w.Joints {
			points[i] = points[i].AddScaled(matrices[joint].Apply(part.Positions[i]), float64(w.Shares[k]))
		}
	}
	return points
}

// swatch has red and green in its top row, and blue and a faint white below.
func swatch() *image.NRGBA {
	return &image.NRGBA{Rect: image.Rect(0, 0, 2, 2), Stride: 8, Pix: []byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 64}}
}

func asPNG(t testing.TB, picture image.Image) string {
	t.Helper()
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func expectSwatch(t *testing.T, texture *Texture) {
	t.Helper()
	if texture == nil {
		t.Fatal("there is no texture")
	}
	pixels, err := texture.Image()
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(pixels.Pix, swatch().Pix) || pixels.At(1, 0) != (color.NRGBA{G: 255, A: 255}) {
		t.Errorf("pixels = %v, want %v", pixels.Pix, swatch().Pix)
	}
}
