package sdf

import (
	"math"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

var (
	jointTypes = strings.Fields("fixed revolute continuous prismatic screw universal revolute2 ball gearbox")
	axisTags   = [2]string{"axis", "axis2"}
)

func jointType(f *frame) JointType { return JointType(strings.ToLower(attr(f.r.Element(), "type"))) }

// writtenAxes says how many of <axis> and <axis2> a type of joint uses.
func writtenAxes(t JointType) int {
	switch t {
	case Fixed:
		return 0
	case Universal, Revolute2, Gearbox:
		return 2
	default:
		return 1
	}
}

func (l *loading) readJoints(holder *frame) []*Joint {
	var joints []*Joint
	for _, f := range holder.members(jointKind) {
		if joint := l.readJoint(f); l.connect(f, joint) {
			joints = append(joints, joint)
		}
	}
	return joints
}

func (l *loading) readJoint(f *frame) *Joint {
	up := FreeAxis(spatial.V(0, 0, 1))
	joint := &Joint{
		Name: f.name, Type: jointType(f), Axes: [2]Axis{up, up}, ThreadPitch: 1, GearboxRatio: 1,
		Sensors: l.readSensors(f), Element: f.r.Element(),
	}
	checkType(f.r, string(joint.Type), jointTypes)
	for i := range writtenAxes(joint.Type) {
		joint.Axes[i] = l.readAxis(f, i)
		joint.Position[i] = recount(&joint.Axes[i], f.r.Child(axisTags[i]))
	}
	switch joint.Type {
	case Screw:
		joint.ThreadPitch = readThreadPitch(f.r)
	case Gearbox:
		joint.GearboxRatio = f.r.Float("gearbox_ratio", 1)
		if f.r.String("gearbox_reference_body", "") != "" {
			joint.GearboxReference = linkName(l.jointEnd(f, "gearbox_reference_body"), f.owner())
		}
	case Universal, Revolute2:
		const parallel = 1e-6
		if joint.Axes[0].Direction.Cross(joint.Axes[1].Direction).Length() < parallel {
			f.r.Report(f.r.Place("axis2").Errorf("<axis> and <axis2> of a %s joint are parallel, expected two directions", joint.Type))
		}
	default:
	}
	return joint
}

// connect sets a joint's links and pose, and reports whether it has both links.
func (l *loading) connect(f *frame, joint *Joint) bool {
	l.poseIn(f, f.holder) // finds a cycle even if nothing else needs the pose
	parent, child := l.jointEnd(f, "parent"), l.jointEnd(f, "child")
	switch {
	case child != nil && child.kind != linkKind:
		f.r.Report(f.r.Place("child").Errorf("<child> must be a link or a frame on one, but %q is fixed in the world", f.r.String("child", "")).
			Advise("swap <parent> and <child>"))
		return false
	case parent == nil || child == nil:
		return false
	case parent == child:
		f.r.Report(f.r.Place("child").Errorf("<parent> and <child> are both on the link %q, expected two links", child.name))
		return false
	}
	joint.Parent, joint.Child = linkName(parent, f.owner()), linkName(child, f.owner())
	pose, base := l.writtenPose(f)
	joint.Pose = l.reexpress(pose, base, child, f.holder)
	parent.jointed, child.jointed = true, true
	return true
}

// jointEnd returns the body that a child element of a joint names, or nil after a fault.
func (l *loading) jointEnd(f *frame, tag string) *frame {
	ref := childReference(f.r, tag)
	switch ref.name {
	case "":
		f.r.Report(ref.place.Errorf("<joint> needs a <%s> that names a link", tag))
		return nil
	case WorldFrame:
		return &frame{kind: worldKind}
	}
	body := l.body(l.follow(f.holder, ref))
	if body != nil && body.kind == modelKind && body.scope.failed {
		return nil
	}
	return body
}

// linkName names a body as seen from a model or world. What no link carries is the world.
func linkName(body, outer *frame) string {
	if body == nil || body.kind != linkKind {
		return WorldFrame
	}
	return body.nameIn(outer)
}

func readThreadPitch(r *xmlfile.Reader) float64 {
	if r.Has("screw_thread_pitch") || !r.Has("thread_pitch") {
		return r.Float("screw_thread_pitch", 1)
	}
	// The older element is in radians per metre, and positive for a left-handed thread.
	pitch := -2 * math.Pi / r.Float("thread_pitch", 1)
	if math.IsInf(pitch, 0) {
		r.Report(r.Place("thread_pitch").Errorf("<thread_pitch> is zero, expected radians per metre"))
	}
	return pitch
}

func (l *loading) readAxis(f *frame, index int) Axis {
	r := f.r.Child(axisTags[index])
	axis := FreeAxis(spatial.V(0, 0, 1))
	if jointType(f) != Ball {
		axis.Direction = l.turn(readDirection(r, "xyz", axis.Direction), l.axisFrame(f, r), f, f.holder)
	}
	dynamics := r.Child("dynamics")
	axis.Damping = readNonNegative(dynamics, "damping", 0)
	axis.Friction = readNonNegative(dynamics, "friction", 0)
	axis.SpringStiffness = readNonNegative(dynamics, "spring_stiffness", 0)
	axis.SpringReference = dynamics.Float("spring_reference", 0)

	limit := r.Child("limit")
	axis.Effort, axis.Velocity = readMaximum(limit, "effort"), readMaximum(limit, "velocity")
	if jointType(f) != Continuous {
		axis.Lower, axis.Upper = readRange(limit)
	}
	if r.Has("mimic") {
		axis.Mimic = l.readMimic(f, index, r.Child("mimic"))
	}
	return axis
}

// recount returns an axis's <pergola:position>. The file counts the limits from that
// position, so that they hold in Gazebo, which takes it for zero.
func recount(axis *Axis, r *xmlfile.Reader) float64 {
	position := r.Float("pergola:position", 0)
	if position != 0 {
		axis.Lower, axis.Upper, axis.SpringReference = axis.Lower+position, axis.Upper+position, axis.SpringReference+position
	}
	return position
}

// axisFrame returns the frame in which an <xyz> is written; nil is the joint's own.
func (l *loading) axisFrame(f *frame, axis *xmlfile.Reader) *frame {
	if f.version < frameSemantics && axis.Element() != nil && axis.Bool("use_parent_model_frame", f.version < jointFrameAxes) {
		return f.holder
	}
	return l.follow(f.holder, attrReference(axis.Child("xyz"), "expressed_in"))
}

// unlimited is what files wrote for "no limit" before they could write "inf".
const unlimited = 1e16

func readMaximum(limit *xmlfile.Reader, name string) float64 {
	if value := limit.Limit(name, -1); 0 <= value && value < unlimited {
		return value
	}
	return math.Inf(1)
}

func readRange(limit *xmlfile.Reader) (lower, upper float64) {
	lower, upper = limit.Limit("lower", -unlimited), limit.Limit("upper", unlimited)
	if lower > upper && lower > -unlimited && upper < unlimited || lower >= unlimited || upper <= -unlimited {
		limit.Report(limit.Place("lower").Errorf("<limit> leaves no position: <lower> is %g and <upper> is %g", lower, upper).
			Advise("make <lower> the smaller"))
	}
	if lower <= -unlimited {
		lower = math.Inf(-1)
	}
	if upper >= unlimited {
		upper = math.Inf(1)
	}
	return lower, upper
}

func (l *loading) readMimic(f *frame, index int, r *xmlfile.Reader) Mimic {
	mimic := Mimic{Multiplier: r.Float("multiplier", 1), Offset: r.Float("offset", 0), Reference: r.Float("reference", 0)}
	ref, tag := attrReference(r, "joint"), attr(r.Element(), "axis")
	if tag == axisTags[1] {
		mimic.Axis = 1
	}
	switch leader := l.follow(f.holder, ref); {
	case ref.name == "":
		r.Report(ref.place.Errorf("<mimic> needs a joint").Advise(`write <mimic joint="...">`))
	case tag != "" && tag != axisTags[mimic.Axis]:
		r.Report(ref.place.Errorf("the axis of <mimic> is %q, expected axis or axis2", tag))
	case leader == nil:
	case leader.kind != jointKind:
		r.Report(ref.place.Errorf("%s must name a joint, but %q is a <%s>", ref.role, ref.name, leader.kind))
	case leader == f && mimic.Axis == index:
		r.Report(ref.place.Errorf("<mimic> names its own axis, expected another"))
	case jointType(leader) == Ball || mimic.Axis >= writtenAxes(jointType(leader)):
		r.Report(ref.place.Errorf("<mimic> follows <%s> of %q, but a %s joint has none", axisTags[mimic.Axis], ref.name, jointType(leader)))
	default:
		mimic.Joint = leader.nameIn(f.owner())
		return mimic
	}
	return Mimic{}
}
