//go:build linux

package doctest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// runnable are the programs that a page may start. No other is ever run, as it might install or download.
var runnable = []string{"pergola", "export", "diff", "grep", "head", "mkdir"}

var simulatorStart = regexp.MustCompile(`\bpergola( sim\b)?`)

// enter does what a reader does with one command.
func (r *reader) enter(c command, n note) error {
	if n.excuse != "" {
		return r.checkUnrun(c.text)
	}
	for _, words := range calls(c.text) {
		if !slices.Contains(runnable, words[0]) {
			return fmt.Errorf("the test does not run %s; excuse the command in notes_test.go, with a reason", words[0])
		}
	}
	switch simulates, window, endless := r.classify(c.text); {
	case simulates:
		if err := r.closeSimulator(); err != nil {
			return err
		}
		if window && !r.opensWindows {
			c.text, window = simulatorStart.ReplaceAllString(c.text, "pergola sim -s"), false
		}
		if endless {
			return r.startSimulator(background.ReplaceAllString(c.text, ""), window, n.warns)
		}
	case strings.HasPrefix(c.text, "export "):
		output, err := r.run(c.text + "\nenv -0")
		if err == nil {
			r.env = strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
		}
		return err
	case n.until != "":
		p := r.start(r.t.Context(), c.text)
		if err := r.runBeside(p, n.until); err != nil {
			return err
		}
		return p.interrupt()
	}
	return r.runToEnd(c)
}

func (r *reader) classify(text string) (simulates, window, endless bool) {
	for _, words := range calls(text) {
		if words[0] != "pergola" || slices.Contains(words, "--help") || slices.Contains(words, "--version") {
			continue
		}
		if subcommand, _ := r.help(words[1:]); subcommand == "" || subcommand == "sim" {
			return true, !slices.Contains(words, "-s"), !slices.Contains(words, "--iterations")
		}
	}
	return false, false, false
}

func (r *reader) runToEnd(c command) error {
	output, err := r.run(c.text)
	if !c.compared {
		return wantQuiet(output, err)
	}
	if strings.Contains(c.shown, "error: ") {
		if err == nil {
			return errors.New("the page shows an error, but the command succeeds")
		}
		err = nil
	}
	return errors.Join(err, matchShown(c.shown, output, r.home))
}

// prepare enters the commands of a note, which the page leaves to the reader.
func (r *reader) prepare(script string) error {
	for line := range strings.Lines(script) {
		var err error
		if strings.HasPrefix(line, "pergola ") {
			err = r.enter(command{text: line}, note{})
		} else {
			err = wantQuiet(r.run(line))
		}
		if err != nil {
			return fmt.Errorf("the note's %s: %w", strings.TrimSpace(line), err)
		}
	}
	return nil
}
