package mesh

import (
	"cmp"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	groupsOBJ = `mtllib my paints.mtl
v 0 0 0
v 2 0 0 # a comment
v 2 2 0
v 0 2 0 0.5 0.5 0.5
vt 0 0
vt 1 0.25
vn 0 0.6 0.8
o front door
usemtl red glass
f 1 2 \
  3
usemtl print
f -4/1/1 -2/2/1 -1/-1/-1
l 1 2
g handle
f 1//1 2//1 3//1 4//1
`
	paintsMTL = `newmtl red glass
Ka 0.1
d 0.25
Tr 0.5
Kd 1 0 0
Ns 50
Pr 0.125
newmtl print
Kd 0 0 0
map_Kd -s 2 3 1 -clamp off C:\Users\me\My Pictures\PICTURE.png
`
)

func TestOBJWithItsMaterialsInEveryForm(t *testing.T) {
	libraries := savedForms(t, paintsMTL)
	for i, content := range savedForms(t, groupsOBJ) {
		m := load(t, "é 1/meshes/a.obj", content, "é 1/meshes/My Paints.mtl", libraries[i], "é 1/materials/textures/picture.png", asPNG(t, swatch()))
		if len(m.Parts) != 3 || len(m.Problems) != 1 {
			t.Fatalf("got %d parts and %v", len(m.Parts), m.Problems)
		}
		expectError(t, m.Problems, "note: lines and points are ignored")
		glass, printed, handle := m.Parts[0], m.Parts[1], m.Parts[2]
		expectFlat(t, m, v(0, 0, 8))
		expectEqual(t, "names", []string{glass.Name, printed.Name, handle.Name}, []string{"front door", "front door", "handle"})
		expectEqual(t, "normals", []spatial.Vec3{glass.Normals[0], handle.Normals[0]}, []spatial.Vec3{v(0, 0, 1), v(0, 0.6, 0.8)})
		expectEqual(t, "vertices of a square", len(handle.Positions), 4)
		expectEqual(t, "glass", *glass.Material, Material{
			Ambient: grey(0.1), Diffuse: Color{1, 0, 0, 0.25}, Specular: grey(0), Emissive: grey(0),
			Shininess: 50, Lighting: true, PBR: true, Roughness: 0.125,
		})
		expectSwatch(t, printed.Material.AlbedoMap)
		expectEqual(t, "colour under the texture", printed.Material.Diffuse, grey(1))
		expectEqual(t, "repeat", printed.Material.Repeat, [2]float64{2, 3})
		expectEqual(t, "texture coordinates", printed.TexCoords, [][2]float32{{0, 1}, {1, 0.75}, {1, 0.75}})
	}
}

func TestMTLOptionsPlaceTheTexture(t *testing.T) {
	const obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0.125 0.25\nusemtl m\nf 1/1 2/1 3/1"
	// Where the picture is read, from its top left corner: (0.125·s + o, 1 - (0.25·s + o)).
	for options, want := range map[string][2]float64{
		"-bm 1.000000":                {0.125, 0.75},
		"-o 0.5":                      {0.625, 0.75},
		"-o 0.5 0.125 0":              {0.625, 0.625},
		"-s 2":                        {0.25, 0.75},
		"-s 0.5 1.5 1":                {0.0625, 0.625},
		"-o -0.125 0.25 0 -s 4 0.5 1": {0.375, 0.625},
	} {
		m := load(t, "a.obj", obj, "a.mtl", "newmtl m\nmap_Kd "+options+" p.png", "p.png", asPNG(t, swatch()))
		var got [2]float64
		for i, coordinate := range m.Parts[0].TexCoords[0] {
			at := float64(coordinate) * cmp.Or(m.Parts[0].Material.Repeat[i], 1)
			got[i] = at - math.Floor(at)
		}
		expectEqual(t, options, got, want)
		expectEqual(t, "problems of "+options, len(m.Problems), 0)
	}
	m := load(t, "a.obj", obj, "a.mtl", "newmtl m\nmap_Kd -clamp on -o left p.png", "p.png", asPNG(t, swatch()))
	expectError(t, m.Problems, "a.mtl:2: note: the option -clamp", `a.mtl:2: warning: -o is ignored: found "left"`)
}

func TestOBJConcaveFaceIsCutWithinItsOutline(t *testing.T) {
	const ell = "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\n"
	expectFlat(t, load(t, "a.obj", ell+"f 1 2 3 4 5 6"), v(0, -3, 0))
	expectFlat(t, load(t, "a.obj", ell+"f 1 6 5 4 3 2"), v(0, 3, 0))
}

func TestNormalsThatContradictTheirFacesAreReplaced(t *testing.T) {
	m := load(t, "a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0\nvn 0 0 -1\nf 1/1/1 2/1/1 3/1/1 4/1/1")
	expectFlat(t, m, v(0, 0, 1))
	expectEqual(t, "normal", m.Parts[0].Normals[5], v(0, 0, 1))
	expectEqual(t, "texture coordinates", m.Parts[0].TexCoords[5], [2]float32{0.5, 1})
}

func TestOBJTellsOfMaterialsThatItLacks(t *testing.T) {
	expectError(t, load(t, "a.obj", groupsOBJ).Problems, "a.obj:1: warning: the materials of")
	expectError(t, load(t, "a.obj", groupsOBJ, "my paints.mtl", "newmtl print").Problems, `a.obj:10: warning: the material "red glass"`)
	expectError(t, load(t, "a.obj", groupsOBJ, "my paints.mtl", "newmtl print\nKd 0,5 0 0").Problems, "error:", `my paints.mtl:2: found "0,5"`)
}

func TestDamagedOBJIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"f 1//1", "f 9//1", "a.obj:17: a face uses a vertex"},
		{"f 1//1", "f 0//1", "a.obj:17: a face uses a vertex"},
		{"f 1//1", "f 1//2", "a.obj:17: a face uses a normal"},
		{"f 1//1", "f -5//1", `a.obj:17: found "-5//1"`},
		{"v 2 2 0", "v 2 2", "a.obj:4: expected 3 numbers"},
		{"v 2 2 0", "v 2 inf 0", "a.obj:4: a vertex is at"},
	} {
		expectRefusal(t, "a.obj", edit(t, groupsOBJ, c[0], c[1]), c[2])
	}
	expectRefusal(t, "a.obj", "<html>Not found</html>", "no vertices")
}

func TestOBJConcaveFaceMayRepeatACorner(t *testing.T) {
	expectFlat(t, load(t, "a.obj", "v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 2 0 0\nf 1 2 2 3 4 5 6"), v(0, -3, 0))
}

func TestGlowMapShowsWithoutAColour(t *testing.T) {
	for mtl, want := range map[string]Color{"map_Ke a.png": grey(1), "Ke 0.5 0.5 0.5\nmap_Ke a.png": grey(0.5), "map_Ke a.png\nKe 0": grey(0)} {
		m := load(t, "a.obj", "mtllib a.mtl\nusemtl lamp\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "a.mtl", "newmtl lamp\n"+mtl, "a.png", asPNG(t, swatch()))
		expectEqual(t, mtl, m.Parts[0].Material.Emissive, want)
	}
}
