package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

type element = xmlfile.Element

// collada is the state of reading a COLLADA file. As in Gazebo, its unit is obeyed
// and its <up_axis> is not.
type collada struct {
	*reading
	scene scene
	root  *element
	// identified holds the elements of each name and id. A faulty file may have several.
	identified map[identity][]*element

	// The rest holds what has been made of an element, which many others may refer to.
	arrays    map[*element][]float64
	shapes    map[*element][]colladaPart
	materials map[*element]*Material
	nodes     map[*element]*colladaNode
	vectors   map[*element]*pools

	// placed holds the element of each node of the scene.
	placed  []*element
	skinned []skinnedInstance
}

type identity struct{ tag, id string }

func (r *reading) readCOLLADA(data []byte) (*Mesh, error) {
	document, err := xmlfile.Parse(data, r.path)
	if err != nil {
		fault := problem.From(err, r.line(0))[0]
		return nil, locate(fault.Place, errors.New(fault.Message))
	}
	c := &collada{
		reading: r, root: document.Roots()[0], identified: map[identity][]*element{},
		arrays: map[*element][]float64{}, shapes: map[*element][]colladaPart{}, materials: map[*element]*Material{},
		nodes: map[*element]*colladaNode{}, vectors: map[*element]*pools{},
	}
	if c.root.Name() != "COLLADA" {
		return nil, faultAt(c.root, "found <%s>, expected <COLLADA>", c.root.Name())
	}
	if len(data) > smallText {
		if err := c.checkCounts(); err != nil {
			return nil, err
		}
	}
	c.index(c.root)
	metres, err := c.readUnit()
	if err != nil {
		return nil, err
	}
	for _, stage := range []func() error{c.readScene, c.readSkins, c.readAnimation} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	return c.scene.flatten(metres)
}

func (c *collada) index(e *element) {
	if id := attr(e, "id"); id != "" {
		key := identity{e.Name(), id}
		c.identified[key] = append(c.identified[key], e)
	}
	for _, child := range e.Children("") {
		if known := colladaWords[e.Name()]; known != nil {
			c.checkSpelling(child.Place(), child.Name(), known)
		}
		c.index(child)
	}
}

// find returns the element that a URL names, or nil. Of several with one id, it
// prefers one beside the element that asks, or beside that one's parent.
func (c *collada) find(tag, url string, asker *element) *element {
	const mostRepeats = 1000
	found := c.identified[identity{tag, strings.TrimPrefix(url, "#")}]
	if len(found) == 0 {
		return nil
	}
	near := func(e *element) bool { return e.Parent() == asker.Parent() || e.Parent() == asker.Parent().Parent() }
	return found[max(0, slices.IndexFunc(found[:min(len(found), mostRepeats)], near))]
}

// follow returns the element that an attribute names.
func (c *collada) follow(e *element, attribute, tag string) (*element, error) {
	if target := c.find(tag, attr(e, attribute), e); target != nil {
		return target, nil
	}
	return nil, faultAt(e, "<%s> refers to %q, but the file has no such <%s>", e.Name(), attr(e, attribute), tag)
}

func (c *collada) readUnit() (float64, error) {
	unit := c.root.Child("asset").Child("unit")
	metres, err := parseNumber(cmp.Or(attr(unit, "meter"), "1"))
	if err == nil && !(metres > 0 && isFinite(metres)) {
		err = fmt.Errorf("the <unit> is %g metres, expected a length above 0", metres)
	}
	return metres, locate(unit.Place(), err)
}

func (c *collada) readScene() error {
	visualScene := c.root.Child("library_visual_scenes").Child("visual_scene")
	if chosen := c.root.Child("scene").Child("instance_visual_scene"); chosen != nil {
		visualScene = cmp.Or(c.find("visual_scene", attr(chosen, "url"), chosen), visualScene)
	}
	if visualScene == nil {
		return faultAt(c.root, "the file has no <visual_scene>")
	}
	for _, root := range visualScene.Children("node") {
		if err := c.placeNode(root, absent, ""); err != nil {
			return err
		}
	}
	return nil
}

func attr(e *element, name string) string {
	value, _ := e.Attr(name)
	return strings.TrimSpace(value)
}

func faultAt(e *element, format string, args ...any) error {
	return locate(e.Place(), fmt.Errorf(format, args...))
}
