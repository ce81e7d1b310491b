package draw

import "github.com/pergola-sim/pergola/render/internal/scene"

// fewestTraced is how many round shapes make up for the time that tracing's shaders take to compile.
const fewestTraced = 12

func (r *Renderer) worthTracing(s *scene.Scene) bool {
	if !r.traces {
		return false
	}
	count := 0
	for _, v := range s.Visuals {
		if _, traceable := v.Shape.Mesh.Traceable(); traceable && !v.Overlay {
			if count++; count == fewestTraced {
				return true
			}
		}
	}
	return false
}

// canTrace reports whether a visual may be drawn as its hull, which must lie wholly between the clip planes.
func canTrace(visual *scene.Visual, v *view) bool {
	_, traceable := visual.Shape.Mesh.Traceable()
	m, size := &visual.Material, visual.Shape.Scale
	if !traceable || m.Wireframe() || m.Transparent() || m.Features != (scene.Features{}) {
		return false
	}
	// Single precision would lose a disc's thickness, or a needle's.
	const slenderest = 1000
	depth, reach := visual.Bounds.Centre.Sub(v.eye).Dot(v.forward), 2*visual.Bounds.Radius
	return depth-reach > v.near && depth+reach < v.far && reach < slenderest*min(size.X, size.Y, size.Z)
}
