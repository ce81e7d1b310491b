package chrome

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/widgets"
)

var levels = map[problem.Severity]widgets.Level{problem.Note: widgets.Info, problem.Warning: widgets.Warning, problem.Error: widgets.Error}

// Describe returns a problem as the window words it.
func Describe(p problem.Problem) widgets.Message {
	source := slices.DeleteFunc([]string{p.Place.String(), p.Entity}, func(part string) bool { return part == "" })
	return widgets.Message{
		Level:  levels[p.Severity],
		Body:   strings.TrimSpace(sentence(p.Message) + " " + sentence(p.Advice)),
		Source: strings.Join(source, "  ·  "),
	}
}

var plainFirstWord = regexp.MustCompile(`^[a-z]+[ ,]`)

// sentence gives text a capital and a full stop, where that cannot change a name.
func sentence(text string) string {
	if plainFirstWord.MatchString(text) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".?!\n") {
		return text
	}
	return text + "."
}

// Reload is what came of saving a config file.
type Reload struct {
	File                             string
	Added, Removed, Changed, Refused []string
	// Problems are those found in the file.
	Problems problem.List
	// Consequences say what no longer works.
	Consequences []string
}

// ServerReload returns what a change of systems means for the user.
func ServerReload(change server.SystemsChange) Reload {
	return Reload{
		File: change.ConfigFile, Problems: change.Rejected, Consequences: consequences(change),
		Added: titles(change.Added), Removed: titles(change.Removed), Changed: titles(change.Restarted),
	}
}

// Summary lists what the reload did, or is empty if it did nothing.
func (r Reload) Summary() string {
	var sentences []string
	add := func(verb string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, verb+" "+strings.Join(distinct(names), ", ")+".")
		}
	}
	add("Added", r.Added)
	add("Removed", r.Removed)
	add("Changed", r.Changed)
	add("Could not load", r.Refused)
	return strings.Join(sentences, " ")
}

// Message returns the notice of the reload. It quotes the gravest problem.
func (r Reload) Message() widgets.Message {
	name, summary := filepath.Base(r.File), r.Summary()
	message := widgets.Message{Title: name + " reloaded"}
	lines := append([]string{summary}, r.Consequences...)
	if len(r.Consequences)+len(r.Refused) > 0 {
		message.Level = widgets.Warning
	}
	if r.Problems.Has(problem.Warning) {
		gravest := Describe(slices.MaxFunc(r.Problems, func(a, b problem.Problem) int { return int(a.Severity - b.Severity) }))
		message.Level, message.Source = gravest.Level, gravest.Source
		lines = append(lines, gravest.Body)
		if gravest.Level == widgets.Error && summary == "" {
			message.Title, lines = name+" was rejected: nothing has changed", []string{gravest.Body}
		}
	}
	message.Body = strings.TrimSpace(strings.Join(lines, "\n"))
	return message
}

var essentials = []struct{ name, consequence string }{
	{"physics", "Without Physics nothing falls or collides."},
	{"user-commands", "Without UserCommands nothing can be inserted."},
	{"scene-broadcaster", "Without SceneBroadcaster the view does not follow the world."},
}

func consequences(systems server.SystemsChange) []string {
	var sentences []string
	playsLog := slices.ContainsFunc(systems.Loaded, func(info server.SystemInfo) bool { return info.Title == "LogPlayback" })
	for _, system := range essentials {
		if !systems.Has(system.name) && (!playsLog || system.name != "physics") {
			sentences = append(sentences, system.consequence)
		}
	}
	return sentences
}

func titles(systems []server.SystemInfo) []string {
	names := make([]string, len(systems))
	for i, system := range systems {
		names[i] = system.Title
	}
	return names
}

func distinct(names []string) []string {
	var once []string
	for _, name := range names {
		if !slices.Contains(once, name) {
			once = append(once, name)
		}
	}
	return once
}
