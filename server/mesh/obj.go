package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/problem"
)

// objFile is the state of reading a Wavefront OBJ file.
type objFile struct {
	*reading
	pools pools
	// group is the one that faces now go to. Each of groups has a builder.
	group    objGroup
	groups   []objGroup
	builders map[objGroup]*builder
	corners  []corner

	libraries []string
	materials map[string]*mtlMaterial
	// uses holds where each material is first asked for.
	uses map[string]problem.Place
}

type objGroup struct{ name, material string }

func (r *reading) readOBJ(data []byte) (*Mesh, error) {
	text, _ := charset.Decode(data)
	if err := checkLineCounts(r.path, text); err != nil {
		return nil, err
	}
	obj := objFile{reading: r, builders: map[objGroup]*builder{}, materials: map[string]*mtlMaterial{}, uses: map[string]problem.Place{}}
	if err := eachLine(r.path, text, obj.readLine); err != nil {
		return nil, err
	}
	if len(obj.pools.positions) == 0 {
		return nil, errors.New("the file has no vertices: it is empty, or is no OBJ mesh")
	}
	mesh := &Mesh{}
	for _, group := range obj.groups {
		part := obj.builders[group].part
		part.Name = group.name
		if material := obj.materials[group.material]; material != nil {
			material.cover(&part)
		} else if group.material != "" && len(obj.materials) > 0 {
			r.report(obj.uses[group.material].Warningf("the material %q is in no MTL file of this mesh", group.material))
		}
		mesh.Parts = append(mesh.Parts, part)
	}
	return mesh, nil
}

func (o *objFile) readLine(place problem.Place, words []string) error {
	keyword, values := strings.ToLower(words[0]), withoutComment(words[1:])
	switch keyword {
	case "v":
		position, err := parseVector(values)
		o.pools.positions = append(o.pools.positions, position)
		return errors.Join(err, checkPosition(position))
	case "vn":
		normal, err := parseVector(values)
		o.pools.normals = append(o.pools.normals, normal)
		return err
	case "vt":
		var uv [2]float64
		err := parseNumbers(uv[:min(2, max(1, len(values)))], values)
		o.pools.texCoords = append(o.pools.texCoords, texCoord(uv[0], 1-uv[1]))
		return err
	case "f":
		return o.readFace(place, values)
	case "o", "g":
		o.group.name = strings.Join(words[1:], " ")
	case "usemtl":
		o.group.material = strings.Join(words[1:], " ")
		if _, known := o.uses[o.group.material]; !known {
			o.uses[o.group.material] = place
		}
	case "mtllib":
		o.readLibraries(place, words[1:])
	case "l", "p":
		o.skipLines(place)
	case "surf":
		o.report(place.Warningf("free-form surfaces are not loaded").Advise("export the mesh as polygons"))
	default:
		o.checkSpelling(place, keyword, objWords)
	}
	return nil
}

func withoutComment(words []string) []string {
	if i := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); i >= 0 {
		return words[:i]
	}
	return words
}

func (o *objFile) readFace(place problem.Place, words []string) error {
	if len(words) < 3 {
		o.skipLines(place)
		return nil
	}
	o.corners = o.corners[:0]
	for _, word := range words {
		c, err := o.readCorner(word)
		if err != nil {
			return err
		}
		o.corners = append(o.corners, c)
	}
	b := o.builders[o.group]
	if b == nil {
		if len(o.groups) == maxNodes {
			return fmt.Errorf("the mesh has more than the limit of %d groups", maxNodes)
		}
		b = o.newBuilder(&o.pools)
		o.builders[o.group], o.groups = b, append(o.groups, o.group)
	}
	return b.addFace(o.corners)
}

// readCorner reads "vertex", "vertex/texture", "vertex//normal" or "vertex/texture/normal".
func (o *objFile) readCorner(word string) (corner, error) {
	vertex, rest, _ := strings.Cut(word, "/")
	texture, normal, _ := strings.Cut(rest, "/")
	var c corner
	var ok [3]bool
	c.position, ok[0] = objIndex(vertex, len(o.pools.positions))
	c.texCoord, ok[1] = objIndex(texture, len(o.pools.texCoords))
	c.normal, ok[2] = objIndex(normal, len(o.pools.normals))
	if ok != [3]bool{true, true, true} {
		return c, fmt.Errorf("found %.40q, expected a corner such as 1/2/3 of what has been given so far", word)
	}
	return c, nil
}

// objIndex reads an index that counts from 1, or back from the end if it is negative.
// Some exporters write indices into a list that they leave out altogether.
func objIndex(word string, count int) (int, bool) {
	if word == "" {
		return absent, true
	}
	index, err := strconv.Atoi(word)
	switch {
	case count == 0:
		return absent, err == nil
	case index < 0:
		return count + index, err == nil && count+index >= 0
	}
	return index - 1, err == nil
}
