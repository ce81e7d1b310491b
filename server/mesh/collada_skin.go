package mesh

import (
	"cmp"
	"slices"
	"strings"
)

// skinnedInstance is an <instance_controller>, which waits until every node is placed.
type skinnedInstance struct {
	use  *element
	node int
	name string
}

func (c *collada) readSkins() error {
	for _, s := range c.skinned {
		if controller, err := c.follow(s.use, "url", "controller"); c.tolerate(s.use, err) {
			if err := c.placeSkin(s, controller); err != nil {
				return locate(controller.Place(), err)
			}
		}
	}
	return nil
}

func (c *collada) placeSkin(s skinnedInstance, controller *element) error {
	e := controller.Child("skin")
	geometry, err := c.baseGeometry(controller)
	if err != nil {
		return err
	}
	bindShape := Identity()
	if matrix := e.Child("bind_shape_matrix"); matrix != nil {
		values, err := c.exactNumbers(matrix, 16)
		if err != nil {
			return err
		}
		bindShape = fromRows(values)
	}
	bones, err := c.readBones(s.use, e.Child("joints"), bindShape)
	if err != nil {
		return err
	}
	var weights []Weights
	if bones != nil {
		if weights, err = c.readWeights(e, len(bones.bones)); err != nil {
			return err
		}
	}
	shape, err := c.readGeometry(geometry, weights)
	if err != nil {
		return err
	}
	// This order is Gazebo's. It shows only while no animation plays.
	placement := bindShape.Mul(c.scene.nodes[s.node].world)
	return c.scene.addInstance(s.name, instance{parts: c.dress(shape, s.use), placement: placement, skin: bones})
}

// baseGeometry returns the geometry of a skin or a morph, or of a skin over a morph.
func (c *collada) baseGeometry(controller *element) (*element, error) {
	e := cmp.Or(controller.Child("skin"), controller.Child("morph"), controller)
	e = cmp.Or(c.find("controller", attr(e, "source"), e).Child("morph"), e)
	return c.follow(e, "source", "geometry")
}

// readBones returns nil if the skin has none, or one that the scene lacks.
func (c *collada) readBones(use, joints *element, bindShape Transform) (*skin, error) {
	source := c.find("source", attr(inputOf(joints, "JOINT"), "source"), joints)
	names := strings.Fields(cmp.Or(source.Child("Name_array"), source.Child("IDREF_array")).Text())
	if len(names) == 0 {
		return nil, nil
	}
	matrices, err := c.tableOf(joints, "INV_BIND_MATRIX", 16)
	switch {
	case err != nil:
		return nil, err
	case len(names) > maxJoints:
		return nil, errTooManyJoints
	case matrices.rows() < len(names):
		return nil, faultAt(joints, "the skin has %d joints and %d matrices", len(names), matrices.rows())
	}
	nodes := c.bonesByName(use)
	s := &skin{}
	for i, name := range names {
		bone, known := nodes[name]
		if !known {
			c.report(source.Place().Warningf("the skin is rigid, as the scene has no joint %q", name))
			return nil, nil
		}
		c.scene.nodes[bone].isBone = true
		s.bones, s.inverseBinds = append(s.bones, bone), append(s.inverseBinds, fromRows(matrices.row(i)).Mul(bindShape))
	}
	return s, nil
}

// bonesByName lists the nodes by name, id and sid, each outranking the one before. A
// file with two skeletons repeats its sids, so the instance's own come first.
func (c *collada) bonesByName(use *element) map[string]int {
	root := c.find("node", use.Child("skeleton").Text(), use)
	first := max(0, slices.Index(c.placed, root))
	nodes := map[string]int{}
	for _, attribute := range []string{"name", "id", "sid"} {
		for i := len(c.placed) - 1; i >= 0; i-- {
			node := (first + i) % len(c.placed)
			nodes[attr(c.placed[node], attribute)] = node
		}
	}
	return nodes
}

func (c *collada) readWeights(skin *element, bones int) ([]Weights, error) {
	e := cmp.Or(skin.Child("vertex_weights"), skin)
	amounts, err := c.tableOf(e, "WEIGHT", 1)
	if err != nil {
		return nil, err
	}
	places, width, placesErr := offsets(e)
	counts, countsErr := integers(e.Child("vcount"))
	tuples, tuplesErr := integers(e.Child("v"))
	if err := cmp.Or(placesErr, countsErr, tuplesErr); err != nil {
		return nil, err
	}
	boneAt, amountAt := places[inputOf(e, "JOINT")], places[inputOf(e, "WEIGHT")]
	weights := make([]Weights, len(counts))
	var influences []influence
	for vertex, count := range counts {
		if count < 0 || int(count) > len(tuples)/width {
			return nil, faultAt(e, "<vcount> asks for more weights than <v> has")
		}
		influences = influences[:0]
		for range count {
			bone, amount := int(tuples[boneAt]), int(tuples[amountAt])
			if bone >= bones || amount < 0 || amount >= amounts.rows() {
				return nil, faultAt(e, "<v> uses a joint or a weight that the skin does not have")
			}
			if tuples = tuples[width:]; bone >= 0 { // -1 is the bind shape itself
				influences = append(influences, influence{bone, amounts.row(amount)[0]})
			}
		}
		weights[vertex] = strongest(influences)
	}
	return weights, nil
}
