package urdf

import (
	"github.com/pergola-sim/pergola/server/internal/mass"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// body is an SDF link: a URDF link, and those that fixed joints merge into it.
type body struct {
	// members starts with the link that names the body.
	members []*link
	// branches are the links that hang from the members by other joints.
	branches []*link
	masses   []mass.Body
	// massPlace is the first <inertial>.
	massPlace problem.Place
}

func (b *body) name() string { return b.members[0].name }

// merges reports whether a joint is replaced by making its links one.
func (j *joint) merges() bool {
	return j.kind == "fixed" && !j.preserved && !j.locked && j.parent.name != worldLink
}

// gather returns the bodies from a link down, parents first.
func (c *converter) gather(root *link) []*body {
	var bodies []*body
	var visit func(*link)
	visit = func(l *link) {
		branches := l.children
		if l == root && l.name == worldLink {
			warnOfWorldContents(l)
		} else {
			b := &body{}
			b.take(l, spatial.Identity())
			if !c.canSimulate(b) {
				leaveOut(l)
				return
			}
			bodies, branches = append(bodies, b), b.branches
		}
		for _, branch := range branches {
			visit(branch)
		}
	}
	visit(root)
	return bodies
}

func (b *body) take(l *link, pose spatial.Pose) {
	l.body, l.inBody = b, pose
	b.members = append(b.members, l)
	if l.r.Has("inertial") {
		part := readInertial(l.r.Child("inertial"))
		part.Pose = pose.Mul(part.Pose)
		if b.masses = append(b.masses, part); len(b.masses) == 1 {
			b.massPlace = l.r.Place("inertial")
		}
	}
	for _, child := range l.children {
		if child.joint.merges() {
			b.take(child, pose.Mul(child.joint.origin))
		} else {
			b.branches = append(b.branches, child)
		}
	}
}

func readInertial(r *xmlfile.Reader) mass.Body {
	weight, moments := requireChild(r, "mass"), requireChild(r, "inertia")
	part := mass.Body{Mass: requireNumber(weight, "value"), Pose: readOrigin(r)}
	if part.Mass < 0 {
		r.Report(r.Place("mass").Errorf("<mass> must be 0 or more, found %g", part.Mass))
	}
	xy, xz, yz := moments.Attr("ixy").Float("", 0), moments.Attr("ixz").Float("", 0), moments.Attr("iyz").Float("", 0)
	part.Inertia = spatial.Mat3{
		X: spatial.V(requireNumber(moments, "ixx"), xy, xz),
		Y: spatial.V(xy, requireNumber(moments, "iyy"), yz),
		Z: spatial.V(xz, yz, requireNumber(moments, "izz")),
	}
	return part
}

func (b *body) hasMass() bool { return mass.Combine(b.masses).Mass != 0 }

// canSimulate reports whether a body has a mass, or needs none because it cannot move.
func (c *converter) canSimulate(b *body) bool {
	j := b.members[0].joint
	return b.hasMass() || c.static || j != nil && j.kind == "fixed" && j.parent.name == worldLink
}

func leaveOut(l *link) {
	count := 0
	l.walk(func(below *link) { below.body, count = nil, count+1 })
	if l.joint == nil {
		return // the whole robot is refused
	}
	lost := l.place().Warningf("<link> is not loaded, as it has no mass")
	if count > 1 {
		lost = l.place().Warningf("<link> is not loaded, as it has no mass, and neither is what hangs from it (%d links in all)", count)
	}
	l.r.Report(lost.Advise("give it an <inertial> with a mass above 0"))
}

func warnOfWorldContents(world *link) {
	const reason, advice = `the link "world" only stands for the world`, "move it to a link that is fixed to this one"
	for _, tag := range []string{"visual", "collision"} {
		if world.r.Has(tag) {
			world.r.Report(world.r.Place(tag).Warningf("<%s> is not loaded: %s", tag, reason).Advise(advice))
		}
	}
	world.warnOfLostExtensions(reason, advice)
}

func (c *converter) writeBody(b *body) {
	first := b.members[0]
	d := c.model.Add("link", first.place()).SetAttr("name", first.name)
	if j := first.joint; j != nil {
		writePose(d, j.origin, frameOf(j.parent), j.r.Place("origin"))
		c.writeJoint(j)
	}
	if b.hasMass() {
		writeInertial(d.Add("inertial", b.massPlace), b.masses)
	}
	c.writeShapes(d, b, "collision")
	c.writeShapes(d, b, "visual")
	for _, l := range b.members {
		extendLink(d, l)
	}
	for _, l := range b.members[1:] {
		c.writeFrames(l)
	}
}

// frameOf returns the SDF frame that stands for a link.
func frameOf(l *link) string {
	if l.body == nil {
		return "__model__"
	}
	return l.name
}

// writeFrames keeps the names of a merged link and its joint, for poses and joints to use.
func (c *converter) writeFrames(l *link) {
	frame := c.model.Add("frame", l.place()).SetAttr("name", l.name).SetAttr("attached_to", l.body.name())
	writePose(frame, l.inBody, "", l.joint.r.Place("origin"))
	if c.links[l.joint.name] == nil {
		c.model.Add("frame", l.joint.place()).SetAttr("name", l.joint.name).SetAttr("attached_to", l.name)
	}
	l.joint.warnOfLostExtensions("its fixed joint is merged away", "add <preserveFixedJoint>true</preserveFixedJoint> beside it")
}

func writeInertial(d *xmlfile.Draft, parts []mass.Body) {
	total := parts[0]
	if len(parts) > 1 {
		total = mass.Combine(parts)
	}
	writePose(d, total.Pose, "", d.Place)
	d.Set("mass", text(total.Mass), d.Place)
	m := total.Inertia
	values := [...]float64{m.X.X, m.X.Y, m.X.Z, m.Y.Y, m.Y.Z, m.Z.Z}
	for i, name := range [...]string{"ixx", "ixy", "ixz", "iyy", "iyz", "izz"} {
		d.Set("inertia/"+name, text(values[i]), d.Place)
	}
}
