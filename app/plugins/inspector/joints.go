package inspector

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
)

// mostJoints keeps the form of a huge model quick. Each joint has a form of its own as well.
const mostJoints = 60

// jointsSection has a row for each axis in a model.
func (f *form) jointsSection() {
	rows := 0
	for _, joint := range entities.Within(f.view, f.entity, component.Joint) {
		for axis := range entities.SettableAxes[component.Joint.Of(f.view, joint).Type] {
			if rows++; rows == 1 {
				f.heading("Joints")
			}
			if rows <= mostJoints {
				f.jointRow(component.Name.Of(f.view, joint)+secondAxis(axis), joint, axis)
			}
		}
	}
	if rows > mostJoints {
		f.text("", fmt.Sprintf("and %d more: select them in the tree", rows-mostJoints))
	}
}

func secondAxis(axis int) string { return []string{"", " 2"}[axis] }

func (f *form) jointSection() {
	joint := component.Joint.Of(f.view, f.entity)
	f.heading("Joint")
	f.text("Type", string(joint.Type))
	f.text("Parent", cmp.Or(component.Name.Of(f.view, joint.Parent), sdf.WorldFrame))
	f.text("Child", component.Name.Of(f.view, joint.Child))
	for axis := range entities.SettableAxes[joint.Type] {
		f.heading("Axis" + secondAxis(axis))
		f.jointRow("Position", f.entity, axis)
		f.numberRow("Velocity", plain(unitOf(joint)+"/s", 0),
			func() []float64 { return []float64{component.JointState.Of(f.view, f.entity).Velocity[axis]} }, nil)
		f.text("Limits", limits(joint, axis))
		f.numberRow("Direction", xyz("In the joint's frame", 0), func() []float64 { return parts(joint.Axes[axis].Direction) }, nil)
	}
}

// jointRow is in radians, as the limits of a file and the commands of a controller are.
func (f *form) jointRow(label string, e ecs.Entity, axis int) {
	joint := component.Joint.Of(f.view, e)
	row := between(joint.Axes[axis].Lower, joint.Axes[axis].Upper, plain(unitOf(joint), 0.01))
	row.Tooltip = component.Name.Of(f.view, e) + ": " + limits(joint, axis)
	if joint.Type == sdf.Prismatic {
		row.Step = 0.002
	}
	if !f.host.HasSystem("physics") { // It is physics that moves the links.
		f.numberRow(label, tip("Setting a joint needs the Physics system", row),
			func() []float64 { return []float64{component.JointState.Of(f.view, e).Position[axis]} }, nil)
		return
	}
	f.number(label, row, func() float64 { return component.JointState.Of(f.view, e).Position[axis] },
		func(position float64) plugin.Edit { return plugin.SetJointPosition(e, axis, position) })
}

func unitOf(joint component.JointSpec) string {
	if joint.Type == sdf.Prismatic {
		return "m"
	}
	return "rad"
}

func limits(joint component.JointSpec, axis int) string {
	lower, upper := joint.Axes[axis].Lower, joint.Axes[axis].Upper
	if math.IsInf(lower, 0) && math.IsInf(upper, 0) {
		return "unlimited"
	}
	return fmt.Sprintf("%.4g to %.4g %s", lower, upper, unitOf(joint))
}
