package host

import "slices"

// Survive runs work, in which Fyne calls plugins' code directly, and reports whether it panicked.
// The hub is asked for only then, since work may outlast a world. A panic that is no plugin's goes on.
func Survive(work func(), hub func() *Hub) (panicked bool) {
	cause := catch(work)
	if cause == "" {
		return false
	}
	if h := hub(); h == nil || !h.blameByStack(cause) && !h.blameByTrial() {
		panic(cause)
	}
	return true
}

// blameByTrial is for a panic inside Fyne, over something that a plugin left in its card.
func (h *Hub) blameByTrial() (found bool) {
	for _, instance := range slices.Clone(h.instances) {
		if content := instance.Content; content != nil && !instance.closed {
			instance.guard(func() {
				content.MinSize()
				content.Refresh()
			})
			found = found || instance.closed
		}
	}
	return found
}
