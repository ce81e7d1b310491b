package collide

import (
	"errors"
	"iter"
	"math"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/facet"
	"github.com/pergola-sim/pergola/server/sdf"
)

const (
	// convexVolume is the part of its hull that a mesh must fill to count as convex.
	convexVolume = 0.999
	// sheetThickness is the thickness, in radii, that a flat mesh's tolerances assume.
	sheetThickness = 0.01
)

// Library makes shapes, and keeps those of meshes and heightmaps so that all their
// instances share one. The zero value is ready to use.
type Library struct {
	made map[sdf.Geometry]Shape
	// grown says that one has been made since the last Prune.
	grown bool
}

func libraryKey(g *sdf.Geometry) sdf.Geometry {
	return sdf.Geometry{Shape: g.Shape, Mesh: g.Mesh, Scale: g.Scale, Optimization: g.Optimization, Heightmap: g.Heightmap, Size: g.Size}
}

// Shape is [NewShape], done once for each mesh or heightmap.
func (l *Library) Shape(g sdf.Geometry) (Shape, error) {
	if g.Mesh == nil && g.Heightmap == nil {
		return NewShape(g)
	}
	key := libraryKey(&g)
	if shape, ok := l.made[key]; ok {
		return shape, nil
	}
	shape, err := NewShape(g)
	if err != nil {
		return Shape{}, err
	}
	if l.made == nil {
		l.made = map[sdf.Geometry]Shape{}
	}
	l.made[key], l.grown = shape, true
	return shape, nil
}

// Prune forgets all shapes but those of some geometries. It does nothing unless the library has grown.
func (l *Library) Prune(wanted iter.Seq[*sdf.Geometry]) {
	if !l.grown {
		return
	}
	kept := map[sdf.Geometry]Shape{}
	for g := range wanted {
		key := libraryKey(g)
		if shape, ok := l.made[key]; ok {
			kept[key] = shape
		}
	}
	l.made, l.grown = kept, false
}

// meshShape makes a solid hull of a mesh that is convex or asks for one. Any other stays
// as it is: a shell whose triangles push on both sides.
func meshShape(g *sdf.Geometry) (Shape, error) {
	if g.Mesh == nil {
		return Shape{}, errors.New("the mesh has not been loaded")
	}
	surface, err := facet.NewMesh(g.Mesh.Triangles(g.Scale))
	if err != nil {
		return Shape{}, err
	}
	s := boxedShape(mesh, surface.Bounds())
	s.reach = 0
	for _, v := range surface.Vertices() {
		s.reach = max(s.reach, v.Length())
	}
	area, volume := surface.Measure()
	if asked := g.Optimization == sdf.ConvexHull; asked || volume > 0 && surface.IsClosed() && !surface.BendsInward() {
		if p := facet.NewHull(surface.Vertices()); p != nil && (asked || math.Abs(volume-p.Volume) <= (1-convexVolume)*p.Volume) {
			s.kind, s.polyhedron = hull, p
			return s, nil
		}
	}
	s.surface = surface
	if math.Abs(volume) > roundOff*area*s.thickness {
		s.bulk, s.winding = min(s.bulk, 2*math.Abs(volume)/area), math.Copysign(1, volume)
	}
	return s, nil
}

func terrainShape(g *sdf.Geometry) (Shape, error) {
	grid, err := facet.NewGrid(g.Heightmap, g.Size)
	if err != nil {
		return Shape{}, err
	}
	// What is under the ground is solid, as deep as the terrain is wide.
	solid := grid.Bounds()
	solid.Low.Z -= min(g.Size.X, g.Size.Y)
	s := boxedShape(terrain, solid)
	s.surface = grid
	return s, nil
}

func boxedShape(k kind, b facet.Box) Shape {
	s := Shape{kind: k, middle: b.Middle(), half: b.Half()}
	s.reach = absolute(s.middle).Add(s.half).Length()
	s.thickness = max(2*min(s.half.X, s.half.Y, s.half.Z), sheetThickness*s.half.Length())
	s.bulk = s.thickness
	return s
}

// radius returns that of a ball about the shape's middle that holds it.
func (s *Shape) radius() float64 {
	if s.kind < hull {
		return s.reach
	}
	return smaller(s.reach, s.half.Length())
}
