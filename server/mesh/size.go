package mesh

import (
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

// A mesh at the limits fills most of a gigabyte, so a large file is counted before anything is built.
const (
	maxVertices = 3 * maxTriangles
	// smallText is too short to pass a limit, as each triangle takes a digit and a space.
	smallText = 2 * maxTriangles
)

// checkLineCounts refuses an OBJ or text STL file that has too many triangles or vertices.
func checkLineCounts(file, text string) error {
	if len(text) <= smallText {
		return nil
	}
	var triangles, corners, positions, normals, texCoords int
	return eachLine(file, text, func(_ problem.Place, words []string) error {
		switch strings.ToLower(words[0]) {
		case "f":
			triangles += max(0, len(withoutComment(words))-3)
		case "vertex":
			corners++
		case "v":
			positions++
		case "vn":
			normals++
		case "vt":
			texCoords++
		}
		if max(positions, normals, texCoords) > maxVertices {
			return fmt.Errorf("the mesh has more than the limit of %d vertices", maxVertices)
		}
		if triangles+corners/3 > maxTriangles {
			return errTooManyTriangles
		}
		return nil
	})
}

// checkCounts refuses a COLLADA file that has too many triangles or numbers.
func (c *collada) checkCounts() error {
	var triangles, numbers int
	var visit func(*element) error
	visit = func(e *element) error {
		if e.Name() == "float_array" {
			numbers += countWords(e.Text())
		} else if e.Parent().Name() == "mesh" {
			triangles += countTriangles(e)
		}
		switch {
		case triangles > maxTriangles:
			return locate(e.Place(), errTooManyTriangles)
		case numbers > maxNumbers:
			return locate(e.Place(), errTooManyNumbers)
		}
		for _, child := range e.Children("") {
			if err := visit(child); err != nil {
				return err
			}
		}
		return nil
	}
	return visit(c.root)
}

// countTriangles counts those of a list of faces, such as a <polylist>.
func countTriangles(e *element) int {
	_, width, err := offsets(e)
	if err != nil || width == 0 || strings.HasPrefix(e.Name(), "line") {
		return 0
	}
	var corners, faces int
	for _, list := range e.Children("p") {
		corners, faces = corners+countWords(list.Text())/width, faces+1
	}
	switch e.Name() {
	case "triangles":
		return corners / 3
	case "polylist":
		faces = countWords(e.Child("vcount").Text())
	}
	return max(0, corners-2*faces)
}

func countWords(text string) (count int) {
	for range strings.FieldsSeq(text) {
		count++
	}
	return count
}
