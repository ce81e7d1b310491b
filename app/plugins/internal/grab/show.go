package grab

import (
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/spatial"
)

func (h *Hand) hint(text string) {
	if text != h.held.hint {
		h.held.hint = text
		h.host.Hint(text)
	}
}

func (h *Hand) show() {
	held, view := h.held, h.host.Entities()
	switch {
	case held == nil || !held.moved:
		return
	case !view.Exists(held.link.Entity):
		h.LetGo()
		return
	case held.refusal != "":
		h.hint(held.refusal)
		return
	case h.paused:
		h.hint("The world is paused. Press Space to let the spring pull.")
	default:
		h.hint("Dragging " + component.ScopedName(view, held.link.Entity))
	}
	pose := held.link.Pose(view)
	if held.turning {
		h.layer.Show(h.goalFrame(pose.Apply(held.point), held.goal.Rotation, pose.Rotation)...)
		return
	}
	from := pose.Apply(held.point)
	h.layer.Show(
		overlay.Shape{Form: overlay.Arrow{From: from, To: held.goal.Position, Width: 3.5}, Color: overlay.Yellow, OnTop: true},
		overlay.Shape{Form: overlay.Dots{Points: []spatial.Vec3{held.point}, Size: 9}, Entity: held.link.Entity, Color: overlay.Yellow, OnTop: true})
}

// goalFrame draws a cube that is turned as the link should be.
func (h *Hand) goalFrame(centre spatial.Vec3, goal, now spatial.Quat) []overlay.Shape {
	const halfSide = 40
	side := 2 * halfSide * Scale(h.host) * plugin.PixelSize(h.host.Scene(), centre)
	edges := BoxEdges(spatial.V(side, side, side))
	return []overlay.Shape{
		{Form: overlay.Lines{Points: edges, Width: 2}, Pose: spatial.Pose{Position: centre, Rotation: goal}, Color: overlay.Yellow, OnTop: true},
		Label(fmt.Sprintf("%.0f° to go", goal.Mul(now.Inverse()).Angle()*180/math.Pi), centre, 2.2*halfSide),
	}
}
