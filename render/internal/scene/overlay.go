package scene

import (
	"maps"
	"math"
	"slices"

	"github.com/g3n/engine/core"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// seeThroughOpacity is how solid an opaque visual looks under overlay.SeeThrough.
const seeThroughOpacity = 0.35

// Figure is a shape of an overlay, with its place in the world.
type Figure struct {
	*overlay.Shape
	// World is the shape's pose. It counts only if Placed, which a shape whose entity is gone is not.
	World  spatial.Pose
	Placed bool
	// Solids draw an overlay.Solid. They are not among the scene's visuals.
	Solids []*Visual

	frame *core.Node
}

// layer is the figures of a slice of shapes, which is known again by its address.
type layer struct {
	shapes  []overlay.Shape
	figures []*Figure
}

// restyling is how overlays change the look of an entity and all that it holds.
type restyling struct{ wireframe, seeThrough bool }

// SetOverlays replaces the figures, and keeps those of layers that it had before.
func (s *Scene) SetOverlays(layers [][]overlay.Shape) {
	if slices.EqualFunc(s.layers, layers, layer.is) {
		return
	}
	old := s.layers
	s.layers, s.Figures = nil, nil
	for _, shapes := range layers {
		next := layer{shapes: shapes}
		if at := slices.IndexFunc(old, func(l layer) bool { return l.is(shapes) }); at >= 0 {
			next, old[at] = old[at], layer{}
		} else {
			next.figures = s.newFigures(shapes)
		}
		s.layers, s.Figures = append(s.layers, next), append(s.Figures, next.figures...)
	}
	// The old go last, so that meshes that both use are kept.
	for _, gone := range old {
		for _, figure := range gone.figures {
			for _, v := range figure.Solids {
				s.meshes.Release(v.Shape.Mesh)
				s.finishes.release(v.Material.Finish)
			}
		}
	}
	s.Version++
	s.restyle()
	s.placeFigures()
}

func (l layer) is(shapes []overlay.Shape) bool {
	return len(l.shapes) == len(shapes) && (len(shapes) == 0 || &l.shapes[0] == &shapes[0])
}

func (s *Scene) newFigures(shapes []overlay.Shape) []*Figure {
	figures := make([]*Figure, len(shapes))
	for i := range shapes {
		figures[i] = &Figure{Shape: &shapes[i]}
		if solid, isSolid := shapes[i].Form.(overlay.Solid); isSolid {
			s.addSolids(figures[i], solid.Geometry)
		}
	}
	return figures
}

func (s *Scene) addSolids(figure *Figure, geometry sdf.Geometry) {
	figure.frame = core.NewNode()
	paint := sdf.Material{Diffuse: figure.Color, Lighting: true}
	for i, piece := range s.meshes.Pieces(geometry) {
		v := &Visual{Piece: i, Shape: piece, Material: s.finishes.convert(paint, 0, nil, false), Flags: math.MaxUint32, Overlay: true}
		s.hang(figure.frame, v)
		figure.Solids = append(figure.Solids, v)
	}
}

// placeFigures moves the figures with the entities that carry them.
func (s *Scene) placeFigures() {
	for _, figure := range s.Figures {
		world, placed := figure.Pose, true
		world.Rotation = world.Rotation.Normalized()
		if figure.Pose.Rotation == (spatial.Quat{}) {
			world.Rotation = spatial.NoRotation()
		}
		if figure.Entity != ecs.None {
			world, placed = component.WorldPose(&s.replica, figure.Entity).Mul(world), s.replica.Exists(figure.Entity)
		}
		if placed = placed && world.IsFinite(); !placed {
			world = spatial.Identity()
		}
		if world == figure.World && placed == figure.Placed {
			continue
		}
		figure.World, figure.Placed = world, placed
		if figure.frame != nil {
			place(figure.frame, world)
			figure.frame.UpdateMatrixWorld()
		}
		s.Version++
	}
}

func (s *Scene) restyle() {
	old := s.restyled
	s.restyled = make(map[ecs.Entity]restyling)
	for _, figure := range s.Figures {
		_, wireframe := figure.Form.(overlay.Wireframe)
		_, seeThrough := figure.Form.(overlay.SeeThrough)
		if wireframe || seeThrough {
			s.restyled[figure.Entity] = s.restyled[figure.Entity].with(restyling{wireframe, seeThrough})
		}
	}
	for _, e := range slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(s.restyled)) {
		if old[e] != s.restyled[e] {
			s.EachVisual(e, func(v *Visual) {
				if v.Piece == 0 {
					s.repaintVisual(v.Entity)
				}
			})
		}
	}
}

func (r restyling) with(other restyling) restyling {
	return restyling{r.wireframe || other.wireframe, r.seeThrough || other.seeThrough}
}

func (s *Scene) restylingOf(e ecs.Entity) (found restyling) {
	for ; len(s.restyled) > 0 && e != ecs.None; e = s.replica.Parent(e) {
		found = found.with(s.restyled[e])
	}
	return found
}
