package history

import (
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/physics"
)

// change is the smallest part of a step. It changes nothing if it fails, and
// otherwise returns what takes it back.
type change interface {
	apply(*ecs.Store) (inverse change, err error)
}

// Step changes entities, and remembers how to take that back and to do it again.
type Step struct {
	store    *ecs.Store
	label    string
	revision uint64
	// backward is made anew each time that forward is applied, since the world runs in between.
	forward, backward []change
}

func (s *Step) do(c change) {
	inverse, err := c.apply(s.store)
	if err != nil {
		panic("history: a new change does not apply: " + err.Error())
	}
	s.forward, s.backward = append(s.forward, c), slices.Insert(s.backward, 0, inverse)
}

// applyAll makes all the changes or none, and returns what takes them back.
func applyAll(store *ecs.Store, changes []change) ([]change, error) {
	var inverses []change
	for _, c := range changes {
		inverse, err := c.apply(store)
		if err != nil {
			for _, made := range slices.Backward(inverses) {
				_, _ = made.apply(store) // what has just been done can be taken back
			}
			return nil, err
		}
		inverses = append(inverses, inverse)
	}
	slices.Reverse(inverses)
	return inverses, nil
}

func (s *Step) undo() error {
	_, err := applyAll(s.store, s.backward)
	return err
}

func (s *Step) redo() error {
	backward, err := applyAll(s.store, s.forward)
	if err == nil {
		s.backward = backward
	}
	return err
}

// setting gives an entity a component, or takes it away.
type setting[T any] struct {
	at      address
	kind    ecs.Component[T]
	value   T
	present bool
}

func (c setting[T]) apply(s *ecs.Store) (change, error) {
	e, err := c.at.find(s)
	if err != nil {
		return nil, err
	}
	inverse := c
	inverse.at.likely = e
	inverse.value, inverse.present = c.kind.Get(s, e)
	if c.present {
		c.kind.Set(s, e, c.value)
	} else {
		c.kind.Unset(s, e)
	}
	return inverse, nil
}

// Set gives an entity a value, as a part of a step.
func Set[T any](s *Step, e ecs.Entity, kind ecs.Component[T], value T) {
	s.do(setting[T]{addressOf(s.store, e), kind, value, true})
}

// Tag gives an entity a tag or takes it away, unless that is so already.
func (s *Step) Tag(e ecs.Entity, tag ecs.Component[component.Tag], present bool) {
	if tag.Has(s.store, e) != present {
		s.do(setting[component.Tag]{at: addressOf(s.store, e), kind: tag, present: present})
	}
}

// jointMove leaves it to physics to move the links.
type jointMove struct {
	at       address
	axis     int
	position float64
}

func (c jointMove) apply(s *ecs.Store) (change, error) {
	joint, err := c.at.find(s)
	if err != nil {
		return nil, err
	}
	commands := component.JointCommands.Of(s, joint)
	old, moving := commands.Get(c.axis, physics.ResetPosition)
	if !moving {
		old = component.JointState.Of(s, joint).Position[c.axis]
	}
	component.CommandJoint(s, joint, c.axis, physics.ResetPosition, c.position)
	component.CommandJoint(s, joint, c.axis, physics.ResetVelocity, 0)
	return jointMove{c.at, c.axis, old}, nil
}

// MoveJoint puts one axis of a joint at a position, at rest.
func (s *Step) MoveJoint(joint ecs.Entity, axis int, position float64) {
	s.do(jointMove{addressOf(s.store, joint), axis, position})
}

// Remove deletes a top-level entity, and the joints that hold it.
func (s *Step) Remove(e ecs.Entity) { s.do(removal{addressOf(s.store, e)}) }

// leftSomething reports whether an entity that the step created is in the world under its id.
func (s *Step) leftSomething() bool {
	return slices.ContainsFunc(s.backward, func(c change) bool {
		made, isRemoval := c.(removal)
		return isRemoval && s.store.Exists(made.at.likely) && slices.Equal(addressOf(s.store, made.at.likely).path, made.at.path)
	})
}

// Adopt makes the creation of a top-level entity, which has just happened, a part of the step.
func (s *Step) Adopt(e ecs.Entity) {
	s.forward = append(s.forward, recordTree(s.store, e))
	s.backward = slices.Insert(s.backward, 0, change(removal{addressOf(s.store, e)}))
}
