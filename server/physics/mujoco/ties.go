package mujoco

import (
	"math"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// writeTies writes what the trees alone do not say: loops, screws, mimic joints, gearboxes,
// and which jointed bodies pass through each other.
func (e *engine) writeTies(w *mjcf, joints []*joint) {
	w.printf("<equality>")
	for _, j := range joints {
		if j.Type == sdf.Gearbox {
			e.writeGearbox(w, j)
		}
		n := j.node
		if n == nil {
			continue
		}
		if original := n.body.node; n.isCopy && original != nil {
			w.writeWeld(n, original)
		}
		if j.Type == sdf.Screw {
			w.writeRatio(n.speed+1, n.speed, 0, j.lead())
		}
		for i := range j.axisCount() {
			e.writeMimic(w, j, i)
		}
	}
	w.printf("</equality><contact>")
	for _, j := range joints {
		a, b := j.parent, j.child
		filtered := a.Group == b.Group && a.Group != 0 && !a.SelfCollide && !b.SelfCollide
		if a.node != nil && b.node != nil && !filtered {
			w.printf(`<exclude body1="b%d" body2="b%d"/>`, a.node.index, b.node.index)
		}
	}
	w.printf("</contact>\n")
}

func (w *mjcf) writeWeld(duplicate, original *node) {
	pose := duplicate.frame().Inverse().Mul(original.frame())
	p, q := pose.Position, pose.Rotation
	w.printf(`<weld body1="b%d" body2="b%d"`, duplicate.index, original.index)
	w.numbers("relpose", p.X, p.Y, p.Z, q.W, q.X, q.Y, q.Z)
	w.printf("/>\n")
}

// writeRatio holds one degree of freedom at offset + ratio times another.
func (w *mjcf) writeRatio(follower, leader int, offset, ratio float64) {
	w.printf(`<joint joint1="j%d" joint2="j%d"`, follower, leader)
	w.numbers("polycoef", offset, ratio, 0, 0, 0)
	w.printf("/>\n")
}

func (e *engine) writeMimic(w *mjcf, j *joint, axis int) {
	leader, m := e.joints[j.Leaders[axis]], j.Axes[axis].Mimic
	switch {
	case leader == nil:
	case leader.node == nil || m.Axis >= leader.axisCount():
		e.warn(j.ID, "<mimic> is not loaded: in MuJoCo the leader must be a hinge or a slide that can move")
	default:
		w.writeRatio(j.node.speed+j.node.slot(axis), leader.node.speed+leader.node.slot(m.Axis), m.Offset-m.Multiplier*m.Reference, m.Multiplier)
	}
}

// writeGearbox ties the hinges on which the two gears turn.
func (e *engine) writeGearbox(w *mjcf, j *joint) {
	reference := j.members[2]
	first, firstSign := hingeOf(j.parent, reference, j.inParent.Rotation.Rotate(j.Axes[0].Direction))
	second, secondSign := hingeOf(j.child, reference, j.Pose.Rotation.Rotate(j.Axes[1].Direction))
	if first == nil || second == nil {
		e.warn(j.ID, "the gearbox is not loaded: in MuJoCo each gear must be hinged to <gearbox_reference_body>, on the gearbox's axis")
		return
	}
	ratio := -j.GearboxRatio * firstSign * secondSign
	w.writeRatio(second.node.speed, first.node.speed, second.Position[0]-ratio*first.Position[0], ratio)
}

// hingeOf finds the hinge that turns a gear against a reference, about an axis in the gear's
// frame. The sign is that of the gear's turn when the hinge's position grows.
func hingeOf(gear, reference *body, axis spatial.Vec3) (hinge *joint, sign float64) {
	const parallel = 0.9999
	for _, j := range gear.joints {
		if j.Type != sdf.Revolute && j.Type != sdf.Continuous || j.node == nil || j.other(gear) != reference {
			continue
		}
		direction := j.Pose.Rotation.Rotate(j.Axes[0].Direction)
		if gear == j.parent {
			direction = j.inParent.Rotation.Rotate(j.Axes[0].Direction).Neg()
		}
		if cosine := direction.Dot(axis); math.Abs(cosine) > parallel {
			return j, math.Copysign(1, cosine)
		}
	}
	return nil, 0
}
