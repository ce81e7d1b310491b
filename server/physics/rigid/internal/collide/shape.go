package collide

import (
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/inplace"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type vec = spatial.Vec3

type kind uint8

const (
	plane kind = iota
	sphere
	capsule
	box
	cylinder
	cone
	ellipsoid
	hull
	// triangle is one triangle of a mesh or terrain, which are not convex.
	triangle
	terrain
	mesh
)

// smallestHalf stands in for a size of zero, in metres, so that every shape has an inside.
const smallestHalf = 1e-6

// Shape is a geometry made ready for collision. A convex one is a core under a skin of
// even depth: the core of a sphere is a point, that of a capsule a line, and the others
// have no skin.
type Shape struct {
	kind kind
	// half holds the core's half extents, or a plane's normal.
	half             vec
	skin             float64
	thickness, reach float64

	// middle is the centre of the box that half spans. It is zero for a primitive.
	middle vec
	// polyhedron belongs to a hull or triangle, and surface to a mesh or terrain.
	polyhedron *facet.Polyhedron
	surface    facet.Surface
	// bulk is how thick the parts of a mesh typically are.
	bulk float64
	// winding turns a mesh's normals outward: 1 or -1. It is 0 if there is no clear inside.
	winding float64
}

// NewShape prepares a geometry. A plane becomes the whole half-space behind it.
func NewShape(g sdf.Geometry) (Shape, error) {
	round := spatial.V(g.Radius, g.Radius, g.Length/2)
	switch g.Shape {
	case sdf.Plane:
		normal := g.Normal.Normalized()
		if !normal.IsFinite() || normal == (vec{}) {
			return Shape{}, fmt.Errorf("the normal of a plane must be finite and not zero, but is %v", g.Normal)
		}
		return Shape{kind: plane, half: normal, thickness: math.Inf(1), reach: math.Inf(1)}, nil
	case sdf.Sphere:
		return finiteShape(g.Shape, sphere, spatial.V(g.Radius, g.Radius, g.Radius))
	case sdf.Capsule:
		return finiteShape(g.Shape, capsule, round)
	case sdf.Box:
		return finiteShape(g.Shape, box, g.Size.Scale(0.5))
	case sdf.Cylinder:
		return finiteShape(g.Shape, cylinder, round)
	case sdf.Cone:
		return finiteShape(g.Shape, cone, round)
	case sdf.Ellipsoid:
		return finiteShape(g.Shape, ellipsoid, g.Radii)
	case sdf.Mesh, sdf.Polyline:
		return meshShape(&g)
	case sdf.Heightmap:
		return terrainShape(&g)
	default:
		return Shape{}, fmt.Errorf("a geometry of shape %q cannot collide", g.Shape)
	}
}

func finiteShape(name sdf.Shape, k kind, half vec) (Shape, error) {
	if !half.IsFinite() || min(half.X, half.Y, half.Z) < 0 {
		return Shape{}, fmt.Errorf("the dimensions of a %s must be finite and not negative", name)
	}
	half = upper(half, spatial.V(smallestHalf, smallestHalf, smallestHalf))
	s := Shape{kind: k, half: half, thickness: 2 * min(half.X, half.Y, half.Z)}
	switch k {
	case sphere:
		s.half, s.skin, s.reach = vec{}, half.X, half.X
	case capsule:
		s.half, s.skin, s.reach, s.thickness = vec{Z: half.Z}, half.X, half.X+half.Z, 2*half.X
	case cylinder, cone:
		s.reach = hypot(half.X, half.Z)
	case ellipsoid:
		s.reach = max(half.X, half.Y, half.Z)
	default:
		s.reach = half.Length()
	}
	return s, nil
}

// Thickness returns the shape's smallest extent along its own axes.
func (s Shape) Thickness() float64 { return s.thickness }

// Reach returns the radius of the smallest ball about the origin that holds the shape.
func (s Shape) Reach() float64 { return s.reach }

// solid is a shape placed in the world. A plane's normal is its third axis.
type solid struct {
	Shape
	placement
}

// placement is a frame: its origin and axes, seen from the world.
type placement struct {
	centre vec
	axes   [3]vec
}

func (s *solid) place(pose spatial.Pose) {
	s.centre = pose.Position
	s.turn(pose.Rotation)
}

func (s *solid) turn(q spatial.Quat) {
	x, y, z := &s.axes[0], &s.axes[1], &s.axes[2]
	switch s.kind {
	case sphere:
		*x, *y, *z = vec{X: 1}, vec{Y: 1}, vec{Z: 1}
	case plane:
		*z = q.Rotate(s.half)
		*x = perpendicular(*z)
		*y = z.Cross(*x)
	default:
		inplace.Rotation(x, y, z, q.Inverse())
	}
}

// toLocal and toWorld turn a direction between the world's axes and the frame's.
func (s *placement) toLocal(d vec) vec {
	return vec{X: s.axes[0].Dot(d), Y: s.axes[1].Dot(d), Z: s.axes[2].Dot(d)}
}

func (s *placement) toWorld(d vec) vec {
	return s.axes[0].Scale(d.X).AddScaled(s.axes[1], d.Y).AddScaled(s.axes[2], d.Z)
}

func (s *placement) pointToLocal(p vec) vec { return s.toLocal(p.Sub(s.centre)) }
func (s *placement) pointToWorld(p vec) vec { return s.centre.Add(s.toWorld(p)) }

// ranks orders the kinds within a pair, which halves the cases.
var ranks = [...]int8{plane: -4, terrain: -3, mesh: -2, triangle: -1, sphere: 1}

// leads reports whether s is the A of a pair with other. Within a rank the larger comes
// first, since drift is measured in the frame of A.
func (s *Shape) leads(other *Shape) bool {
	if ranks[s.kind] != ranks[other.kind] {
		return ranks[s.kind] < ranks[other.kind]
	}
	return s.reach >= other.reach
}
