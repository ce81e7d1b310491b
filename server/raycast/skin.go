package raycast

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
)

// skin is an actor's mesh as its skeleton now bends it.
type skin struct {
	*Mesh
	source *mesh.Mesh
	frame  component.Frame
	// What bend works in.
	joints []mesh.Transform
	points []vec
	boxes  []box
}

// bend follows the visual's animation, and reports whether that had moved on.
func (s *skin) bend(view ecs.View, visual ecs.Entity) bool {
	frame, playing := component.Playback.Get(view, visual)
	if !playing {
		frame.Animation = -1
	}
	if s.Mesh != nil && frame == s.frame {
		return false
	}
	if s.Mesh == nil {
		s.Mesh = NewMesh(s.source.Triangles(vec{X: 1, Y: 1, Z: 1}))
	}
	s.frame, s.joints, s.triangles = frame, component.SkinMatrices(s.joints[:0], view, visual), s.triangles[:0]
	for i := range s.source.Parts {
		part := &s.source.Parts[i]
		s.points = append(s.points[:0], part.Positions...)
		for vertex := range part.Weights {
			s.points[vertex] = s.carry(s.points[vertex], &part.Weights[vertex])
		}
		for corners := part.Indices; len(corners) >= 3; corners = corners[3:] {
			s.triangles = append(s.triangles, [3]vec{s.points[corners[0]], s.points[corners[1]], s.points[corners[2]]})
		}
	}
	s.boxes = s.appendBoxes(s.boxes[:0])
	s.tree.refit(s.boxes)
	return true
}

// carry returns where the joints take a point of the skin.
func (s *skin) carry(point vec, weights *mesh.Weights) (carried vec) {
	for i, share := range weights.Shares {
		if joint := int(weights.Joints[i]); share != 0 {
			if joint >= len(s.joints) {
				return point
			}
			carried = carried.AddScaled(s.joints[joint].Apply(point), float64(share))
		}
	}
	return carried
}

func (s *skin) bounds() box {
	if len(s.tree.nodes) == 0 {
		return box{}
	}
	return s.tree.nodes[0].box
}
