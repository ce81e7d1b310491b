package mujoco

import (
	"errors"
	"math"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/sdf"
)

// strongest stands for an effort with no limit.
const strongest = 1e12

// motor drives one degree of freedom. MuJoCo's row for dry friction is a force within
// bounds that aims for an acceleration, so that row also serves as servo and as speed limit.
type motor struct {
	sdf.Axis
	servo   bool
	command float64 // a speed for a servo and otherwise a force, for one step
	// change is what the row should add to the speed in this step.
	change float64
	// governed is the sign of the speed while its limit holds it back, and otherwise zero.
	governed float64
}

func (e *engine) CommandJoint(id physics.ID, axis int, command physics.Command, value float64) error {
	j := e.joints[id]
	if j == nil {
		return errUnknown("joint", id)
	}
	if err := check.Command(j.Type, len(j.motors), j.parent.isDynamic() || j.child.isDynamic(), axis, command, value); err != nil {
		return err
	}
	if command == physics.Force || command == physics.Velocity {
		j.motors[axis].servo, j.motors[axis].command = command == physics.Velocity, value
		return nil
	}
	m := e.built()
	if j.node == nil {
		return errors.New("the joint is not in the simulation")
	}
	if command == physics.ResetPosition {
		j.Position[axis] = value
	} else {
		j.velocity[axis] = value
	}
	m.loadJoint(j.node)
	m.placed, m.ahead = false, true
	return nil
}

// plan returns the force to apply in a step, and the bound on the force of the motor's row.
func (m *motor) plan(position, speed, h float64) (force, bound float64) {
	if m.servo && m.Effort > m.Friction {
		// Past a limit the servo may stand still, and the limit's own row brings it back.
		target := clamp(m.command, max(-m.Velocity, min(0, (m.Lower-position)/h)), min(m.Velocity, max(0, (m.Upper-position)/h)))
		if m.change, m.governed = target-speed, 0; target == 0 {
			return 0, min(m.Effort+m.Friction, strongest)
		}
		return -math.Copysign(m.Friction, target), min(m.Effort, strongest)
	}
	if !m.servo && m.command != 0 {
		force = clamp(m.command, -m.Effort, m.Effort)
	}
	if m.governed == 0 && math.Abs(speed) > m.Velocity {
		m.governed = math.Copysign(1, speed)
	}
	if m.governed != 0 {
		m.change = m.governed*m.Velocity - speed
		return force, strongest
	}
	m.change = -speed
	return force, m.Friction
}

// driveJoints passes on the commands, before the rows are made.
func (m *model) driveJoints(h float64) {
	for _, n := range m.jointed {
		j := n.joint
		for i := range j.motors {
			at := n.speed + n.slot(i)
			m.Force[at], m.Friction[at] = j.motors[i].plan(j.Position[i], j.velocity[i], h)
		}
		if j.isBall() && n.reversed {
			// The node turns in the parent's frame, and the commands are in the child's.
			force := n.ballToNode(vectorAt(m.Force[n.speed:]))
			change := n.ballToNode(vec3{X: j.motors[0].change, Y: j.motors[1].change, Z: j.motors[2].change})
			putVector(m.Force[n.speed:], force)
			j.motors[0].change, j.motors[1].change, j.motors[2].change = change.X, change.Y, change.Z
		}
	}
}

// aimMotors sets the targets of the motors' rows.
func (m *model) aimMotors(h float64) {
	for row := m.rows.FirstHold; row < m.rows.EndHold; row++ {
		m.rows.Target[row] = m.motors[m.rows.Owner[row]].change / h
	}
}

// releaseMotors ends the commands, and lets go of an axis that would now slow down by itself.
func (m *model) releaseMotors() {
	for row := m.rows.FirstHold; row < m.rows.EndHold; row++ {
		if motor := m.motors[m.rows.Owner[row]]; motor.governed*m.rows.Force[row] > -motor.Friction {
			motor.governed = 0
		}
	}
	for _, motor := range m.motors {
		if motor != nil {
			motor.command = 0
		}
	}
}
