package inspector

import (
	"time"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// settlingTime is ample for an edit that the server has made to reach the window's copy of the world.
const settlingTime = 400 * time.Millisecond

// drafts hold the values that several rows share. An edit that follows another closely
// builds on these, or it would put back what the window's copy still has.
type drafts struct {
	pose     *spatial.Pose
	geometry *sdf.Geometry
	light    *sdf.Light
}

// revise changes the draft of a value, or the window's if there is no edit on its way.
func revise[T any](f *form, draft **T, shown T, change func(*T)) T {
	if f.unsettled > 0 && *draft != nil {
		shown = **draft
	}
	change(&shown)
	*draft = &shown
	return shown
}

// unsettle keeps a line at what the user entered. The result is to be called with the server's answer.
func (l *line) unsettle() func(accepted bool) {
	f := l.form
	l.unsettled++
	f.unsettled++
	settle := func() {
		l.unsettled--
		if f.unsettled--; f.unsettled == 0 {
			f.drafts = drafts{}
		}
		f.read()
	}
	return func(accepted bool) {
		if accepted {
			time.AfterFunc(settlingTime, func() { f.host.Do(settle) })
			return
		}
		f.drafts = drafts{}
		settle()
	}
}
