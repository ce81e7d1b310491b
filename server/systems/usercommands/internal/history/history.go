// Package history keeps the edits that were made to a world, so that they can be
// undone and redone. Each change to the entities gives back its own exact inverse.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
)

// History belongs to the step loop.
type History struct {
	store        *ecs.Store
	done, undone []*Step // the next to undo, and the next to redo, come last

	// preview is what a gesture shows. It is in the entities, but not yet in done.
	preview *Step
	gesture uint64

	revisions, saved uint64
}

// New returns an empty history of some entities.
func New(store *ecs.Store) *History { return &History{store: store} }

// Preview has edit change the world in place of the gesture's last preview. If edit
// fails, what it did is taken back, and the last preview stands.
func (h *History) Preview(gesture uint64, label string, edit func(*Step) error) error {
	if gesture != h.gesture || gesture == 0 {
		h.Commit()
	}
	last := h.preview
	if last != nil && last.undo() != nil {
		last = nil // What it changed has gone from the world.
	}
	step := &Step{store: h.store, label: cmp.Or(label, "Edit")}
	err := edit(step)
	if err != nil {
		_ = step.undo() // what has just been done can be taken back
		if step = last; last != nil && last.redo() != nil {
			step = nil
		}
	}
	h.preview, h.gesture = step, gesture
	return err
}

// IsPreviewing reports whether a gesture is under way.
func (h *History) IsPreviewing() bool { return h.preview != nil }

// Commit makes the preview, if there is one, a step.
func (h *History) Commit() {
	if step := h.preview; step != nil && len(step.forward) > 0 {
		h.revisions++
		step.revision = h.revisions
		h.done, h.undone = append(h.done, step), nil
	}
	h.preview = nil
}

// Cancel takes a gesture's preview back.
func (h *History) Cancel(gesture uint64) {
	if h.preview != nil && gesture == h.gesture {
		_ = h.preview.undo() // fails only if there is nothing left to put back
		h.preview = nil
	}
}

// Undo takes the last step back, if there is one.
func (h *History) Undo() error { return h.travel(&h.done, &h.undone, (*Step).undo) }

// Redo takes the last undone step again, if there is one.
func (h *History) Redo() error { return h.travel(&h.undone, &h.done, (*Step).redo) }

func (h *History) travel(from, to *[]*Step, take func(*Step) error) error {
	h.Commit()
	step := top(*from)
	if step == nil {
		return nil
	}
	err := take(step)
	if err != nil && !errors.Is(err, errGone) {
		return err
	}
	*from = (*from)[:len(*from)-1]
	if err != nil { // It would otherwise bar the way to the steps behind it for ever.
		return fmt.Errorf("%w, so the step %q is passed over", err, step.label)
	}
	*to = append(*to, step)
	return nil
}

func top(steps []*Step) *Step {
	if len(steps) == 0 {
		return nil
	}
	return steps[len(steps)-1]
}

// Rewind follows a reset, which has taken back every step. It returns how many they were.
func (h *History) Rewind() int {
	h.Commit()
	if slices.ContainsFunc(h.done, (*Step).leftSomething) {
		// The reset kept what was inserted, so the world is at no place of the history.
		h.revisions++
		h.done, h.undone, h.saved = nil, nil, h.revisions
		return 0
	}
	steps := len(h.done)
	slices.Reverse(h.done)
	h.done, h.undone = nil, append(h.undone, h.done...)
	return steps
}

// MarkSaved says that the world of a revision is in a file.
func (h *History) MarkSaved(revision uint64) { h.saved = revision }

// Describe returns the history as a window shows it.
func (h *History) Describe() *msgs.EditHistory {
	description := &msgs.EditHistory{UndoSteps: uint32(len(h.done)), RedoSteps: uint32(len(h.undone))}
	if step := top(h.done); step != nil {
		description.Undo, description.Revision = step.label, step.revision
	}
	if step := top(h.undone); step != nil {
		description.Redo = step.label
	}
	description.Unsaved = description.GetRevision() != h.saved
	return description
}
