package mujoco

import (
	"math"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	coneSides = 64
	// A hollow counts if it is deeper than this part of the mesh's size.
	hollowDepth = 0.005
	// hollowWork bounds the pairs of a triangle and a point that the search for a hollow tries.
	hollowWork = 2e7
	// A mesh that is flatter than this part of its size gets that thickness, behind its face.
	sheetThickness = 0.001
)

// hull holds the points of which MuJoCo makes a convex solid.
type hull struct {
	points       []vec3
	hidesHollows bool
}

// hullOf lets all instances of a mesh share one.
func (e *engine) hullOf(g *sdf.Geometry) *hull {
	key := sdf.Geometry{Shape: g.Shape, Mesh: g.Mesh, Scale: g.Scale, Radius: g.Radius, Length: g.Length}
	switch {
	case e.hulls[key] != nil:
	case g.Shape == sdf.Cone:
		e.hulls[key] = coneHull(max(g.Radius, thinnest), max(g.Length, thinnest))
	default:
		e.hulls[key] = meshHull(g)
	}
	return e.hulls[key]
}

func coneHull(radius, length float64) *hull {
	h := &hull{points: []vec3{{Z: length / 2}}}
	for i := range coneSides {
		sin, cos := spatial.Sincos(2 * math.Pi * float64(i) / coneSides)
		h.points = append(h.points, spatial.V(radius*cos, radius*sin, -length/2))
	}
	return h
}

func meshHull(g *sdf.Geometry) *hull {
	h, seen := &hull{}, map[vec3]bool{}
	var triangles [][3]vec3
	var widest [3]vec3
	size := 0.0
	for t := range g.Mesh.Triangles(g.Scale) {
		for _, p := range t {
			if !seen[p] {
				seen[p], h.points = true, append(h.points, p)
				size = max(size, p.Sub(h.points[0]).Length())
			}
		}
		if area := areaVector(t).Length(); area > 0 {
			if triangles = append(triangles, t); area > areaVector(widest).Length() {
				widest = t
			}
		}
	}
	if len(triangles) == 0 {
		return h // MuJoCo refuses it, and says why.
	}
	stride := 1 + len(triangles)*len(h.points)/hollowWork
	for i := 0; i < len(triangles) && !h.hidesHollows; i += stride {
		behind, ahead := h.reach(triangles[i])
		h.hidesHollows = min(behind, ahead) > hollowDepth*size
	}
	if behind, ahead := h.reach(widest); behind+ahead < sheetThickness*size {
		back := areaVector(widest).Normalized().Scale(-sheetThickness * size)
		for _, p := range h.points {
			h.points = append(h.points, p.Add(back))
		}
	}
	return h
}

func areaVector(t [3]vec3) vec3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }

// reach returns how far the points go on each side of a triangle's plane.
func (h *hull) reach(t [3]vec3) (behind, ahead float64) {
	normal := areaVector(t).Normalized()
	for _, p := range h.points {
		height := p.Sub(t[0]).Dot(normal)
		behind, ahead = max(behind, -height), max(ahead, height)
	}
	return behind, ahead
}
