package mujoco

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// Newton's method factors a matrix for each island, so a pile is quicker by conjugate
	// gradients. Those go on from one step to the next, and so need few iterations.
	largestForNewton   = 150 // degrees of freedom
	newtonIterations   = 100
	gradientIterations = 20
)

func (e *engine) Step(h float64) *physics.Result {
	r := &e.result
	r.Bodies, r.Joints, r.Diverged = r.Bodies[:0], r.Joints[:0], r.Diverged[:0]
	if !(h > 0 && h <= check.Largest) {
		return r
	}
	if h != e.h && e.model != nil && e.model.isSprung {
		e.invalidate()
	}
	e.h = h
	e.mark("")
	for e.built().Simulation != nil {
		err := e.advance(e.model)
		if err == nil || !e.fail(err) {
			break
		}
	}
	for _, b := range e.pushed {
		b.wrench, b.pushed = spatial.Wrench{}, false
	}
	for _, s := range e.tracks {
		s.isTrack = false
	}
	e.pushed, e.tracks = e.pushed[:0], e.tracks[:0]
	return r
}

// fail drops a model in which MuJoCo raised an error, and reports whether a new one may do better.
// The bodies are still as they were before the step.
func (e *engine) fail(err error) (hopeful bool) {
	memory := e.model.memory
	e.discard()
	switch {
	case isAboutMemory(err.Error()) && memory < mostMemory:
		e.spare *= 4
		return true
	case !isAboutMemory(err.Error()) && !e.wary:
		e.wary = true
		e.say(physics.World, problem.Place{}.Warningf("MuJoCo failed, and goes on with conjugate gradients: %v", err))
		return true
	}
	e.say(physics.World, problem.Place{}.Errorf("nothing moves until the world is edited or reset, as MuJoCo failed: %v", err))
	for _, root := range e.newForest().roots {
		root.fell()
	}
	for _, s := range e.shapes {
		s.index, s.contacts = -1, nil
	}
	e.model = &model{}
	return false
}

func isAboutMemory(message string) bool {
	return strings.Contains(message, "memory") || strings.Contains(message, "arena") || strings.Contains(message, "stack overflow")
}

// runStage takes a lack of memory as an error, where MuJoCo would go on without some contacts.
func (e *engine) runStage(m *model, stage native.Stage, name string) error {
	err := m.Run(stage)
	if warning := m.Warning; err == nil && warning != "" {
		if isAboutMemory(warning) {
			return errors.New(warning)
		}
		// MuJoCo adds the time, which would make each warning a new one.
		warning, _, _ = strings.Cut(warning, " Time = ")
		m.Warning = ""
		e.say(physics.World, problem.Place{}.Warningf("MuJoCo warns: %s", warning))
	}
	e.mark(name)
	return err
}

// mark ends a stage of the profile.
func (e *engine) mark(stage string) {
	if e.record == nil {
		return
	}
	now := time.Now()
	if stage != "" {
		e.record(stage, now.Sub(e.lap))
	}
	e.lap = now
}

func (e *engine) advance(m *model) error {
	if e.catchUp(); e.model != m {
		return nil
	}
	if err := m.place(); err != nil {
		return err
	}
	*m.Step, *m.Gravity = e.h, e.gravity
	copy(m.lastPosition, m.Position)
	copy(m.lastSpeed, m.Speed)
	e.loadWrenches(m)
	m.driveJoints(e.h)
	e.mark("compiling and forces")
	if err := e.runStage(m, native.Collide, "inertia and collision"); err != nil {
		return err
	}
	e.shapeContacts(m)
	if err := e.runStage(m, native.Constrain, "constraints"); err != nil {
		return err
	}
	m.Rows(&m.rows)
	m.aimMotors(e.h)
	m.aimContacts(e.h)
	if sizes := m.IslandSizes(); e.wary || len(sizes) > 0 && slices.Max(sizes) > largestForNewton {
		m.UseNewton(false, gradientIterations)
	} else {
		m.UseNewton(true, newtonIterations)
	}
	if err := e.runStage(m, native.Solve, "solver"); err != nil {
		return err
	}
	return e.finishStep(m)
}

func (e *engine) loadWrenches(m *model) {
	for _, index := range m.loaded {
		m.Wrench[index] = spatial.Wrench{}
	}
	m.loaded = m.loaded[:0]
	for _, n := range m.weightless {
		m.Wrench[n.index].Force = e.gravity.Scale(-n.body.Inertial.Mass / float64(n.body.copies))
		m.loaded = append(m.loaded, n.index)
	}
	for _, b := range e.pushed {
		if b.node == nil || !b.isDynamic() {
			continue
		}
		index, toCentre := b.node.index, b.Pose.Rotation.Rotate(b.Inertial.Pose.Position)
		m.Wrench[index] = m.Wrench[index].Add(spatial.Wrench{Force: b.wrench.Force, Torque: b.wrench.Torque.Sub(toCentre.Cross(b.wrench.Force))})
		m.loaded = append(m.loaded, index)
	}
}

func (e *engine) finishStep(m *model) error {
	r := &e.result
	m.releaseMotors()
	if !areSound(m.Position) || !areSound(m.Speed) {
		e.stopBlownUp(m)
	}
	for _, c := range m.carriers {
		if !c.advance(e.h) {
			continue
		}
		for _, b := range c.bodies {
			e.reloadRoot(b.node)
			r.Bodies = append(r.Bodies, physics.BodyState{ID: b.ID, Pose: b.Pose, Velocity: b.Velocity})
		}
	}
	m.placed = false
	if err := m.place(); err != nil {
		return err
	}
	for _, n := range m.moving {
		m.readBody(n)
		r.Bodies = append(r.Bodies, physics.BodyState{ID: n.body.ID, Pose: n.body.Pose, Velocity: n.body.Velocity})
	}
	for _, n := range m.jointed {
		m.readJoint(n)
		r.Joints = append(r.Joints, physics.JointState{ID: n.joint.ID, Position: n.joint.Position, Velocity: n.joint.velocity})
	}
	m.stepped, m.contactsRead, m.wrenchesRead = true, false, false
	e.mark("kinematics")
	return nil
}

func areSound(values []float64) bool {
	for _, value := range values {
		if !(math.Abs(value) <= check.BlownUp) {
			return false
		}
	}
	return true
}

// stopBlownUp puts back only the trees that have blown up, where MuJoCo would reset the world.
func (e *engine) stopBlownUp(m *model) {
	stopped := map[*node]bool{}
	for _, root := range m.roots {
		position, speed := m.Position[root.position:root.endPosition], m.Speed[root.speed:root.endSpeed]
		if !areSound(position) || !areSound(speed) {
			stopped[root] = true
			copy(position, m.lastPosition[root.position:])
			clear(speed)
			clear(m.WarmStart[root.speed:root.endSpeed])
		}
	}
	for _, n := range m.moving {
		if stopped[n.root] {
			e.result.Diverged = append(e.result.Diverged, n.body.ID)
		}
	}
}
