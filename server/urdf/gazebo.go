package urdf

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// shorthand is a child of <gazebo> that stands for an SDF element.
type shorthand struct {
	// in is the SDF element that it acts on. path lies below that, and is empty for one
	// that is used while converting, or not at all.
	in, path string
	isFlag   bool
}

// Any child of <gazebo> that is not here is SDF already, and is copied as it is.
var shorthands = map[string]shorthand{
	"mu1":         {in: "collision", path: "surface/friction/ode/mu"},
	"mu2":         {in: "collision", path: "surface/friction/ode/mu2"},
	"fdir1":       {in: "collision", path: "surface/friction/ode/fdir1"},
	"kp":          {in: "collision", path: "surface/contact/ode/kp"},
	"kd":          {in: "collision", path: "surface/contact/ode/kd"},
	"maxVel":      {in: "collision", path: "surface/contact/ode/max_vel"},
	"minDepth":    {in: "collision", path: "surface/contact/ode/min_depth"},
	"maxContacts": {in: "collision", path: "max_contacts"},
	"laserRetro":  {in: "collision", path: "laser_retro"},
	"material":    {in: "visual", path: "material/script/name"},

	"selfCollide":   {in: "link", path: "self_collide", isFlag: true},
	"dampingFactor": {in: "link", path: "velocity_decay/linear"},

	"springReference":      {in: "joint", path: "axis/dynamics/spring_reference"},
	"springStiffness":      {in: "joint", path: "axis/dynamics/spring_stiffness"},
	"stopCfm":              {in: "joint", path: "physics/ode/limit/cfm"},
	"stopErp":              {in: "joint", path: "physics/ode/limit/erp"},
	"fudgeFactor":          {in: "joint", path: "physics/ode/fudge_factor"},
	"provideFeedback":      {in: "joint", path: "physics/provide_feedback", isFlag: true},
	"implicitSpringDamper": {in: "joint", path: "physics/ode/implicit_spring_damper", isFlag: true},
	"cfmDamping":           {in: "joint", path: "physics/ode/cfm_damping", isFlag: true},

	"static": {in: "model", path: "static", isFlag: true},

	"collision": {in: "link"}, "visual": {in: "link"}, "turnGravityOff": {in: "link", isFlag: true}, "canonicalBody": {},
	"preserveFixedJoint": {in: "joint", isFlag: true}, "disableFixedJointLumping": {in: "joint", isFlag: true},
}

// valueOf returns a shorthand's text, or its value attribute.
func valueOf(e *xmlfile.Element) string { return cmp.Or(attr(e, "value"), e.Text()) }

func isTrue(e *xmlfile.Element) bool {
	return slices.Contains([]string{"true", "yes", "1"}, strings.ToLower(valueOf(e)))
}

// readExtensions hands the content of each <gazebo> to what it refers to.
func (c *converter) readExtensions() {
	c.r.Skip("gazebo")
	for _, gazebo := range c.r.Element().Children("gazebo") {
		name, contents := attr(gazebo, "reference"), slices.DeleteFunc(gazebo.Children(""), c.isMistaken)
		l, j := c.links[name], c.joints[name]
		switch {
		case name == "":
			c.extensions = append(c.extensions, contents...)
		case l == nil && j == nil:
			c.r.Report(c.suggest(gazebo.Place().Warningf("<gazebo> is ignored: its reference %q is not a link or joint", name), name))
			continue
		case l != nil:
			l.extensions = append(l.extensions, contents...)
		}
		if j != nil {
			j.adopt(contents, l != nil)
		}
		for _, e := range contents {
			c.checkReference(e, name)
		}
	}
}

// checkReference tells of a shorthand that is for another kind of thing than its <gazebo> refers to.
func (c *converter) checkReference(e *xmlfile.Element, reference string) {
	fits, home := c.links[reference] != nil, "whose reference is a link"
	switch shorthands[e.Name()].in {
	case "":
		return
	case "joint":
		fits, home = c.joints[reference] != nil, "whose reference is a joint"
	case "model":
		fits, home = reference == "", "with no reference"
	}
	if !fits {
		c.r.Report(e.Place().Notef("<%s> is ignored, as in Gazebo", e.Name()).Advise("put it in a <gazebo> %s", home))
	}
}

var shorthandNames = slices.Sorted(maps.Keys(shorthands))

// isMistaken warns of a child of <gazebo> that is a misspelt shorthand, or a flag that is neither true nor false.
func (c *converter) isMistaken(e *xmlfile.Element) bool {
	if isSDF(e) {
		// SDF's own names have underscores, and <pose> and the like are near no shorthand.
		warning := xmlfile.Unknown(e, shorthandNames)
		if warning.Advice == "" || strings.ContainsAny(e.Name(), "_:") {
			return false
		}
		c.r.Report(warning)
		return true
	}
	if shorthands[e.Name()].isFlag && !isTrue(e) && !slices.Contains([]string{"", "false", "no", "0"}, strings.ToLower(valueOf(e))) {
		c.r.Report(e.Place().Warningf("<%s> is read as false, as in Gazebo: found %.40q, expected true or false", e.Name(), valueOf(e)))
	}
	return false
}

// adopt takes a joint's extensions. If a link shares its name, plain SDF is the link's.
func (j *joint) adopt(contents []*xmlfile.Element, sharesName bool) {
	for _, e := range contents {
		j.preserved = j.preserved || e.Name() == "preserveFixedJoint" && isTrue(e)
		j.locked = j.locked || e.Name() == "disableFixedJointLumping" && isTrue(e)
		if !sharesName || !isSDF(e) {
			j.extensions = append(j.extensions, e)
		}
	}
}

func isSDF(e *xmlfile.Element) bool {
	_, isShorthand := shorthands[e.Name()]
	return !isShorthand
}

// expand applies a shorthand, if it is one for this kind of element.
func expand(d *xmlfile.Draft, e *xmlfile.Element) {
	short, value := shorthands[e.Name()], valueOf(e)
	if short.in != d.Name || short.path == "" || value == "" {
		return
	}
	if short.isFlag {
		value = strconv.FormatBool(isTrue(e))
	}
	set := d.Set(short.path, value, e.Place())
	if frame := attr(e, "gz:expressed_in"); frame != "" {
		set.SetAttr("gz:expressed_in", frame)
	}
}

// extend applies shorthands and copies plain SDF.
func extend(d *xmlfile.Draft, extensions []*xmlfile.Element) {
	for _, e := range extensions {
		if isSDF(e) {
			d.Children = append(d.Children, e.Draft())
		}
		expand(d, e)
	}
}

func (c *converter) extendModel() {
	extend(c.model, c.extensions)
	for _, e := range c.extensions {
		if e.Name() == "static" {
			c.static = isTrue(e)
		}
	}
}

// extendLink applies the extensions of one of a body's members.
func extendLink(d *xmlfile.Draft, l *link) {
	for _, e := range l.extensions {
		switch e.Name() {
		case "turnGravityOff":
			d.Set("gravity", strconv.FormatBool(!isTrue(e)), e.Place())
		case "sensor", "light", "projector", "particle_emitter":
			// These stay where the member is, which may not be the body's origin.
			part := e.Draft()
			if attr(e.Child("pose"), "relative_to") == "" {
				part.Ensure("pose", e.Place()).SetAttr("relative_to", l.name)
			}
			d.Children = append(d.Children, part)
		default:
			extend(d, []*xmlfile.Element{e})
		}
	}
}

// extendShape applies a link's extensions to one of its collisions or visuals.
func extendShape(d *xmlfile.Draft, l *link) {
	for _, e := range l.extensions {
		switch {
		case e.Name() == d.Name:
			overlay(d, e)
		case e.Name() == "material" && d.Name == "visual" && valueOf(e) == "":
			overlay(d.Ensure("material", e.Place()), e)
		default:
			expand(d, e)
		}
	}
}

// overlay lays the children of e over those of d. Plugins are added, as is every <uri> after the first.
func overlay(d *xmlfile.Draft, e *xmlfile.Element) {
	for _, child := range e.Children("") {
		switch {
		case child.Name() == "plugin", child.Name() == "uri" && child != e.Child("uri"):
			d.Children = append(d.Children, child.Draft())
		case child.Name() == "geometry" || len(child.Children("")) == 0:
			*d.Ensure(child.Name(), child.Place()) = *child.Draft()
		default:
			overlay(d.Ensure(child.Name(), child.Place()), child)
		}
	}
}

// warnOfLostExtensions reports the sensors and other SDF of a link or joint that the model will not have.
func (i *item) warnOfLostExtensions(reason, advice string) {
	for _, e := range i.extensions {
		if isSDF(e) {
			i.r.Report(e.Place().Warningf("<%s> is not loaded: %s", e.Name(), reason).Advise("%s", advice))
		}
	}
}
