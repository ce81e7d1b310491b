package mesh

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

func loadPanels(t *testing.T, edits ...string) *Mesh {
	t.Helper()
	return load(t, "a.dae", edit(t, sample(t, "panels.dae"), edits...), "picture.png", asPNG(t, swatch()))
}

// inCOLLADA puts faces over the corners of a square of side 3, and of one of side 1 in its middle.
func inCOLLADA(faces string) string {
	return `<COLLADA><library_geometries><geometry id="g"><mesh>
		<source id="p"><float_array>0 0 0 3 0 0 3 3 0 0 3 0  1 1 0 2 1 0 2 2 0 1 2 0</float_array></source>
		<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>` +
		strings.ReplaceAll(faces, "<in/>", `<input semantic="VERTEX" source="#v"/>`) + `
		</mesh></geometry></library_geometries><library_visual_scenes><visual_scene>
		<node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes></COLLADA>`
}

func TestCOLLADAPlacesInstancesInMetresAndLeavesTheUpAxis(t *testing.T) {
	m := loadPanels(t)
	if len(m.Parts) != 4 || len(m.Problems) > 0 {
		t.Fatalf("got %d parts and %v", len(m.Parts), m.Problems)
	}
	turned, mirrored := &Mesh{Parts: m.Parts[:2]}, &Mesh{Parts: m.Parts[2:]}
	expectEqual(t, "names", []string{m.Parts[1].Name, m.Parts[2].Name}, []string{"turned", "mirrored"})
	expectBounds(t, turned, v(-1, 0, 2), v(0, 3, 2))
	expectBounds(t, mirrored, v(4, 0, 0), v(5, 1, 0))
	expectFlat(t, mirrored, v(0, 0, 1))
	for _, part := range m.Parts {
		expectEqual(t, "normal", part.Normals[0], v(0, 0, 1))
	}
}

func TestCOLLADAAccessorChoosesItsNumbers(t *testing.T) {
	const xyz = `<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>`
	file := func(numbers, attributes, params string) string {
		return edit(t, inCOLLADA(`<triangles><in/><p>0 1 2</p></triangles>`), "0 0 0 3 0 0 3 3 0 0 3 0  1 1 0 2 1 0 2 2 0 1 2 0</float_array>",
			numbers+`</float_array><technique_common><accessor `+attributes+`>`+params+`</accessor></technique_common>`)
	}
	for _, c := range [][3]string{
		{"9 9  0 0 1  2 0 1  0 4 1", `offset="2" stride="3"`, xyz},
		{"9 9  0 0 1  2 0 1  0 4 1", `offset="2"`, ""},
		{"9 9 0 0 1  9 9 2 0 1  9 9 0 4 1", `offset="2" stride="5"`, xyz},
		{"9 0 0 1  9 2 0 1  9 0 4 1", `stride="4"`, `<param type="float"/>` + xyz},
		{"0 0 1  2 0 1  0 4 1", `stride="3"`, strings.Repeat(`<param type="float"/>`, 3)},
	} {
		expectBounds(t, load(t, "a.dae", file(c[0], c[1], c[2])), v(0, 0, 1), v(2, 4, 1))
	}
	expectRefusal(t, "a.dae", file("0 0 0", `offset="4"`, xyz), "a.dae:2", "is 4, but its array has only 3 numbers")
	expectRefusal(t, "a.dae", file("0 0 0", `offset="-1"`, xyz), "a.dae:2", "expected a whole number")
}

func TestCOLLADANormalsStayPerpendicularUnderStretch(t *testing.T) {
	m := loadPanels(t, `count="3">0 0 1`, `count="3">1 0 1`)
	expectEqual(t, "normal", m.Parts[1].Normals[0], v(0, 1, 3).Normalized())
}

func TestCOLLADAMatrixOutranksOtherTransformsAsInGazebo(t *testing.T) {
	m := loadPanels(t, "<matrix>", "<translate>0 0 700</translate><matrix>")
	expectBounds(t, &Mesh{Parts: m.Parts[2:]}, v(4, 0, 0), v(5, 1, 0))
	expectError(t, m.Problems, "note: in a <node> with a <matrix>")
}

func TestCOLLADAMaterials(t *testing.T) {
	m := loadPanels(t)
	expectEqual(t, "glass", *m.Parts[0].Material, Material{
		Ambient: grey(0.4), Diffuse: Color{0, 0, 1, 0.25}, Specular: grey(0.25), Emissive: grey(0), Shininess: 32, Lighting: true,
	})
	printed := m.Parts[1]
	expectSwatch(t, printed.Material.AlbedoMap)
	expectEqual(t, "colour under the texture", printed.Material.Diffuse, grey(1))
	expectEqual(t, "texture coordinates", printed.TexCoords, [][2]float32{{0, 1}, {1, 0.75}, {0, 0}})
	if m.Parts[3].Material != printed.Material {
		t.Error("the instances do not share their material")
	}
}

func TestTextureColoursTheGlowOfAnOldMaterial(t *testing.T) {
	m := loadPanels(t, "<lambert>", "<lambert><emission><color>1 1 1 1</color></emission>")
	expectSwatch(t, m.Parts[1].Material.EmissiveMap)
}

func TestCOLLADATransparency(t *testing.T) {
	for mode, alpha := range map[string]float64{``: 1, `opaque="A_ZERO"`: 0.75, `opaque="RGB_ONE"`: 0.5, `opaque="RGB_ZERO"`: 0.5} {
		expectEqual(t, mode, loadPanels(t, `opaque="A_ONE"`, mode).Parts[0].Material.Diffuse.A, alpha)
	}
	cutOut := loadPanels(t, `<color>1 1 1 0.5</color>`, `<texture texture="picture"/>`).Parts[0].Material
	expectEqual(t, "cut-out", []float64{cutOut.Diffuse.A, cutOut.AlphaCutoff}, []float64{1, 0.5})
}

func TestCOLLADAKindsOfFace(t *testing.T) {
	for faces, area := range map[string]float64{
		`<triangles><in/><p>0 1 2 0 2 3</p></triangles>`:                           9,
		`<polylist><in/><vcount>4 3</vcount><p>0 1 2 4 4 5 6</p></polylist>`:       5,
		`<polylist><in/><vcount>4</vcount><p>1 4 3 0</p></polylist>`:               3,
		`<polygons><in/><p>0 1 2 3</p><p>4 5 6</p></polygons>`:                     9.5,
		`<polygons><in/><ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>`:          8,
		`<trifans><in/><p>0 1 2 3</p></trifans>`:                                   9,
		`<tristrips><in/><p>0 1 3 2</p></tristrips><lines><in/><p>0 1</p></lines>`: 9,
	} {
		t.Run(faces, func(t *testing.T) { expectFlat(t, load(t, "a.DAE", inCOLLADA(faces)), v(0, 0, area)) })
	}
}

func TestCOLLADAToleratesWhatDoesNotHarmTheShape(t *testing.T) {
	m := load(t, "a.dae", edit(t, sample(t, "panels.dae"), `count="3">0 0 1`, `count="3">-1.#IND nan 1.#QNAN`,
		`<instance_node url="#panel"/>`, `<instance_node url="other.dae#panel"/>`))
	expectEqual(t, "normal", m.Parts[1].Normals[0], v(0, 0, 1))
	expectError(t, m.Problems, `a.dae:5: warning: the texture "picture.png" is not loaded`, `a.dae:60: warning: <instance_node> is not loaded`)

	m = load(t, "a.dae", sample(t, "panels.dae"), "picture.png", asPNG(t, swatch())[:50])
	if !m.Problems.Has(problem.Error) {
		t.Errorf("a damaged texture gave %v", m.Problems)
	}
	expectError(t, m.Problems, "picture.png: the picture is damaged")
}

func TestDamagedCOLLADAIsRefusedWithItsLine(t *testing.T) {
	whole := sample(t, "panels.dae")
	for _, c := range [][3]string{
		{"<p>0 1 2</p>", "<p>0 1 9</p>", "a.dae:40: a face uses a vertex that is not among the 4 given"},
		{"<p>0 1 2</p>", "<p>0 1</p>", "a.dae:38: <triangles> has 2 corners"},
		{"<p>0 1 2</p>", "<p>0 1 two</p>", `a.dae:40: in <p>, found "two"`},
		{"<vcount>3", "<vcount>2000000000", "<vcount> asks for more corners"},
		{"100 100 0", "100 100,5 0", "a.dae:26: in <float_array>, found \"100,5\", expected a number with a decimal point"},
		{"100 100 0", "100 nan 0", "expected finite coordinates"},
		{`count="4" stride="3"`, `count="4" stride="0"`, "a.dae:27: the stride"},
		{`meter="0.01"`, `meter="0"`, "a.dae:4: the <unit>"},
		{`source="#normals"`, `source="#gone"`, `a.dae:44: <input> refers to "#gone"`},
		{"<scale>3 1 1", "<scale>3 1", "<scale> needs 3 numbers"},
		{`<node id="panel">`, `<node id="panel"><instance_node url="#panel"/>`, "holds itself"},
	} {
		expectRefusal(t, "a.dae", edit(t, whole, c[0], c[1]), c[2])
	}
	expectRefusal(t, "a.dae", whole[:len(whole)/2])
	expectRefusal(t, "a.dae", "<html/>", "expected <COLLADA>")
}

func TestInstancesCannotMultiplyWithoutLimit(t *testing.T) {
	bomb := func(faces string) string {
		var nodes strings.Builder
		for level := range 40 {
			fmt.Fprintf(&nodes, `<node id="n%d"><instance_node url="#n%d"/><instance_node url="#n%[2]d"/></node>`, level, level+1)
		}
		return edit(t, inCOLLADA(faces), `<node id="n">`, nodes.String()+`<node id="n40">`)
	}
	expectRefusal(t, "a.dae", bomb(""), "more than the limit of 200000 nodes")
	expectRefusal(t, "a.dae", bomb("<triangles><in/><p>"+strings.Repeat("0 1 2 ", 1000)+"</p></triangles>"), "limit of 4000000 triangles")
}

func TestCOLLADASkinFollowsItsAnimation(t *testing.T) {
	m := load(t, "leg.dae", sample(t, "leg.dae"))
	expectEqual(t, "vertices at rest", m.Parts[0].Positions, []spatial.Vec3{v(0, 0, 2), v(0, 0.1, 1), v(0, 0, 0)})
	expectEqual(t, "root", m.Skeleton.Joints[m.Skeleton.Root].Name, "hip")
	expectLegMotion(t, m, m)
}
