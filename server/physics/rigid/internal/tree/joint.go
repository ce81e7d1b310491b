package tree

import (
	"math"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/solver"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Axis is one degree of freedom of a joint.
type Axis struct {
	Position, Velocity float64
	start              float64 // the position from which the step began
	// For each unit of position the child turns by turn radians about the
	// direction and slides by slide metres along it.
	turn, slide float64

	command float64 // a speed for a servo and otherwise a force, for one step
	servo   bool
	// Whether the settings have a damper or a spring, and whether friction or a limit.
	sprung, held bool
	// Leader is the axis that this one mimics, or nil.
	Leader *Axis
	node   *node // nil if no dynamic body is on either side

	direction vec3
	settings  sdf.Axis
	warm      [axisRows]solver.Warm
}

// Joint joins two bodies.
type Joint struct {
	Axes    []Axis
	storage [3]Axis

	Type          sdf.JointType
	Parent, Child *Body
	// Reference is the body from which a gearbox sees the other two.
	Reference *Body
	// InParent and InChild place the joint's frame. They coincide at position zero.
	InParent, InChild spatial.Pose

	ratio      float64      // of a gearbox
	ball, last spatial.Quat // a ball joint's rotation, now and when the step began
}

// AxisCount returns how many of a joint's described axes it uses, or false for an unknown type.
func AxisCount(kind sdf.JointType) (int, bool) {
	switch kind {
	case sdf.Fixed, sdf.Ball:
		return 0, true
	case sdf.Revolute, sdf.Continuous, sdf.Prismatic, sdf.Screw:
		return 1, true
	case sdf.Universal, sdf.Revolute2, sdf.Gearbox:
		return 2, true
	}
	return 0, false
}

// Join sets up a joint from a valid description, with the bodies where they stand.
func (j *Joint) Join(d *physics.Joint, parent, child, reference *Body) {
	*j = Joint{Type: d.Type, Parent: parent, Child: child, Reference: reference, InChild: d.Pose, ratio: d.GearboxRatio}
	count, _ := AxisCount(d.Type)
	j.Axes = j.storage[:count]
	for i := range j.Axes {
		j.Axes[i] = Axis{Position: d.Position[i], settings: d.Axes[i], direction: d.Axes[i].Direction.Normalized(), turn: 1}
	}
	j.Configure(d.Axes)
	switch d.Type {
	case sdf.Prismatic:
		j.Axes[0].turn, j.Axes[0].slide = 0, 1
	case sdf.Screw:
		j.Axes[0].slide = d.ThreadPitch / (2 * math.Pi)
	case sdf.Ball:
		j.Axes = j.storage[:]
		for i, direction := range [...]vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			j.Axes[i] = Axis{Position: d.Position[i], settings: sdf.FreeAxis(direction), direction: direction, turn: 1}
		}
		j.ball = turn(load(d.Position[:]))
	}
	j.InParent = parent.Pose.Inverse().Mul(child.Pose).Mul(d.Pose).Mul(j.displacement().Inverse())
	j.InParent.Rotation = j.InParent.Rotation.Normalized()
}

// Configure takes limits, damping, friction and springs. A ball joint has none, as in Gazebo.
func (j *Joint) Configure(axes [2]sdf.Axis) {
	count, _ := AxisCount(j.Type)
	for i, settings := range axes[:count] {
		if j.Type == sdf.Continuous {
			settings.Lower, settings.Upper = math.Inf(-1), math.Inf(1)
		}
		a := &j.Axes[i]
		settings.Mimic = a.settings.Mimic
		a.settings, a.sprung = settings, settings.Damping != 0 || settings.SpringStiffness != 0
		a.held = settings.Friction > 0 || settings.Lower > -unbounded || settings.Upper < unbounded || settings.Velocity < unbounded
	}
}

// Command drives an axis, and reports whether that may disturb a joint at rest.
// After a reset, reload the joint's mechanism.
func (j *Joint) Command(axis int, command physics.Command, value float64) (disturbs bool) {
	a := &j.Axes[axis]
	switch command {
	case physics.Force, physics.Velocity:
		servo := command == physics.Velocity
		disturbs = value != 0 || servo != a.servo
		a.servo, a.command = servo, value
		return disturbs
	case physics.ResetPosition:
		a.Position = value
		if j.Type == sdf.Ball {
			j.ball = turn(spatial.V(j.Axes[0].Position, j.Axes[1].Position, j.Axes[2].Position))
		}
	case physics.ResetVelocity:
		a.Velocity = value
	}
	return true
}

// Leave takes the joint out of its tree.
func (j *Joint) Leave() {
	for i := range j.Axes {
		j.Axes[i].node = nil
	}
}

// displacement returns the pose of the child's joint frame in the parent's.
func (j *Joint) displacement() spatial.Pose {
	pose := spatial.Identity()
	switch j.Type {
	case sdf.Ball:
		pose.Rotation = j.ball
	case sdf.Gearbox:
	default:
		for i := range j.Axes {
			a := &j.Axes[i]
			pose = pose.Mul(spatial.Pose{
				Position: a.direction.Scale(a.slide * a.Position),
				Rotation: spatial.AxisAngle(a.direction, a.turn*a.Position),
			})
		}
	}
	return pose
}

// advance moves the joint at its velocity. A ball's is in the child's joint frame.
func (j *Joint) advance(h float64) {
	if !j.isBall() {
		for i := range j.Axes {
			a := &j.Axes[i]
			a.Position += float64(h * a.Velocity)
		}
		return
	}
	x, y, z := &j.Axes[0], &j.Axes[1], &j.Axes[2]
	j.ball = renormalized(j.ball.Mul(turn(spatial.V(x.Velocity, y.Velocity, z.Velocity).Scale(h))))
	v := j.ball.RotationVector()
	x.Position, y.Position, z.Position = v.X, v.Y, v.Z
}

// isBall is quicker than a comparison of Type, which is a string.
func (j *Joint) isBall() bool { return len(j.Axes) == len(j.storage) }

func (j *Joint) remember() {
	if j.isBall() {
		j.last = j.ball
	}
	for i := range j.Axes {
		j.Axes[i].start = j.Axes[i].Position
	}
}

// restore goes back to the remembered position, and forgets all impulses.
func (j *Joint) restore() {
	j.ball = j.last
	for i := range j.Axes {
		a := &j.Axes[i]
		a.Position, a.warm = a.start, [axisRows]solver.Warm{}
	}
}

// drive returns the impulse of the command, the damper and the spring, which is taken
// where the present speed will bring the axis. It also returns what those two add to the
// mass matrix when they are integrated implicitly, which keeps any stiffness stable.
func (a *Axis) drive(h float64) (impulse, inertia float64) {
	s, force := &a.settings, 0.0
	if a.sprung {
		stretch := a.Position + float64(h*a.Velocity) - s.SpringReference
		force = -float64(s.Damping*a.Velocity) - float64(s.SpringStiffness*stretch)
		inertia = float64(h * (s.Damping + float64(h*s.SpringStiffness)))
	}
	if !a.servo && a.command != 0 {
		force += clamp(a.command, -s.Effort, s.Effort)
	}
	return float64(h * force), inertia
}
