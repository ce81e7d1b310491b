package urdf

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

var jointKinds = []string{"fixed", "revolute", "continuous", "prismatic", "floating", "planar"}

func readJointKind(r *xmlfile.Reader) string {
	kind := attr(r.Element(), "type")
	if !slices.Contains(jointKinds, kind) {
		r.Report(r.Element().Place().Errorf("the type of <joint> is %q, expected one of %s", kind, strings.Join(jointKinds, ", ")))
	}
	return kind
}

// hasAxis reports whether a joint is in the model and moves along an axis.
func (j *joint) hasAxis() bool {
	return j.child.body != nil && (j.kind == "revolute" || j.kind == "continuous" || j.kind == "prismatic")
}

// jointName returns a joint's name in SDF, where it cannot be that of a link.
func (c *converter) jointName(j *joint) string {
	name := j.name
	for c.links[name] != nil || name != j.name && c.joints[name] != nil {
		name += "_joint"
	}
	return name
}

// writeJoint writes the joint of a body. Its frame is that of its child, as SDF's default is.
func (c *converter) writeJoint(j *joint) {
	switch j.kind {
	case "planar":
		j.r.Report(j.place().Warningf("<joint> is not loaded, so %q is free: SDF has no planar joint", j.child.name).
			Advise("use two prismatic joints and a continuous one"))
		return
	case "floating":
		j.warnOfLostExtensions("a floating joint only leaves its child free", "move it to a link")
		return
	}
	name := c.jointName(j)
	if name != j.name {
		j.r.Report(j.place().Warningf("<joint> shares its name with a <link>, and is renamed %q", name))
	}
	d := c.model.Add("joint", j.place()).SetAttr("name", name).SetAttr("type", j.kind)
	parent := worldLink
	if j.parent.body != nil {
		parent = j.parent.body.name()
	}
	d.Set("parent", parent, j.r.Place("parent"))
	d.Set("child", j.child.name, j.r.Place("child"))
	switch {
	case j.hasAxis():
		c.writeAxis(d.Add("axis", j.r.Place("axis")), j)
	case j.locked && !j.preserved:
		d.SetAttr("type", "revolute")
		d.Set("axis/limit/lower", "0", j.place())
		d.Set("axis/limit/upper", "0", j.place())
	}
	extend(d, j.extensions)
}

func (c *converter) writeAxis(d *xmlfile.Draft, j *joint) {
	d.Set("xyz", vectorText(j.r.Child("axis").Attr("xyz").Vec3("", spatial.V(1, 0, 0))), d.Place)
	if j.kind != "continuous" {
		writeRange(d, requireChild(j.r, "limit"))
	}
	copyNumbers(d, j.r.Child("limit"), "effort", "velocity")
	copyNumbers(d, j.r.Child("dynamics"), "damping", "friction")

	mimic := j.r.Child("mimic")
	name, place := requireAttr(mimic, "joint"), j.r.Place("mimic")
	switch leader := c.joints[name]; {
	case name == "":
	case leader == nil:
		j.r.Report(c.suggest(place.Errorf("<mimic> names %q, which is not a <joint> of the robot", name), name))
	case !leader.hasAxis():
		j.r.Report(place.Warningf("<mimic> is not loaded: the joint %q does not move, or is not loaded", name))
	default:
		d.Ensure("mimic", place).SetAttr("joint", c.jointName(leader))
		copyNumbers(d, mimic, "multiplier", "offset")
	}
}

func writeRange(axis *xmlfile.Draft, limit *xmlfile.Reader) {
	place := limit.Element().Place()
	lower, upper := limit.Attr("lower").Limit("", 0), limit.Attr("upper").Limit("", 0)
	if lower > upper {
		limit.Report(place.Warningf("<limit> has lower %g above upper %g, so they are swapped", lower, upper))
		lower, upper = upper, lower
	}
	axis.Set("limit/lower", text(lower), place)
	axis.Set("limit/upper", text(upper), place)
}

// copyNumbers turns attributes of r's element into children of an element of that name.
func copyNumbers(d *xmlfile.Draft, r *xmlfile.Reader, names ...string) {
	for _, name := range names {
		if attr(r.Element(), name) != "" {
			d.Set(r.Element().Name()+"/"+name, text(r.Attr(name).Limit("", 0)), r.Element().Place())
		}
	}
}
