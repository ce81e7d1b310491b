package mesh

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const textTriangle = `solid a wedge
facet normal 0 0 0
  outer loop
    vertex 0 0 1
    vertex 2 0 1
    vertex 0 3e0 1
  endloop
endfacet
endsolid a wedge
`

// binaryTriangles starts with "solid", as the files of some CAD programs do.
func binaryTriangles(claimed uint32, count int, y float32) string {
	data := binary.LittleEndian.AppendUint32([]byte("solid"+strings.Repeat(" ", 75)), claimed)
	for range count {
		for _, value := range []float32{0, 0, 0, 0, 0, 1, 2, 0, 1, 0, y, 1} {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
		}
		data = append(data, 0, 0)
	}
	return string(data)
}

// savedForms returns a text as different editors save it.
func savedForms(t *testing.T, text string) []string {
	t.Helper()
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return []string{text, "\ufeff" + text, "\n \n" + strings.ReplaceAll(text, "\n", " \r\n"), strings.ReplaceAll(text, "\n", "\r"), wide}
}

func TestSTLGivesOneTriangleInEveryForm(t *testing.T) {
	for _, content := range append(savedForms(t, textTriangle), strings.ToUpper(textTriangle), binaryTriangles(1, 1, 3), binaryTriangles(1, 1, 3)+"padding") {
		m := load(t, "a.STL", content)
		expectBounds(t, m, v(0, 0, 1), v(2, 3, 1))
		expectFlat(t, m, v(0, 0, 3))
		expectEqual(t, "normal", m.Parts[0].Normals[2], v(0, 0, 1))
	}
}

func TestDamagedSTLIsRefused(t *testing.T) {
	for content, cause := range map[string]string{
		"":                                    "too few",
		binaryTriangles(2, 1, 3):              "need 184 bytes, found 134",
		binaryTriangles(math.MaxUint32, 1, 3): "cut short",
		binaryTriangles(0, 1, 3):              "counts no triangles",
		binaryTriangles(1, 1, float32(math.Inf(1))):    "triangle 1: a vertex is at (0, +Inf, 1)",
		strings.Split(textTriangle, "endloop")[0]:      "cut short",
		edit(t, textTriangle, "vertex 2 0 1", ""):      "a.stl:8: a facet has 2 vertices",
		edit(t, textTriangle, "2 0 1", "2,5 0 1"):      "a.stl:5: found \"2,5\"",
		edit(t, textTriangle, "outer", "uoter"):        "a.stl:3: found \"uoter\"",
		"version https://git-lfs.github.com/spec/v1\n": "git lfs pull",
	} {
		expectRefusal(t, "a.stl", content, cause)
	}
}
