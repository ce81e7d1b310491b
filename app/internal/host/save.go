package host

import (
	"errors"
	"strings"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/homefile"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// Saved is what came of saving the world.
type Saved struct {
	// Err says why the file is as it was before, or is nil.
	Err      error
	Content  []byte
	Warnings []string
}

func (h *Hub) generate(key, value string, done func(*msgs.StringMsg, error)) {
	request := &msgs.SdfGeneratorConfig{Header: &msgs.Header{}}
	request.Header.Add(key, value)
	transport.CallAsync(h.editor.node, strings.TrimSuffix(h.editor.service, "edit")+"generate_world_sdf", request, done)
}

// Locate tells done the file that the server read the world from, or "" if there is none.
func (h *Hub) Locate(done func(file string)) {
	h.generate("locate", "", func(reply *msgs.StringMsg, _ error) { done(reply.GetData()) }) // Saving will report a server that is gone.
}

// Text tells done what Save would write to a file, and writes nothing.
func (h *Hub) Text(path string, done func(Saved)) {
	h.generate("path", path, func(reply *msgs.StringMsg, err error) { done(savedFrom(reply, err)) })
}

// MarkUnsaved says that the world came with edits that its user's file lacks.
func (h *Hub) MarkUnsaved() {
	h.editor.orphaned = true
	h.historyChanged()
}

// Save writes the world to a file, with every edit that has been asked for so far. The file is
// replaced at once or not at all.
func (h *Hub) Save(path string, done func(Saved)) {
	h.send(&msgs.EditRequest{Action: msgs.EditRequest_QUERY}, func(plugin.Outcome) {
		revision := h.Revision()
		h.editor.busy = true // Later edits wait, so that the text is that of this revision.
		h.generate("path", path, func(reply *msgs.StringMsg, err error) {
			h.editor.busy = false
			h.sendNext()
			saved := savedFrom(reply, err)
			if saved.Err != nil {
				done(saved)
				return
			}
			go h.saves.Next(func() {
				saved.Err = homefile.Replace(path, saved.Content)
				Do(h.ctx, func() { h.finishSaving(revision, saved, done) })
			})()
		})
	})
}

func savedFrom(reply *msgs.StringMsg, err error) Saved {
	saved := Saved{Err: err, Content: []byte(reply.GetData())}
	for _, entry := range reply.GetHeader().GetData() {
		if remark := strings.Join(entry.GetValue(), " "); entry.GetKey() == "warning" {
			saved.Warnings = append(saved.Warnings, remark)
		} else if entry.GetKey() == "error" && saved.Err == nil {
			saved.Err = errors.New(remark)
		}
	}
	return saved
}

func (h *Hub) finishSaving(revision uint64, saved Saved, done func(Saved)) {
	if saved.Err != nil {
		done(saved)
		return
	}
	// Without UserCommands this is refused, and there is no history to mark.
	h.send(&msgs.EditRequest{Action: msgs.EditRequest_SAVED, Revision: revision}, func(plugin.Outcome) {
		h.editor.orphaned = false
		h.historyChanged()
		done(saved)
	})
}
