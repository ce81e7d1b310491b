package jointpositioncontroller

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// axis is what a slider moves.
type axis struct {
	joint             ecs.Entity
	index             int
	name, unit, topic string
	// lower and upper are the joint's limits, which may be infinite.
	lower, upper float64
}

// span returns the ends of the slider. Where there is no limit it has one turn, or two metres.
func (a axis) span() (low, high float64) {
	const unlimited = 1e6 // Files say 1e16 for no limit.
	width := 2 * math.Pi
	if a.unit == "m" {
		width = 2
	}
	switch noLower, noUpper := a.lower < -unlimited, a.upper > unlimited; {
	case noLower && noUpper:
		return -width / 2, width / 2
	case noLower:
		return a.upper - width, a.upper
	case noUpper:
		return a.lower, a.lower + width
	}
	return a.lower, a.upper
}

// axesOf lists the axes of a model's own joints, and those of nested models that its systems drive.
// Those that only follow another are left out.
func axesOf(view ecs.View, model ecs.Entity) (axes []axis) {
	if model == ecs.None {
		return nil
	}
	drives, prefix := drivesOf(view, model), component.ScopedName(view, model)+"::"
	for _, e := range entities.Within(view, model, component.Joint) {
		joint, name := component.Joint.Of(view, e), strings.TrimPrefix(component.ScopedName(view, e), prefix)
		for index := range entities.SettableAxes[joint.Type] {
			a := axis{joint: e, index: index, name: name, unit: "rad", lower: joint.Axes[index].Lower, upper: joint.Axes[index].Upper}
			if joint.Type == sdf.Prismatic {
				a.unit = "m"
			}
			at := slices.IndexFunc(drives, func(d drive) bool { return d.index == index && slices.Contains(d.joints, name) })
			switch {
			case at >= 0 && drives[at].joints[0] == name:
				a.topic = drives[at].topic
			case at >= 0, joint.Leaders[index] != ecs.None, view.Parent(e) != model:
				continue
			}
			a.topic, _ = transport.RepairName(cmp.Or(a.topic, fmt.Sprintf("/model/%s/joint/%s/%d/cmd_pos", component.Name.Of(view, model), name, index)))
			if index > 0 {
				a.name += " 2"
			}
			axes = append(axes, a)
		}
	}
	return axes
}

// drive is a JointPositionController system. Its topic is empty if that is the usual one.
type drive struct {
	joints []string
	index  int
	topic  string
}

func drivesOf(view ecs.View, model ecs.Entity) (drives []drive) {
	for _, p := range component.Plugins.Of(view, model) {
		if system.LibraryName(p.Filename) != "gz-sim-joint-position-controller-system" {
			continue
		}
		parameters := xmlfile.NewReader(p.Element) // The system itself reports what is wrong with them.
		d := drive{joints: parameters.Strings("joint_name"), index: parameters.Int("joint_index", 0)}
		if ending := parameters.String("sub_topic", ""); ending != "" {
			d.topic = "/model/" + component.Name.Of(view, model) + "/" + ending
		}
		d.topic = parameters.String("topic", d.topic)
		drives = append(drives, d)
	}
	return drives
}
