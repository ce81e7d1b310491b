// Package problem describes what went wrong, where, and what to do about it.
// The same values go to the terminal, the window and `pergola check`.
package problem

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Severity says how much a problem matters.
type Severity int

// The severities, mildest first.
const (
	// Note is no fault: something that the curious may want to know.
	Note Severity = iota
	// Warning means that something was ignored or guessed, and the work went on.
	Warning
	// Error means that something was refused or failed.
	Error
)

func (s Severity) String() string {
	switch s {
	case Note:
		return "note"
	case Warning:
		return "warning"
	default:
		return "error"
	}
}

// Place is a line of a file. Either part may be unknown.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Errorf returns an error at p.
func (p Place) Errorf(format string, args ...any) Problem {
	return Problem{Severity: Error, Place: p, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a warning at p.
func (p Place) Warningf(format string, args ...any) Problem {
	return Problem{Severity: Warning, Place: p, Message: fmt.Sprintf(format, args...)}
}

// Notef returns a note at p.
func (p Place) Notef(format string, args ...any) Problem {
	return Problem{Severity: Note, Place: p, Message: fmt.Sprintf(format, args...)}
}

// Problem is one diagnostic. It is also an error.
type Problem struct {
	Severity Severity
	Place    Place
	// Entity is the scoped name of the thing concerned, such as "rover::wheel".
	Entity string
	// Message gives the cause.
	Message string
	// Advice says what to do.
	Advice string
}

// About returns p with the entity that it concerns.
func (p Problem) About(entity string) Problem {
	p.Entity = entity
	return p
}

// Advise returns p with advice on what to do.
func (p Problem) Advise(format string, args ...any) Problem {
	p.Advice = fmt.Sprintf(format, args...)
	return p
}

// Error returns "file:line: severity: entity: message; advice", less what is unknown.
func (p Problem) Error() string {
	parts := []string{p.Place.String(), p.Severity.String(), p.Entity, p.Message}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
	if p.Advice != "" {
		text += "; " + p.Advice
	}
	return text
}

// Explanation returns "message; advice", for where the place and the severity are shown apart, or not at all.
func (p Problem) Explanation() string { return strings.TrimSuffix(p.Message+"; "+p.Advice, "; ") }

// List is several problems in the order found. It is also an error.
type List []Problem

// Add appends problems to the list.
func (l *List) Add(problems ...Problem) { *l = append(*l, problems...) }

// Has reports whether any problem is at least as severe as s.
func (l List) Has(s Severity) bool {
	return slices.ContainsFunc(l, func(p Problem) bool { return p.Severity >= s })
}

// Err returns the list's errors as one error, or nil if it has none.
func (l List) Err() error {
	if !l.Has(Error) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l), func(p Problem) bool { return p.Severity < Error })
}

// Error returns the problems, one to a line.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// From returns the problems that err holds. Any other error, or a lone problem with
// no place, becomes one problem at the given place, and nil becomes none. Errors
// that [errors.Join] has joined are taken one by one.
func From(err error, place Place) List {
	var list List
	if parts := joined(err); parts != nil {
		for _, part := range parts {
			list.Add(From(part, place)...)
		}
		return list
	}
	var single Problem
	switch {
	case err == nil:
		return nil
	case errors.As(err, &list):
		return list
	case errors.As(err, &single):
		if single.Place == (Place{}) {
			single.Place = place
		}
		return List{single}
	}
	return List{place.Errorf("%v", err)}
}

// joined returns the parts of a join. One that is wrapped counts only if it holds a
// problem, as otherwise the wrapper's words are wanted.
func joined(err error) []error {
	var join interface {
		error
		Unwrap() []error
	}
	if !errors.As(err, &join) || errors.Join(join.Unwrap()...) == nil || errors.Join(join.Unwrap()...).Error() != join.Error() {
		return nil // Errorf with several %w has the same method, but makes one sentence.
	}
	if err.Error() != join.Error() && !errors.As(join, new(Problem)) && !errors.As(join, new(List)) {
		return nil
	}
	return join.Unwrap()
}

// Reporter receives problems as they arise. It may be called from any goroutine.
type Reporter func(Problem)

// All reports each problem of a list.
func (report Reporter) All(problems List) {
	for _, p := range problems {
		report(p)
	}
}
