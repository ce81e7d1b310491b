package urdf

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// item is what links and joints have in common.
type item struct {
	name string
	r    *xmlfile.Reader
	// extensions are the children of each <gazebo> whose reference is the name.
	extensions []*xmlfile.Element
}

func (i *item) place() problem.Place { return i.r.Element().Place() }

type link struct {
	item
	// joint leads to the parent, and is nil at the root.
	joint    *joint
	children []*link
	// body is the SDF link that this one becomes or is merged into. It is nil for the
	// world and for a link that is left out.
	body   *body
	inBody spatial.Pose
}

type joint struct {
	item
	kind          string
	parent, child *link
	origin        spatial.Pose
	// preserved keeps a fixed joint. locked keeps it too, as a hinge that cannot turn.
	preserved, locked bool
}

// readTree reads the links and joints. It returns the root, or nil if they are not a tree.
func (c *converter) readTree() *link {
	c.links, c.joints = map[string]*link{}, map[string]*joint{}
	for _, r := range c.r.Children("link") {
		l := &link{item: c.readItem(r)}
		if claim(c.links, l, l.item) {
			c.linkOrder = append(c.linkOrder, l)
		}
	}
	for _, r := range c.r.Children("joint") {
		j := &joint{item: c.readItem(r), kind: readJointKind(r), origin: readOrigin(r)}
		j.parent, j.child = c.readEnd(j, "parent"), c.readEnd(j, "child")
		if claim(c.joints, j, j.item) && j.parent != nil && j.child != nil {
			connect(j)
		}
	}
	if c.r.Problems().Has(problem.Error) {
		return nil
	}
	// Gazebo's order, on which the numbers in the names of merged shapes depend.
	for _, l := range c.linkOrder {
		slices.SortFunc(l.children, func(a, b *link) int { return cmp.Compare(a.joint.name, b.joint.name) })
	}
	return c.findRoot()
}

// readItem marks what a link or joint may hold as read, as some are left out unread.
func (c *converter) readItem(r *xmlfile.Reader) item {
	name := requireAttr(r, "name")
	r.About(c.name + "::" + name)
	if r.Element().Name() == "link" {
		r.Skip("inertial", "visual", "collision")
	} else {
		r.Skip("axis", "limit", "dynamics", "mimic", "safety_controller", "calibration")
	}
	return item{name: name, r: r}
}

// claim enters a link or joint under its name, and reports whether that was free.
func claim[T interface{ place() problem.Place }](byName map[string]T, value T, i item) bool {
	if other, taken := byName[i.name]; taken {
		i.r.Report(i.place().Errorf("<%s> needs a name of its own: %q is also at %v", i.r.Element().Name(), i.name, other.place()))
		return false
	}
	byName[i.name] = value
	return true
}

func (c *converter) readEnd(j *joint, tag string) *link {
	r := requireChild(j.r, tag)
	name := requireAttr(r, "link")
	if name == "" || c.links[name] != nil {
		return c.links[name]
	}
	missing := r.Element().Place().Errorf("<%s> names %q, which is not a <link> of the robot", tag, name)
	if name == worldLink {
		missing = missing.Advise(`add <link name="world"/>`)
	}
	r.Report(c.suggest(missing, name))
	return nil
}

// suggest advises the name of a link or joint that is close to the given one.
func (c *converter) suggest(p problem.Problem, name string) problem.Problem {
	const most = 100 // each search reads every name
	if c.suggestions++; c.suggestions > most {
		return p
	}
	names := slices.Concat(slices.Sorted(maps.Keys(c.links)), slices.Sorted(maps.Keys(c.joints)))
	if nearest, ok := xmlfile.Nearest(name, names); ok && nearest != name {
		return p.Advise("did you mean %q?", nearest)
	}
	return p
}

func connect(j *joint) {
	if other := j.child.joint; other != nil {
		j.r.Report(j.r.Place("child").Errorf("<child> %q is already the child of %q, and URDF allows only a tree", j.child.name, other.name).
			Advise("to close a loop, write this joint as SDF inside <gazebo>"))
		return
	}
	j.child.joint = j
	j.parent.children = append(j.parent.children, j.child)
}

func (c *converter) findRoot() *link {
	var root *link
	reached := map[*link]bool{}
	for _, l := range c.linkOrder {
		if l.joint != nil {
			continue
		}
		if root != nil {
			l.r.Report(l.place().Errorf("<link> is the child of no joint, and neither is %q: expected one root", root.name).
				Advise("join them with a <joint>"))
			return nil
		}
		root = l
		l.walk(func(below *link) { reached[below] = true })
	}
	for _, l := range c.linkOrder {
		if !reached[l] {
			l.r.Report(l.place().Errorf("<link> is on or below a cycle of joints, and URDF allows only a tree"))
			return nil
		}
	}
	if root == nil {
		c.r.Report(c.r.Element().Place().Errorf("<robot> needs a <link>"))
	}
	return root
}

// walk visits a link and all below it.
func (l *link) walk(visit func(*link)) {
	visit(l)
	for _, child := range l.children {
		child.walk(visit)
	}
}
