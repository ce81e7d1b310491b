package mujoco

import (
	"errors"
	"fmt"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/sdf"
)

type shape struct {
	physics.Shape
	body    *body
	hull    *hull // of a cone or a mesh
	track   physics.Track
	isTrack bool // for the next step

	index    int // in the model, or -1
	contacts []physics.Contact
}

func (e *engine) newShape(b *body, d *physics.Shape) *shape {
	s := &shape{Shape: *d, body: b, index: -1}
	e.shapes[d.ID] = s
	switch g := &d.Geometry; {
	case g.Shape == sdf.Cone:
		s.hull = e.hullOf(g)
		e.warn(d.ID, fmt.Sprintf("the round side of the <cone> is not loaded: MuJoCo has no cones, so a pyramid of %d sides collides", coneSides))
	case g.Shape == sdf.Mesh || g.Shape == sdf.Polyline:
		if s.hull = e.hullOf(g); s.hull.hidesHollows && g.Optimization != sdf.ConvexHull {
			e.warn(d.ID, fmt.Sprintf("the hollows of the <%s> are not loaded: MuJoCo collides with its convex hull", g.Shape))
		}
	case s.isLeftOut():
		e.warn(d.ID, fmt.Sprintf("the <%s> is not loaded: MuJoCo has those only on links that forces do not move", g.Shape))
	}
	return s
}

func (s *shape) isLeftOut() bool {
	return s.body.isDynamic() && (s.Geometry.Shape == sdf.Plane || s.Geometry.Shape == sdf.Heightmap)
}

func (s *shape) filter() native.Filter {
	filter := native.Filter{Mask: uint32(s.Surface.CollideBitmask)}
	if !s.body.SelfCollide {
		filter.Group = uint64(s.body.Group)
	}
	return filter
}

func checkShape(d *physics.Shape) error {
	if err := check.Shape(d); err != nil {
		return err
	}
	return checkGeometry(&d.Geometry)
}

func checkGeometry(g *sdf.Geometry) error {
	for _, size := range [...]vec3{g.Size, g.Radii, {X: g.Radius, Y: g.Length}} {
		if !check.AreAmounts(size.X, size.Y, size.Z) || !check.IsModerate(size) {
			return fmt.Errorf("the %s's size is negative, too large or not a number", g.Shape)
		}
	}
	switch g.Shape {
	case sdf.Box, sdf.Sphere, sdf.Cylinder, sdf.Capsule, sdf.Cone, sdf.Ellipsoid:
	case sdf.Plane:
		if !check.IsModerate(g.Normal) || g.Normal.Length() == 0 {
			return errors.New("the plane has no normal")
		}
	case sdf.Mesh, sdf.Polyline:
		if g.Mesh == nil || !check.IsModerate(g.Scale) {
			return errors.New("the mesh has not been loaded, or its scale is not a number")
		}
	case sdf.Heightmap:
		if h := g.Heightmap; h == nil || min(h.Rows, h.Columns) < 2 || len(h.Heights) != h.Rows*h.Columns {
			return errors.New("the heightmap has not been loaded")
		}
	default:
		return fmt.Errorf("there is no shape named %q", g.Shape)
	}
	return nil
}

func (e *engine) CommandSlip(id physics.ID, slip physics.Slip) error {
	if e.shapes[id] == nil {
		return errUnknown("shape", id)
	}
	if slip != (physics.Slip{}) {
		e.warn(id, "the commanded wheel slip is not loaded: MuJoCo has no force-dependent slip")
	}
	return nil
}

func (e *engine) CommandTrack(id physics.ID, track physics.Track) error {
	s := e.shapes[id]
	if s == nil {
		return errUnknown("shape", id)
	}
	if err := check.Track(track); err != nil {
		return err
	}
	if s.track = track; !s.isTrack {
		s.isTrack, e.tracks = true, append(e.tracks, s)
	}
	return nil
}
