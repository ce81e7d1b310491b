package mujoco

import (
	"slices"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/problem"
)

// model is the bodies and joints as MuJoCo has compiled them.
type model struct {
	*native.Simulation // nil if it has refused them all
	memory             int64
	isSprung           bool // whether it holds only for the step size that it was made with

	roots      []*node
	moving     []*node // those of dynamic bodies that can move
	jointed    []*node // those whose joint has a degree of freedom
	weightless []*node
	carriers   []*carrier
	shapes     []*shape // by index
	motors     []*motor // by degree of freedom, and nil for a free body's

	// placed says that MuJoCo's poses follow from its positions, and ahead that the bodies' may not.
	placed, ahead bool
	// stepped says that MuJoCo still holds the forces of the last step, and the others that they have been read.
	stepped, contactsRead, wrenchesRead bool

	rows                    native.Rows
	lastPosition, lastSpeed []float64
	loaded                  []int    // the bodies whose Wrench is not zero
	touched                 []*shape // those that have contacts
	special                 []specialContact
}

// built returns the model, which it makes if an edit has dropped the last one.
func (e *engine) built() *model {
	if e.model != nil {
		return e.model
	}
	e.forgetRemoved()
	f := e.newForest()
	for _, b := range f.bodies {
		for _, s := range b.shapes {
			s.index, s.contacts = -1, nil
		}
	}
	m, err := e.compile(f)
	if err != nil {
		f.roots = slices.DeleteFunc(f.roots, e.fellIfRefused)
		m, err = e.compile(f)
	}
	if err != nil {
		e.say(physics.World, problem.Place{}.Errorf("nothing moves, as MuJoCo refuses the world: %v", err))
		for _, root := range f.roots {
			root.fell()
		}
		m = &model{}
	}
	e.model = m
	return m
}

// fellIfRefused tries a tree by itself, so that one bad model does not stop the others.
func (e *engine) fellIfRefused(root *node) bool {
	w := &mjcf{h: e.h}
	w.writeTrees([]*node{root})
	text, _ := w.finish(e.spare)
	alone, err := e.library.Compile(text)
	if err != nil {
		e.say(root.id(), problem.Place{}.Warningf("the link and those jointed to it are not loaded, as MuJoCo refuses them: %v", err).
			Advise("check their collisions and inertials, or use the default engine"))
		root.fell()
		return true
	}
	alone.Close()
	return false
}

func (e *engine) compile(f *forest) (*model, error) {
	w := &mjcf{h: e.h}
	w.writeTrees(f.roots)
	e.writeTies(w, f.joints)
	text, memory := w.finish(e.spare)
	simulation, err := e.library.Compile(text)
	if err != nil {
		return nil, err
	}
	m := &model{Simulation: simulation, memory: memory, roots: f.roots, carriers: f.carriers, shapes: w.shapes, motors: make([]*motor, w.speeds)}
	for _, n := range w.nodes {
		m.enlist(n)
	}
	// What MuJoCo said while compiling was about the stand-in inertias.
	m.Warning = ""
	if err := m.Run(native.Prepare); err != nil {
		m.Close()
		return nil, err
	}
	heights := m.Heights
	for _, g := range w.terrains {
		heights = heights[copy(heights, g.Heightmap.Heights):]
	}
	for i, s := range m.shapes {
		s.index, m.Filters[i] = i, s.filter()
	}
	for _, root := range m.roots {
		m.loadRoot(root)
	}
	for _, n := range m.jointed {
		m.loadJoint(n)
	}
	m.lastPosition, m.lastSpeed = make([]float64, len(m.Position)), make([]float64, len(m.Speed))
	return m, nil
}

func (m *model) enlist(n *node) {
	b := n.body
	if b == nil || !b.isDynamic() {
		return
	}
	m.Inertia[n.index] = trueInertia(b, m.Inertia[n.index])
	if n.moves && !n.isCopy {
		m.moving = append(m.moving, n)
	}
	if b.NoGravity {
		m.weightless = append(m.weightless, n)
	}
	if n.joint == nil || len(n.joint.motors) == 0 {
		return
	}
	m.jointed = append(m.jointed, n)
	for i := range n.joint.motors {
		motor := &n.joint.motors[i]
		m.motors[n.speed+n.slot(i)] = motor
		m.isSprung = m.isSprung || motor.Damping > 0 || motor.SpringStiffness > 0
	}
}
