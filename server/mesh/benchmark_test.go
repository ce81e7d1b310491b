package mesh

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkRead reads a rolling sheet of 180,000 triangles.
func BenchmarkRead(b *testing.B) {
	const side = 301
	var positions, indices, obj strings.Builder
	for i := range side * side {
		point := fmt.Sprintf("%.6f %.6f %.6f\n", float64(i%side)/7, float64(i/side)/7, float64(i%13)/97)
		positions.WriteString(point)
		obj.WriteString("v " + point + "vn " + point)
		if i%side > 0 && i > side {
			fmt.Fprintf(&indices, "%d %d %d %[1]d %[3]d %d ", i-side-1, i-side, i, i-1)
			fmt.Fprintf(&obj, "f %d//%[1]d %d//%[2]d -1//-1 -2//-2\n", i-side, i-side+1)
		}
	}
	dae := edit(b, inCOLLADA(`<triangles><in/><input semantic="NORMAL" source="#p"/><p>`+indices.String()+"</p></triangles>"),
		"0 0 0 3 0 0 3 3 0 0 3 0  1 1 0 2 1 0 2 2 0 1 2 0", positions.String())
	for _, file := range [][2]string{{"a.dae", dae}, {"a.obj", obj.String()}, {"a.stl", binaryTriangles(180_000, 180_000, 3)}} {
		b.Run(file[0], func(b *testing.B) {
			data := []byte(file[1])
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := new(Manager).parse(file[0], data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
