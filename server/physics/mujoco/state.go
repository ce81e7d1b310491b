package mujoco

import (
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// loadRoot tells MuJoCo where a tree stands and how it moves as a whole.
func (m *model) loadRoot(n *node) {
	m.placed = false
	switch b := n.body; {
	case b == nil:
		m.Offset[n.index], m.Turn[n.index] = n.joint.inParent.Position, n.joint.inParent.Rotation
	case !b.isDynamic():
		m.Offset[n.index], m.Turn[n.index] = b.Pose.Position, b.Pose.Rotation
	default:
		putVector(m.Position[n.position:], b.Pose.Position)
		putRotation(m.Position[n.position+3:], b.Pose.Rotation)
		putVector(m.Speed[n.speed:], b.Velocity.Linear)
		putVector(m.Speed[n.speed+3:], b.Pose.Rotation.Inverse().Rotate(b.Velocity.Angular))
	}
}

func (m *model) loadJoint(n *node) {
	j, position, speed := n.joint, m.Position[n.position:], m.Speed[n.speed:]
	if j.isBall() {
		rotation, spin := spatial.FromRotationVector(vectorAt(j.Position[:])), vectorAt(j.velocity[:])
		if n.reversed {
			rotation, spin = rotation.Inverse(), n.ballToNode(spin)
		}
		putRotation(position, rotation)
		putVector(speed, spin)
		return
	}
	for i := range j.motors {
		position[n.slot(i)], speed[n.slot(i)] = j.Position[i], j.velocity[i]
	}
	if j.Type == sdf.Screw {
		position[1], speed[1] = j.lead()*j.Position[0], j.lead()*j.velocity[0]
	}
}

func (m *model) readJoint(n *node) {
	j, position, speed := n.joint, m.Position[n.position:], m.Speed[n.speed:]
	if j.isBall() {
		rotation, spin := spatial.Quat{W: position[0], X: position[1], Y: position[2], Z: position[3]}, vectorAt(speed)
		if n.reversed {
			rotation, spin = rotation.Inverse(), rotation.Rotate(spin).Neg()
		}
		putVector(j.Position[:], rotation.RotationVector())
		putVector(j.velocity[:], spin)
		return
	}
	for i := range j.motors {
		j.Position[i], j.velocity[i] = position[n.slot(i)], speed[n.slot(i)]
	}
}

// bodyPose returns where MuJoCo has a node's body.
func (m *model) bodyPose(n *node) spatial.Pose {
	pose := spatial.Pose{Position: m.Origin[n.index], Rotation: m.Rotation[n.index]}
	if n.isBall() {
		return pose.Mul(n.frame().Inverse())
	}
	return pose
}

func (m *model) readBody(n *node) {
	b, twist := n.body, &m.Twist[n.index]
	b.Pose = m.bodyPose(n)
	b.Velocity.Angular = twist.Angular
	b.Velocity.Linear = twist.Linear.Add(twist.Angular.Cross(b.Pose.Position.Sub(m.Centre[n.root.index])))
	if carrier := n.carrier(); carrier != nil {
		b.Velocity = sum(b.Velocity, carrier.velocityAt(b.Pose.Position))
	}
}

// carrier returns the kinematic body at the node's root, whose motion MuJoCo does not know, or nil.
func (n *node) carrier() *body {
	if b := n.root.body; b != nil && b.carrier != nil {
		return b
	}
	return nil
}

func (m *model) place() error {
	if m.placed {
		return nil
	}
	m.placed = true
	return m.Run(native.Kinematics)
}

// catchUp brings the bodies into line with joints that have been reset.
func (e *engine) catchUp() {
	m := e.model
	if m == nil || !m.ahead {
		return
	}
	if err := m.place(); err != nil {
		e.fail(err)
		return
	}
	for _, n := range m.moving {
		m.readBody(n)
	}
	m.ahead = false
}
