package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/pergola-sim/pergola/server/msgs"
)

// profileRow is all the systems of one kind.
type profileRow struct {
	title   string
	count   int
	seconds float64
	stages  []*msgs.SystemProfile_Stage
}

// printProfile lists the kinds of system, slowest first.
func printProfile(out io.Writer, profile *msgs.SystemProfile) {
	if profile.GetSteps() == 0 {
		fmt.Fprintln(out, "Profile: no step was taken")
		return
	}
	whole := profile.GetStepSeconds()
	line := func(name string, seconds float64) {
		fmt.Fprintf(out, "%-36s %10.2f %6.1f%%\n", name, seconds*1e6, 100*seconds/max(whole, 1e-12))
	}
	fmt.Fprintf(out, "%-36s %10s %7s\n", fmt.Sprintf("Profile of %d steps", profile.GetSteps()), "µs a step", "share")
	rest := whole
	for _, row := range profileRows(profile) {
		if row.count > 1 {
			row.title = fmt.Sprintf("%s (%d)", row.title, row.count)
		}
		line(row.title, row.seconds)
		for _, stage := range row.stages {
			line("  "+stage.GetName(), stage.GetSeconds())
		}
		rest -= row.seconds
	}
	line("Messages and the server", max(rest, 0))
	line("Whole step", whole)
}

func profileRows(profile *msgs.SystemProfile) (rows []profileRow) {
	for _, system := range profile.GetSystems() {
		at := slices.IndexFunc(rows, func(row profileRow) bool { return row.title == system.GetTitle() && row.stages == nil })
		if at < 0 {
			at, rows = len(rows), append(rows, profileRow{title: system.GetTitle(), stages: system.GetStages()})
		}
		rows[at].count++
		rows[at].seconds += system.GetSeconds()
	}
	slices.SortStableFunc(rows, func(a, b profileRow) int { return cmp.Compare(b.seconds, a.seconds) })
	return rows
}
