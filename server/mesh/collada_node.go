package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/spatial"
)

const radiansPerDegree = math.Pi / 180

// colladaNode is a <node>, read once however often it is instanced.
type colladaNode struct {
	moves      []move
	local      Transform
	children   []*element
	geometries []*element
	skins      []*element
}

// move is one of the steps, such as a <rotate>, that together place a node.
type move struct {
	kind, sid string
	values    []float64
}

var moveSizes = map[string]int{"matrix": 16, "translate": 3, "rotate": 4, "scale": 3}

func compose(moves []move) Transform {
	total := Identity()
	for _, m := range moves {
		v := spatial.V(m.values[0], m.values[1], m.values[2])
		switch m.kind {
		case "matrix":
			total = total.Mul(fromRows(m.values))
		case "translate":
			total = total.Mul(translation(v))
		case "scale":
			total = total.Mul(scaling(v))
		case "rotate":
			total = total.Mul(rotation(spatial.AxisAngle(v.Normalized(), m.values[3]*radiansPerDegree).Normalized()))
		}
	}
	return total
}

func (c *collada) readNode(e *element) (*colladaNode, error) {
	if known := c.nodes[e]; known != nil {
		return known, nil
	}
	n := &colladaNode{geometries: e.Children("instance_geometry"), skins: e.Children("instance_controller")}
	for _, child := range e.Children("") {
		switch kind := child.Name(); kind {
		case "matrix", "translate", "rotate", "scale":
			values, err := c.exactNumbers(child, moveSizes[kind])
			if err != nil {
				return nil, err
			}
			n.moves = append(n.moves, move{kind, attr(child, "sid"), values})
		case "node":
			n.children = append(n.children, child)
		case "instance_node":
			if target, err := c.follow(child, "url", "node"); c.tolerate(child, err) {
				n.children = append(n.children, target)
			}
		case "lookat", "skew":
			c.report(child.Place().Notef("<%s> is ignored, as in Gazebo", kind))
		}
	}
	// Models that were made for Gazebo have the size and place that this gives them.
	if i := slices.IndexFunc(n.moves, func(m move) bool { return m.kind == "matrix" }); i >= 0 && len(n.moves) > 1 {
		c.report(e.Place().Notef("in a <node> with a <matrix>, other transforms are ignored, as in Gazebo"))
		n.moves = n.moves[i : i+1]
	}
	n.local = compose(n.moves)
	c.nodes[e] = n
	return n, nil
}

// tolerate reports a reference that leads nowhere, such as into another file. Gazebo
// loads the rest of such a mesh.
func (c *collada) tolerate(e *element, err error) (found bool) {
	if err != nil {
		c.report(e.Place().Warningf("<%s> is not loaded: the file has no %q", e.Name(), attr(e, "url")))
	}
	return err == nil
}

// placeNode adds a node and all below it. Parts take the name of the nearest node that has one.
func (c *collada) placeNode(e *element, parent int, partName string) error {
	n, err := c.readNode(e)
	if err != nil {
		return err
	}
	index, err := c.scene.addNode(cmp.Or(attr(e, "sid"), attr(e, "name"), attr(e, "id")), parent, n.local)
	if err != nil {
		return locate(e.Place(), err)
	}
	c.scene.nodes[index].isBone = attr(e, "type") == "JOINT"
	c.placed = append(c.placed, e)
	partName = cmp.Or(attr(e, "name"), partName)
	for _, use := range n.geometries {
		if err := c.placeGeometry(use, index, partName); err != nil {
			return err
		}
	}
	for _, use := range n.skins {
		if len(c.skinned) == maxJoints {
			return faultAt(use, "the mesh has more than the limit of %d skins", maxJoints)
		}
		c.skinned = append(c.skinned, skinnedInstance{use, index, partName})
	}
	for _, child := range n.children {
		if err := c.placeNode(child, index, partName); err != nil {
			return err
		}
	}
	return nil
}

func (c *collada) placeGeometry(use *element, node int, name string) error {
	geometry, err := c.follow(use, "url", "geometry")
	if !c.tolerate(use, err) {
		return locate(use.Place(), c.scene.addInstance(name, instance{}))
	}
	shape, known := c.shapes[geometry]
	if !known {
		if shape, err = c.readGeometry(geometry, nil); err != nil {
			return err
		}
		c.shapes[geometry] = shape
	}
	return locate(use.Place(), c.scene.addInstance(name, instance{parts: c.dress(shape, use), placement: c.scene.nodes[node].world}))
}

// dress gives each part of a shape the material that an instance binds to its symbol.
func (c *collada) dress(shape []colladaPart, use *element) []Part {
	bindings := use.Child("bind_material").Child("technique_common").Children("instance_material")
	parts := make([]Part, len(shape))
	for i, part := range shape {
		target := part.symbol
		if k := slices.IndexFunc(bindings, func(b *element) bool { return attr(b, "symbol") == part.symbol }); k >= 0 {
			target = attr(bindings[k], "target")
		}
		parts[i] = part.Part
		parts[i].Material = c.material(c.find("material", target, use))
	}
	return parts
}
