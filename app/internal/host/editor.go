package host

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// editor sends edits to the server one at a time, so that they arrive in order also
// over the network, and a slow server is not buried under previews.
type editor struct {
	node    *transport.Node
	service string
	waiting []call
	busy    bool

	history *msgs.EditHistory
	// orphaned says that there are unsaved edits of which UserCommands has no history, as after it has stopped.
	orphaned bool
}

type call struct {
	request *msgs.EditRequest
	done    func(plugin.Outcome)
}

var errNoUserCommands = problem.Place{}.Errorf("the UserCommands system is not running").
	Advise("add gz-sim-user-commands-system to server.config or to the world")

func (h *Hub) connectEditor() {
	world, _ := transport.RepairName(h.world.World().Name)
	h.editor.node, h.editor.service = h.world.Bus().NewNodeWithInbox(h.inbox), "/world/"+world+"/edit"
	h.editor.node.PreferLocal()
	if _, err := transport.Subscribe(h.editor.node, h.editor.service+"/history", h.setHistory); err != nil {
		h.shell.Report(problem.Place{}.Warningf("the edits of other windows cannot be followed: %v", err))
	}
}

// followUserCommands starts afresh when the system that keeps the history comes or goes.
func (h *Hub) followUserCommands(running bool) {
	h.editor.orphaned, h.editor.history = h.History().Unsaved, nil
	h.historyChanged()
	if running {
		h.send(&msgs.EditRequest{Action: msgs.EditRequest_QUERY}, func(plugin.Outcome) {})
	}
}

// History says what can be undone and redone.
func (h *Hub) History() plugin.History {
	history := h.editor.history
	return plugin.History{
		Undo: history.GetUndo(), UndoSteps: int(history.GetUndoSteps()),
		Redo: history.GetRedo(), RedoSteps: int(history.GetRedoSteps()),
		Unsaved: history.GetUnsaved() || h.editor.orphaned,
	}
}

// Revision is another after each edit, and the same again once that is undone.
func (h *Hub) Revision() uint64 { return h.editor.history.GetRevision() }

func (h *Hub) setHistory(history *msgs.EditHistory) {
	if h.editor.history != nil && history.GetSequence() <= h.editor.history.GetSequence() {
		return
	}
	h.editor.history = history
	if steps := history.GetResetSteps(); steps > 0 {
		h.shell.Notify("The world is as it was loaded", fmt.Sprintf("Edit > Redo all brings back your edits (%d).", steps))
	}
	h.historyChanged()
}

func (h *Hub) historyChanged() {
	if h.Emit(plugin.HistoryChanged{}); h.OnHistory != nil {
		h.OnHistory()
	}
}

// IsEditing reports whether the server has yet to answer an edit.
func (h *Hub) IsEditing() bool { return h.editor.busy }

func (h *Hub) send(request *msgs.EditRequest, done func(plugin.Outcome)) {
	e := &h.editor
	if last := len(e.waiting) - 1; last >= 0 && supersedes(request, e.waiting[last].request) {
		e.waiting = e.waiting[:last]
	}
	e.waiting = append(e.waiting, call{request, done})
	h.sendNext()
}

func supersedes(request, earlier *msgs.EditRequest) bool {
	return request.GetAction() == msgs.EditRequest_PREVIEW && earlier.GetAction() == msgs.EditRequest_PREVIEW &&
		request.GetGesture() == earlier.GetGesture()
}

func (h *Hub) sendNext() {
	e := &h.editor
	if e.busy || len(e.waiting) == 0 {
		return
	}
	next := e.waiting[0]
	e.waiting, e.busy = e.waiting[1:], true
	answered := func(reply *msgs.EditReply, err error) {
		if err == nil {
			h.setHistory(reply.GetHistory())
		}
		e.busy = false
		next.done(outcomeOf(reply, err))
		h.sendNext()
	}
	if next.request.GetAction() != msgs.EditRequest_QUERY && !h.systems.Has("user-commands") {
		answered(nil, transport.ErrNoService) // On a network the call would wait for someone to offer it.
		return
	}
	transport.CallAsync(e.node, e.service, next.request, answered)
}

func outcomeOf(reply *msgs.EditReply, err error) plugin.Outcome {
	switch {
	case errors.Is(err, transport.ErrNoService):
		err = errNoUserCommands
	case err == nil && reply.GetError() != "":
		err = errors.New(reply.GetError())
	}
	outcome := plugin.Outcome{Err: err}
	for _, id := range reply.GetCreated() {
		outcome.Created = append(outcome.Created, ecs.Entity(id))
	}
	return outcome
}

// reportRefusal returns a callback that tells the user if a step was refused.
func (h *Hub) reportRefusal(label string) func(plugin.Outcome) {
	return func(outcome plugin.Outcome) {
		for _, p := range problem.From(outcome.Err, problem.Place{}) {
			p.Message = label + ": " + p.Message
			h.shell.Report(p)
		}
	}
}

// Undo takes back the last step.
func (h *Hub) Undo() { h.travel("Undo", msgs.EditRequest_UNDO) }

// Redo takes the last undone step again.
func (h *Hub) Redo() { h.travel("Redo", msgs.EditRequest_REDO) }

func (h *Hub) travel(label string, action msgs.EditRequest_Action) {
	h.send(&msgs.EditRequest{Action: action}, h.reportRefusal(label))
}

func (s services) Undo()                   { s.instance.hub.Undo() }
func (s services) Redo()                   { s.instance.hub.Redo() }
func (s services) History() plugin.History { return s.instance.hub.History() }

func (s services) Apply(label string, edits ...plugin.Edit) {
	hub := s.instance.hub
	hub.send(&msgs.EditRequest{Label: label, Edits: edits}, hub.reportRefusal(label))
}

func (s services) Try(label string, done func(plugin.Outcome), edits ...plugin.Edit) {
	s.instance.hub.send(&msgs.EditRequest{Label: label, Edits: edits}, func(outcome plugin.Outcome) {
		s.instance.guard(func() { done(outcome) })
	})
}

func (s services) Begin(label string) plugin.Gesture {
	// Windows that share a server must not share a gesture's number.
	g := &gesture{instance: s.instance, label: label, id: rand.Uint64() | 1}
	s.instance.gestures[g] = true
	return g
}

type gesture struct {
	instance         *Instance
	label            string
	id               uint64
	shown, complains bool
}

func (g *gesture) Preview(edits ...plugin.Edit) {
	if g.instance.gestures[g] {
		g.shown = true
		g.send(msgs.EditRequest_PREVIEW, edits)
	}
}

func (g *gesture) Commit() { g.end(msgs.EditRequest_APPLY) }
func (g *gesture) Cancel() { g.end(msgs.EditRequest_CANCEL) }

func (g *gesture) end(action msgs.EditRequest_Action) {
	if g.instance.gestures[g] && g.shown {
		g.send(action, nil)
	}
	delete(g.instance.gestures, g)
}

func (g *gesture) send(action msgs.EditRequest_Action, edits []plugin.Edit) {
	hub := g.instance.hub
	hub.send(&msgs.EditRequest{Action: action, Label: g.label, Gesture: g.id, Edits: edits}, func(outcome plugin.Outcome) {
		if outcome.Err != nil && !g.complains {
			g.complains = true
			hub.reportRefusal(g.label)(outcome)
		}
	})
}
