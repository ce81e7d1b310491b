package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/pergola-sim/pergola/server/fuel"
)

// downloadMeter returns what shows downloads: one bar for all of them in a terminal, and elsewhere a line for each.
func downloadMeter(out io.Writer) func(fuel.Progress) {
	file, isFile := out.(*os.File)
	m := &meter{out: out, interactive: isFile && term.IsTerminal(int(file.Fd())), downloads: map[string]fuel.Progress{}}
	return m.update
}

type meter struct {
	out         io.Writer
	interactive bool
	// downloads holds those since the bar appeared, so that it does not jump back as they end.
	downloads map[string]fuel.Progress
	bar       *progressbar.ProgressBar
}

func (m *meter) update(progress fuel.Progress) {
	if _, known := m.downloads[progress.URL]; !known && !m.interactive {
		fmt.Fprintf(m.out, "Downloading %s\n", progress.URL)
	}
	m.downloads[progress.URL] = progress
	var received, total int64
	var running []string
	for _, download := range m.downloads {
		received += download.Received
		total += max(download.Total, download.Received)
		if !download.Done {
			running = append(running, download.Name)
		}
	}
	switch {
	case len(running) == 0:
		m.finish()
	case !m.interactive:
	case len(running) == 1:
		m.draw(running[0], received, total)
	default:
		m.draw(plural(len(running), "download"), received, total)
	}
}

// draw ignores a terminal's faults, which are no reason to stop a download.
func (m *meter) draw(title string, received, total int64) {
	total = max(total, received+1) // A full bar would take itself for finished.
	if m.bar == nil {
		m.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(m.out), progressbar.OptionShowBytes(true),
			progressbar.OptionSetWidth(20), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	}
	m.bar.ChangeMax64(total)
	m.bar.Describe(fmt.Sprintf("%.24s", title))
	_ = m.bar.Set64(received)
}

func (m *meter) finish() {
	if m.bar != nil {
		_ = m.bar.Clear()
		m.bar = nil
	}
	clear(m.downloads)
}
