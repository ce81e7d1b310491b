package urdf

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// attributes lists, by element, those that have a default, which a misspelling would bring in unnoticed.
var attributes = map[string][]string{
	"origin":   {"xyz", "rpy", "quat_xyzw"},
	"axis":     {"xyz"},
	"limit":    {"lower", "upper", "effort", "velocity"},
	"dynamics": {"damping", "friction"},
	"mimic":    {"joint", "multiplier", "offset"},
	"inertia":  {"ixx", "ixy", "ixz", "iyy", "iyz", "izz"},
	"mesh":     {"filename", "scale"},
	"color":    {"rgba"},
	"gazebo":   {"reference"},
}

// checkAttributes warns of each attribute in and below an element that is nearly a known one.
// Any other is some other program's.
func (c *converter) checkAttributes(e *xmlfile.Element) {
	known := attributes[e.Name()]
	for _, name := range e.AttrNames() {
		if known == nil || slices.Contains(known, name) || strings.Contains(name, ":") {
			continue
		}
		if nearest, ok := xmlfile.Nearest(name, known); ok {
			c.r.Report(e.Place().Warningf("the attribute %s is not known in <%s> and is ignored", name, e.Name()).Advise("did you mean %s?", nearest))
		}
	}
	if e.Name() != "gazebo" { // which holds SDF
		for _, child := range e.Children("") {
			c.checkAttributes(child)
		}
	}
}
