package mujoco

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// settings are explained in docs/mujoco.md.
const settings = `<compiler angle="radian" inertiafromgeom="false" usethread="false"/>
<option integrator="Euler" cone="elliptic" impratio="10">
<flag eulerdamp="disable" filterparent="disable" autoreset="disable"/></option>
<default><geom solref="0.005 2" solimp="0.95 0.99 0.001"/>
<joint solreflimit="0.002 1" solimplimit="0.999 0.999 0.001" solimpfriction="0.9999 0.9999 0.001"/>
<equality solref="0.002 1" solimp="0.9999 0.9999 0.001"/></default>
`

const (
	// thinnest stands for a size of zero, which MuJoCo refuses.
	thinnest = 1e-6
	// noLimit stands for the open end of a range, and narrowest is half the width of one that has none.
	noLimit   = 1e12
	narrowest = 1e-9
	// soilDepth is how far a heightmap is solid below its lowest point, in metres.
	soilDepth = 10

	baseMemory     = 16 << 20
	memoryPerThing = 64 << 10
	mostMemory     = 4 << 30
)

// mjcf writes a model in MuJoCo's format. The text holds only our own words and numbers:
// things are named by their index, and nothing that a user wrote enters it as text.
// It numbers everything as MuJoCo will, in the order of writing.
type mjcf struct {
	text []byte
	h    float64

	nodes             []*node
	shapes            []*shape
	positions, speeds int
	hulls             []*hull
	hullNumbers       map[*hull]int
	terrains          []*sdf.Geometry
}

func (w *mjcf) printf(format string, args ...any) { w.text = fmt.Appendf(w.text, format, args...) }

func (w *mjcf) numbers(attribute string, values ...float64) {
	w.text = append(append(append(w.text, ' '), attribute...), `="`...)
	for _, value := range values {
		if math.Abs(value) < 1e-100 {
			value = 0 // MuJoCo cannot read the very smallest numbers.
		}
		w.text = append(strconv.AppendFloat(w.text, value, 'g', -1, 64), ' ')
	}
	w.text = append(w.text, '"')
}

func (w *mjcf) vector(attribute string, v vec3) { w.numbers(attribute, v.X, v.Y, v.Z) }

func (w *mjcf) pose(p spatial.Pose) {
	w.vector("pos", p.Position)
	w.numbers("quat", p.Rotation.W, p.Rotation.X, p.Rotation.Y, p.Rotation.Z)
}

func (w *mjcf) writeTrees(roots []*node) {
	w.hullNumbers = map[*hull]int{}
	w.printf("<mujoco>%s<worldbody>\n", settings)
	for _, root := range roots {
		w.writeNode(root, nil)
		root.endPosition, root.endSpeed = w.positions, w.speeds
	}
	w.printf("</worldbody>\n")
}

// finish returns the text, and the bytes of working memory that it asks for.
func (w *mjcf) finish(spare float64) (text []byte, memory int64) {
	w.writeAssets()
	memory = min(mostMemory, int64(spare*(baseMemory+memoryPerThing*float64(len(w.shapes)+w.speeds))))
	w.printf(`<size memory="%d"/></mujoco>`, memory)
	return w.text, memory
}

func (w *mjcf) writeNode(n, parent *node) {
	w.nodes = append(w.nodes, n)
	n.index, n.position, n.speed = len(w.nodes), w.positions, w.speeds // The world is body zero.
	w.printf(`<body name="b%d"`, n.index)
	switch {
	case parent != nil:
		near, far := n.ends()
		if parent.body == nil {
			far = spatial.Identity()
		}
		w.pose(parent.frame().Inverse().Mul(far).Mul(near.Inverse()).Mul(n.frame()))
		w.printf(">")
		w.writeJoint(n)
	case n.isFree():
		w.pose(n.body.Pose)
		w.printf("><freejoint/>")
		w.positions, w.speeds = w.positions+7, w.speeds+6
	default:
		w.printf(">")
	}
	w.writeInertial(n)
	if n.body != nil && !n.isCopy {
		for _, s := range n.body.shapes {
			w.writeShape(s, n.frame().Inverse())
		}
	}
	for _, child := range n.children {
		w.writeNode(child, n)
	}
	w.printf("</body>\n")
}

// writeInertial writes inertia/trace + 1, which has the same principal axes, and trueInertia
// restores the moments. MuJoCo would refuse a thin plate whose rounded moments no solid could have.
func (w *mjcf) writeInertial(n *node) {
	if n.body == nil || !n.body.isDynamic() {
		w.printf(`<inertial pos="0 0 0" mass="0" diaginertia="0 0 0"/>`)
		return
	}
	inertial := n.body.Inertial
	pose := moved(inertial.Pose, n.frame().Inverse())
	m := inertial.Inertia.Scale(1 / trace(inertial.Inertia))
	w.printf("<inertial")
	w.numbers("mass", inertial.Mass/float64(n.body.copies))
	if m.X.Y == 0 && m.X.Z == 0 && m.Y.Z == 0 {
		w.pose(pose)
		w.numbers("diaginertia", 1+m.X.X, 1+m.Y.Y, 1+m.Z.Z)
	} else {
		m = m.Rotated(pose.Rotation)
		w.vector("pos", pose.Position)
		w.numbers("fullinertia", 1+m.X.X, 1+m.Y.Y, 1+m.Z.Z, m.X.Y, m.X.Z, m.Y.Z)
	}
	w.printf("/>")
}

func trueInertia(b *body, written vec3) vec3 {
	const least = 1e-12
	parts := spatial.V(max(written.X-1, least), max(written.Y-1, least), max(written.Z-1, least))
	return parts.Scale(trace(b.Inertial.Inertia) / float64(b.copies))
}

func (w *mjcf) writeJoint(n *node) {
	j := n.joint
	if j.isBall() {
		w.printf(`<joint type="ball"/>`)
		w.positions, w.speeds = w.positions+4, w.speeds+3
		return
	}
	for i := range j.motors {
		w.beginAxis(n, n.slot(i), j.Type == sdf.Prismatic)
		w.writeSettings(&j.motors[n.slot(i)].Axis)
		w.printf("/>")
	}
	if j.Type == sdf.Screw {
		w.beginAxis(n, 0, true)
		w.printf("/>")
	}
}

func (w *mjcf) beginAxis(n *node, axis int, slides bool) {
	near, _ := n.ends()
	direction := near.Rotation.Rotate(n.joint.Axes[axis].Direction)
	if n.reversed {
		direction = direction.Neg()
	}
	w.printf(`<joint name="j%d"`, w.speeds)
	if slides {
		w.printf(` type="slide"`)
	}
	w.vector("pos", near.Position)
	w.vector("axis", direction)
	w.positions, w.speeds = w.positions+1, w.speeds+1
}

func (w *mjcf) writeSettings(a *sdf.Axis) {
	if a.Lower > -noLimit || a.Upper < noLimit {
		margin := 0.0
		if a.Lower == a.Upper {
			margin = narrowest * max(1, math.Abs(a.Lower))
		}
		w.numbers("range", max(a.Lower, -noLimit)-margin, min(a.Upper, noLimit)+margin)
	}
	// With this damping and armature an explicit step is the implicit one, which is stable
	// for any spring, and the constraints see the same mass matrix as the integrator.
	if damping := a.Damping + w.h*a.SpringStiffness; damping > 0 {
		w.numbers("damping", damping)
		w.numbers("armature", w.h*damping)
		w.numbers("stiffness", a.SpringStiffness)
		w.numbers("springref", a.SpringReference)
	}
}

func (w *mjcf) writeShape(s *shape, toNode spatial.Pose) {
	if s.isLeftOut() {
		return
	}
	w.shapes = append(w.shapes, s)
	g, pose := &s.Geometry, toNode.Mul(spatial.Pose{Position: s.Pose.Position, Rotation: s.Pose.Rotation.Normalized()})
	solid := func(kind string, size vec3) {
		w.printf(`<geom type="%s"`, kind)
		w.numbers("size", max(size.X, thinnest), max(size.Y, thinnest), max(size.Z, thinnest))
	}
	switch g.Shape {
	case sdf.Box:
		solid("box", g.Size.Scale(0.5))
	case sdf.Sphere:
		solid("sphere", vec3{X: g.Radius})
	case sdf.Cylinder:
		solid("cylinder", vec3{X: g.Radius, Y: g.Length / 2})
	case sdf.Capsule:
		solid("capsule", vec3{X: g.Radius, Y: g.Length / 2})
	case sdf.Ellipsoid:
		solid("ellipsoid", g.Radii)
	case sdf.Plane:
		w.printf(`<geom type="plane" size="0 0 1"`)
		pose.Rotation = pose.Rotation.Mul(spatial.Between(vec3{Z: 1}, g.Normal.Normalized()))
	case sdf.Heightmap:
		w.printf(`<geom type="hfield" hfield="t%d"`, len(w.terrains))
		w.terrains = append(w.terrains, g)
	default:
		if _, known := w.hullNumbers[s.hull]; !known {
			w.hullNumbers[s.hull], w.hulls = len(w.hulls), append(w.hulls, s.hull)
		}
		w.printf(`<geom type="mesh" mesh="h%d"`, w.hullNumbers[s.hull])
	}
	w.pose(pose)
	w.printf("/>")
}

// writeAssets leaves out the heights, which go straight into the compiled model.
func (w *mjcf) writeAssets() {
	w.printf("<asset>")
	for i, h := range w.hulls {
		coordinates := make([]float64, 0, 3*len(h.points))
		for _, p := range h.points {
			coordinates = append(coordinates, p.X, p.Y, p.Z)
		}
		w.printf(`<mesh name="h%d" inertia="shell"`, i)
		w.numbers("vertex", coordinates...)
		w.printf("/>\n")
	}
	for i, g := range w.terrains {
		w.printf(`<hfield name="t%d" nrow="%d" ncol="%d"`, i, g.Heightmap.Rows, g.Heightmap.Columns)
		w.numbers("size", max(g.Size.X/2, thinnest), max(g.Size.Y/2, thinnest), max(g.Size.Z, thinnest), soilDepth)
		w.printf("/>\n")
	}
	w.printf("</asset>\n")
}
