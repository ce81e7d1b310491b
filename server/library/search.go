package library

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Search looks for one kind of plugin. Registry is what a library's Register
// function takes, and Plugin is what is sought.
type Search[Registry, Plugin any] struct {
	// Kind names the plugins in messages, as in "physics engine".
	Kind string
	// Places returns the folders to look in for a name, in order, with [BuiltIn] among them.
	Places func(name string) []string
	// BuiltIns holds the program's own plugins, by their [Name].
	BuiltIns map[string]Plugin
	// Pick takes the plugin from what the library of a name has registered.
	Pick func(held *Registry, name string) (Plugin, bool)
	// Report, which may be nil, is told of each file that was passed over.
	Report problem.Reporter
}

// Listing is all that a search finds.
type Listing struct {
	Kind    string
	Places  []string
	Entries []Entry
}

// Entry tells where the plugin of a name comes from.
type Entry struct {
	Name string
	// Place is a file, "bundled" or [BuiltIn]. It is empty if no candidate can be loaded.
	Place string
	// Hides lists the candidates that come later in the search.
	Hides []string
	// Skipped says why each earlier candidate cannot be loaded.
	Skipped problem.List
	// elsewhere means that those are all plugins of other kinds, or no business of ours.
	elsewhere bool
}

// bundled stands among candidates for the library of that name that is compiled in.
const bundled = "bundled"

// Find returns the first plugin of a filename that can be loaded. The error is a
// [problem.Problem] with the words "not loaded", the cause, and what to do.
func (s Search[Registry, Plugin]) Find(filename string) (Plugin, error) {
	plugin, entry := s.find(filename)
	var err error
	if entry.Place == "" {
		cause := s.unknown(filename)
		if len(entry.Skipped) > 0 {
			cause, entry.Skipped = entry.Skipped[0], entry.Skipped[1:]
		}
		err = problem.Place{}.Warningf("%s %q not loaded: %s", s.Kind, filename, cause.Message).Advise("%s", cause.Advice)
	}
	for _, p := range entry.Skipped {
		if entry.Place != "" {
			p.Message = "the " + s.Kind + " " + entry.Name + " is taken from a later place (" + entry.Place + "): " + p.Message
		}
		s.report(p)
	}
	return plugin, err
}

// Names returns, without opening anything, every name that has a candidate.
func (s Search[Registry, Plugin]) Names() []string {
	names := slices.AppendSeq(bundledNames[Registry](), maps.Keys(s.BuiltIns))
	for _, place := range s.Places("") {
		if place != BuiltIn {
			names = append(names, namesIn(place)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// List opens the libraries that the search would take, and describes every name.
func (s Search[Registry, Plugin]) List() Listing {
	listing := Listing{Kind: s.Kind, Places: s.Places("")}
	for _, name := range s.Names() {
		if _, entry := s.find(name); entry.Place != "" || !entry.elsewhere {
			listing.Entries = append(listing.Entries, entry)
		}
	}
	return listing
}

func (s Search[Registry, Plugin]) find(filename string) (plugin Plugin, entry Entry) {
	entry = Entry{Name: Name(filename), elsewhere: true}
	candidates := s.candidates(filename)
	for i, candidate := range candidates {
		found, err := s.take(candidate, entry.Name)
		if err == nil {
			entry.Place, entry.Hides = candidate, candidates[i+1:]
			return found, entry
		}
		// A bundle is not sorted by kind, so one of another kind is no mistake.
		otherKind := errors.Is(err, errOtherKind)
		if candidate != bundled || !otherKind {
			entry.Skipped.Add(explain(candidate, s.Kind, err))
		}
		// The installation's lib folder may be the whole system's.
		entry.elsewhere = entry.elsewhere && (otherKind || filepath.Dir(candidate) == libFolder() && (errors.Is(err, errForeign) || errors.Is(err, errNoLibrary)))
	}
	return plugin, entry
}

func (s Search[Registry, Plugin]) candidates(filename string) []string {
	name := Name(filename)
	var candidates []string
	add := func(candidate string, exists bool) {
		if exists && !slices.Contains(candidates, candidate) {
			candidates = append(candidates, candidate)
		}
	}
	if path := strings.TrimSpace(filename); filepath.IsAbs(path) {
		add(path, isFile(path))
	}
	for _, place := range s.Places(name) {
		if place == BuiltIn {
			_, isBuiltIn := s.BuiltIns[name]
			add(bundled, bundleOf[Registry](name) != nil)
			add(BuiltIn, isBuiltIn)
		} else {
			add(fileIn(place, filename))
		}
	}
	return candidates
}

func (s Search[Registry, Plugin]) take(candidate, name string) (plugin Plugin, err error) {
	register := bundleOf[Registry](name)
	switch candidate {
	case BuiltIn:
		return s.BuiltIns[name], nil
	case bundled:
	default:
		if register, err = open[Registry](candidate, s.report); err != nil {
			return plugin, err
		}
	}
	held := new(Registry)
	if err := guard("Register", func() { register(held) }); err != nil {
		return plugin, err
	}
	plugin, ok := s.Pick(held, name)
	if !ok {
		return plugin, errOtherKind
	}
	return plugin, nil
}

func (s Search[Registry, Plugin]) unknown(filename string) problem.Problem {
	cause := problem.Place{}.Warningf("Pergola has none of that name")
	name := Name(filename)
	if advice := successor(name); advice != "" {
		return cause.Advise("%s", advice)
	}
	if nearest, ok := xmlfile.Nearest(name, s.Names()); ok && nearest != name {
		// Gazebo's names are mostly their common ends, which must not make two look alike.
		if _, alike := xmlfile.Nearest(middle(name), []string{middle(nearest)}); alike {
			return cause.Advise("did you mean %s?", nearest)
		}
	}
	return cause.Advise("`pergola plugin list` shows what there is, and where a library is sought")
}

// middle returns a name without what is before its second dash and after its last, if it has three.
func middle(name string) string {
	if words := strings.Split(name, "-"); len(words) > 3 {
		return strings.Join(words[2:len(words)-1], "-")
	}
	return name
}

func (s Search[Registry, Plugin]) report(p problem.Problem) {
	if s.Report != nil {
		s.Report(p)
	}
}
