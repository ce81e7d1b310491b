package urdf

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// writeShapes writes every collision, or every visual, of a body's members.
func (c *converter) writeShapes(d *xmlfile.Draft, b *body, tag string) {
	count := 0
	for _, l := range b.members {
		for _, r := range l.r.Children(tag) {
			name := shapeName(b, cmp.Or(attr(r.Element(), "name"), l.name)+"_"+tag, count)
			shape := d.Add(tag, r.Element().Place()).SetAttr("name", name)
			writePose(shape, l.inBody.Mul(readOrigin(r)), "", r.Place("origin"))
			writeGeometry(shape, requireChild(r, "geometry"))
			if tag == "visual" {
				c.writeMaterial(shape, r.Child("material"))
			} else {
				r.Skip("material") // common, and meaningless
			}
			extendShape(shape, l)
			count++
		}
	}
}

// shapeName is Gazebo's rule, which plugins and sensors that name a collision count on.
func shapeName(b *body, name string, index int) string {
	if index > 0 {
		name = fmt.Sprint(name, "_", index)
	}
	if !strings.HasPrefix(name, b.name()) {
		return b.name() + "_fixed_joint_lump__" + name
	}
	return name
}

func writeGeometry(shape *xmlfile.Draft, geometry *xmlfile.Reader) {
	if geometry.Element() == nil {
		return
	}
	for _, kind := range []string{"box", "cylinder", "sphere", "capsule", "mesh"} {
		if geometry.Has(kind) {
			writeSizes(shape.Ensure("geometry/"+kind, geometry.Place(kind)), geometry.Child(kind))
			return
		}
	}
	geometry.Report(geometry.Element().Place().Errorf("<geometry> needs a <box>, <cylinder>, <sphere>, <capsule> or <mesh>"))
}

func writeSizes(d *xmlfile.Draft, r *xmlfile.Reader) {
	one := spatial.V(1, 1, 1)
	switch d.Name {
	case "box":
		requireAttr(r, "size")
		d.Set("size", vectorText(r.Attr("size").Vec3("", one)), d.Place)
	case "mesh":
		d.Set("uri", requireAttr(r, "filename"), d.Place)
		d.Set("scale", vectorText(r.Attr("scale").Vec3("", one)), d.Place)
	case "sphere":
		d.Set("radius", text(requireNumber(r, "radius")), d.Place)
	default:
		d.Set("radius", text(requireNumber(r, "radius")), d.Place)
		d.Set("length", text(requireNumber(r, "length")), d.Place)
	}
}

// readMaterials finds the first definition of each named material: the robot's own, and
// then those inside visuals.
func (c *converter) readMaterials() {
	c.materials = map[string]*xmlfile.Reader{}
	define := func(r *xmlfile.Reader) {
		name, hasColor, hasTexture := attr(r.Element(), "name"), r.Has("color"), r.Has("texture")
		if name != "" && c.materials[name] == nil && (hasColor || hasTexture) {
			c.materials[name] = r
		}
	}
	for _, r := range c.r.Children("material") {
		define(r)
	}
	for _, l := range c.linkOrder {
		for _, visual := range l.r.Children("visual") {
			visual.Skip("origin", "geometry")
			define(visual.Child("material"))
		}
	}
}

func (c *converter) writeMaterial(visual *xmlfile.Draft, r *xmlfile.Reader) {
	name := attr(r.Element(), "name")
	if defined := c.materials[name]; defined != nil {
		r = defined
	} else if name != "" {
		r.Report(r.Element().Place().Warningf("<material> %q has no <color> here or anywhere else, and is ignored", name))
	}
	if r.Has("texture") {
		r.Report(r.Place("texture").Notef("<texture> is ignored, as in Gazebo"))
	}
	rgba := readFour(r.Child("color"), "rgba")
	if rgba == nil {
		return
	}
	// Gazebo brightens the colour, to make up for its default light of 0.8.
	unit := func(value float64) float64 { return min(max(value, 0), 1) }
	color := text(unit(rgba[0]/0.8), unit(rgba[1]/0.8), unit(rgba[2]/0.8), unit(rgba[3]))
	visual.Set("material/ambient", color, r.Place("color"))
	visual.Set("material/diffuse", color, r.Place("color"))
}
