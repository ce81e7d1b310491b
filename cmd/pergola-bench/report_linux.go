package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The tables stand between these lines of a page.
const (
	beginMark = "<!-- make bench writes from here -->\n"
	endMark   = "<!-- to here -->\n"
)

// line is a row of the main table.
type line struct {
	title, trial string
	figure       figure
	// The target is a lead over Gazebo, or else a value.
	lead, limit float64
}

var lines = []line{
	{"Step of `three`", "three", stepTime, 10, 0},
	{"Step of `rover`", "rover", stepTime, 10, 0},
	{"Step of `fleet_50`", "fleet_50", stepTime, 10, 0},
	{"Step of `chains_20`", "chains_20", stepTime, 10, 0},
	{"Step of `pile_300`", "pile_300", stepTime, 10, 0},
	{"Headless start", "start", startTime, 20, 0},
	{"Peak memory, `fleet_50`", "fleet_50", peakMemory, 10, 0},
	{"Peak memory, `pile_300`", "pile_300", peakMemory, 10, 0},
	{"Real-time factor, `camera`", "camera", timeFactor, 5, 0},
	{"Real-time factor, `lidar`", "lidar", timeFactor, 10, 0},
	{"First 3D frame", "first_frame", startTime, 5, 0},
	{"Frames a second, `pile_300`", "window", frameRate, 0, 30},
	{"Loading `field_3000`", "field_3000", startTime, 0, 1},
	{"Peak memory, `field_3000`", "field_3000", peakMemory, 0, 200e6},
	{"Real-time factor at rest, `field_3000`", "field_3000", timeFactor, 0, 1},
}

func (r *results) tables() string {
	var parts []string
	for _, part := range []string{r.mainTable(), r.scalingTable(), r.hashes()} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

// table writes Markdown, or nothing if there is only a heading.
func table(rows [][]string) string {
	if len(rows) == 1 {
		return ""
	}
	var text strings.Builder
	for i, row := range rows {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}

func (r *results) mainTable() string {
	programs := slices.DeleteFunc(slices.Clone(programNames), func(name string) bool {
		return !slices.ContainsFunc(lines, func(l line) bool { return len(r.Runs[l.trial][name]) > 0 })
	})
	heading := []string{"What"}
	for _, name := range programs {
		heading = append(heading, columnTitles[name])
	}
	rows := [][]string{append(heading, "Lead", "Target")}
	for _, l := range lines {
		if len(r.Runs[l.trial]) == 0 {
			continue
		}
		row := []string{l.title}
		for _, name := range programs {
			row = append(row, r.summarise(l.trial, name, l.figure).format(l.figure))
		}
		lead, target := r.judge(l)
		rows = append(rows, append(row, lead, target))
	}
	return table(rows)
}

// judge returns Pergola's lead on a line, and the target with whether it is met.
func (r *results) judge(l line) (lead, target string) {
	if own := r.summarise(l.trial, pergolaName, l.figure); l.limit > 0 {
		name, size := l.figure.unit(l.limit)
		return "", fmt.Sprintf("%g%s%s", l.limit/size, name, verdict(own.runs > 0, l.figure.advantage(own.median, l.limit) >= 1))
	}
	ratio := r.lead(l.trial, l.figure, pergolaName, gazeboNames...)
	if ratio > 0 {
		lead = "**" + digits(ratio) + "×**"
	}
	if over := r.lead(l.trial, l.figure, pergolaName, mujocoName); over > 0 && l.figure == stepTime {
		lead = strings.TrimPrefix(lead+", "+digits(over)+"× on MuJoCo", ", ")
	}
	return lead, fmt.Sprintf("%g×%s", l.lead, verdict(ratio > 0, ratio >= l.lead))
}

func verdict(known, met bool) string {
	switch {
	case !known:
		return ""
	case met:
		return ", met"
	}
	return ", **missed**"
}

func (s summary) format(f figure) string {
	_, size := f.unit(s.median)
	switch {
	case s.runs == 0:
		return "not run"
	case s.cappedAt > 0:
		return fmt.Sprintf("%s (stopped at step %d)", f.format(s.median), s.cappedAt)
	case s.runs == 1:
		return f.format(s.median) + " (one run)"
	}
	return fmt.Sprintf("%s (%s to %s)", f.format(s.median), digits(s.least/size), digits(s.most/size))
}

func (r *results) scalingTable() string {
	rows := [][]string{{"Ten times the", "Loading", "A step", "Peak memory", fmt.Sprintf("At most %d×", mostGrowth)}}
	for _, s := range scalings {
		row, worst := []string{fmt.Sprintf("%s, from %d", s.things, s.count)}, 0.0
		for _, f := range []figure{startTime, stepTime, peakMemory} {
			small, large := r.summarise(s.world(s.count), pergolaName, f), r.summarise(s.world(10*s.count), pergolaName, f)
			if small.runs > 0 && large.runs > 0 {
				growth := large.median / small.median
				row, worst = append(row, fmt.Sprintf("%s× (%s to %s)", digits(growth), f.format(small.median), f.format(large.median))), max(worst, growth)
			}
		}
		if worst > 0 {
			rows = append(rows, append(row, strings.TrimPrefix(verdict(true, worst <= mostGrowth), ", ")))
		}
	}
	return table(rows)
}

func (r *results) hashes() string {
	var parts []string
	for _, t := range allTrials() {
		if hash := r.Hashes[t.key]; hash != "" {
			parts = append(parts, fmt.Sprintf("`%s` %s", t.key, hash))
		}
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("State hashes after %d steps: %s.\n", hashSteps, strings.Join(parts, ", "))
}

// writePage puts the tables between a page's marks, and the chart in a file of the page's name.
func (r *results) writePage(path string) error {
	if path == "" {
		return nil
	}
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), beginMark)
	_, after, marked := strings.Cut(rest, endMark)
	if !marked {
		return fmt.Errorf("%s needs the lines %q and %q", path, beginMark, endMark)
	}
	body := fmt.Sprintf("Measured on %s.\n\n%s", hardware(), r.tables())
	if chart := r.chart(); chart != "" {
		chartPath := strings.TrimSuffix(path, filepath.Ext(path)) + ".svg"
		if err := os.WriteFile(chartPath, []byte(chart), 0o644); err != nil {
			return err
		}
		body = fmt.Sprintf("![Pergola's lead over Gazebo's faster engine](%s)\n\n%s", filepath.Base(chartPath), body)
	}
	return os.WriteFile(path, []byte(before+beginMark+"\n"+body+"\n"+endMark+after), 0o644)
}

func hardware() string {
	text, _ := os.ReadFile("/proc/cpuinfo")
	processor := runtime.GOARCH
	for entry := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(entry, ":"); strings.TrimSpace(key) == "model name" {
			processor = strings.TrimSpace(value)
		}
	}
	return fmt.Sprintf("%d cores (%s), with %s", runtime.NumCPU(), processor, runtime.Version())
}
