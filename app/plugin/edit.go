package plugin

import (
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
)

// Editor is the part of a [Host] that shows, selects and changes entities. The
// server makes the changes and keeps their history, through the UserCommands
// system, so a change shows in Entities a moment after it is asked for.
type Editor interface {
	// Entities returns the window's copy of the world. It is empty until the first
	// [EntitiesChanged], and may be read only on the UI thread.
	Entities() ecs.View

	// Selection returns the selected entities, the latest last. See [SelectionChanged].
	Selection() []ecs.Entity
	// Select replaces the selection. With no entity it clears it.
	Select(entities ...ecs.Entity)

	// Apply makes some edits as one step that can be undone, under a label such as
	// "Move box". If one is refused, none is made, and the window says why.
	Apply(label string, edits ...Edit)
	// Try is like Apply, but leaves it to done to tell the user of a refusal.
	Try(label string, done func(Outcome), edits ...Edit)
	// Begin starts a step that is previewed many times, as in a drag.
	Begin(label string) Gesture

	Undo()
	Redo()
	// History says what can be undone and redone. See [HistoryChanged].
	History() History
}

// Gesture is a step that is under way. It is cancelled if its plugin ends, and does
// nothing once it has been committed or cancelled.
type Gesture interface {
	// Preview shows some edits in place of the last preview's, so each is relative to
	// the world as the gesture found it. It may be called at any rate. A preview that
	// is refused leaves the last one standing, and the first refusal is shown.
	Preview(edits ...Edit)
	// Commit keeps the last preview, if there was one, as one step.
	Commit()
	// Cancel puts the world back.
	Cancel()
}

// Outcome is the server's answer to some edits.
type Outcome struct {
	// Err says why nothing was changed, or is nil.
	Err error
	// Created holds what was inserted or copied. It may be selected at once.
	Created []ecs.Entity
}

// History describes the steps that have been taken.
type History struct {
	// Undo and Redo are the labels of the steps that would be taken, or empty.
	Undo, Redo           string
	UndoSteps, RedoSteps int
	// Unsaved says that the world has edits that its file lacks.
	Unsaved bool
}

// EntitiesChanged says that [Editor.Entities] has been brought up to date. While
// the world runs, it comes some thirty times a second.
type EntitiesChanged struct {
	Delta   *ecs.Delta
	SimTime time.Duration
}

// SelectionChanged says that entities were selected or deselected, or that a selected one has gone.
type SelectionChanged struct{}

// HistoryChanged says that [Editor.History] has changed.
type HistoryChanged struct{}

// PasteRequested asks that the user be allowed to place copies of some top-level entities.
type PasteRequested struct{ Entities []ecs.Entity }

// ContextMenuRequested asks for an entity's menu, at a point of the window's canvas.
type ContextMenuRequested struct {
	Entity ecs.Entity
	X, Y   float32
}

// GUIEvent implements Event.
func (EntitiesChanged) GUIEvent() {}

// GUIEvent implements Event.
func (SelectionChanged) GUIEvent() {}

// GUIEvent implements Event.
func (HistoryChanged) GUIEvent() {}

// GUIEvent implements Event.
func (PasteRequested) GUIEvent() {}

// GUIEvent implements Event.
func (ContextMenuRequested) GUIEvent() {}
