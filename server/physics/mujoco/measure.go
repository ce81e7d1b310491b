package mujoco

import (
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/spatial"
)

func (e *engine) Contacts(id physics.ID, into []physics.Contact) []physics.Contact {
	s := e.shapes[id]
	if s == nil {
		return into
	}
	if m := e.model; m != nil && m.stepped && !m.contactsRead {
		m.readContacts()
	}
	return append(into, s.contacts...)
}

func (m *model) readContacts() {
	for _, s := range m.touched {
		s.contacts = s.contacts[:0]
	}
	m.touched, m.contactsRead = m.touched[:0], true
	contacts := m.Contacts()
	for i := range contacts {
		c := &contacts[i]
		if c.Row < 0 || !(m.rows.Force[c.Row] > 0) {
			continue
		}
		var force vec3
		for k := range c.Rows {
			force = force.AddScaled(c.Axes[k], m.rows.Force[c.Row+k])
		}
		if !force.IsFinite() {
			continue
		}
		a, b := m.shapes[c.Shapes[0]], m.shapes[c.Shapes[1]]
		m.press(a, physics.Contact{Other: b.ID, Position: c.Position, Normal: c.Axes[0].Neg(), Depth: -c.Distance, Force: force.Neg()})
		m.press(b, physics.Contact{Other: a.ID, Position: c.Position, Normal: c.Axes[0], Depth: -c.Distance, Force: force})
	}
}

func (m *model) press(s *shape, c physics.Contact) {
	if len(s.contacts) == 0 {
		m.touched = append(m.touched, s)
	}
	s.contacts = append(s.contacts, c)
}

func (e *engine) JointWrench(id physics.ID) (spatial.Wrench, bool) {
	j := e.joints[id]
	if j == nil {
		return spatial.Wrench{}, false
	}
	if m := e.model; m != nil && m.stepped && !m.wrenchesRead {
		if err := m.readWrenches(); err != nil {
			e.fail(err)
		}
	}
	return j.wrench, true
}

// readWrenches goes back for a moment to where the step began, since that is where its forces acted.
func (m *model) readWrenches() error {
	m.wrenchesRead = true
	m.swapWithLast()
	defer m.swapWithLast()
	if err := m.place(); err != nil {
		return err
	}
	if err := m.Run(native.Transmit); err != nil {
		return err
	}
	for _, root := range m.roots {
		m.readWrenchesBeyond(root)
	}
	return nil
}

func (m *model) swapWithLast() {
	for i := range m.Position {
		m.Position[i], m.lastPosition[i] = m.lastPosition[i], m.Position[i]
	}
	for i := range m.Speed {
		m.Speed[i], m.lastSpeed[i] = m.lastSpeed[i], m.Speed[i]
	}
	m.placed = false
}

func (m *model) readWrenchesBeyond(parent *node) {
	for _, n := range parent.children {
		child, on := n, m.Transmitted[n.index]
		if n.reversed {
			child, on = parent, native.Motion{Angular: on.Angular.Neg(), Linear: on.Linear.Neg()}
		}
		frame := m.bodyPose(child).Mul(n.joint.Pose)
		torque, back := on.Angular.Add(m.Centre[n.root.index].Sub(frame.Position).Cross(on.Linear)), frame.Rotation.Inverse()
		if n.joint.wrench = (spatial.Wrench{Force: back.Rotate(on.Linear), Torque: back.Rotate(torque)}); !n.joint.wrench.IsFinite() {
			n.joint.wrench = spatial.Wrench{}
		}
		m.readWrenchesBeyond(n)
	}
}
