package app

import (
	"context"
	"time"

	"github.com/pergola-sim/pergola/app/internal/host"
)

const (
	// stillAfter is how long the window must go without input or painting before it dozes.
	stillAfter = time.Second
	// nap is the longest that a dozing window takes to notice anything.
	nap = 80 * time.Millisecond
)

// dozer slows the UI thread while nothing happens. Fyne polls for input sixty
// times a second, which costs more than all else in a paused program.
type dozer struct {
	ctx        context.Context
	lastActive time.Time
}

func startDozer(ctx context.Context) *dozer {
	d := &dozer{ctx: ctx, lastActive: time.Now()}
	d.dozeAfter(stillAfter)
	return d
}

func (d *dozer) rouse() { d.lastActive = time.Now() }

func (d *dozer) dozeAfter(delay time.Duration) {
	time.AfterFunc(delay, func() { host.Do(d.ctx, d.doze) })
}

func (d *dozer) doze() {
	if awake := stillAfter - time.Since(d.lastActive); awake > 0 {
		d.dozeAfter(awake)
		return
	}
	time.Sleep(nap)
	d.dozeAfter(time.Millisecond) // Fyne polls once in between.
}
