package library

import (
	"errors"
	"runtime"

	"github.com/pergola-sim/pergola/server/problem"
)

const rebuildAdvice = "build it again with this program's `pergola plugin build DIR`"

// causeError says what is wrong with a library, in words that follow its path.
type causeError struct{ cause, advice string }

func (e *causeError) Error() string { return e.cause }

var (
	errOtherKind = errors.New("it is a plugin of another kind")
	errNoLibrary = &causeError{"is not a shared library", "make one with `pergola plugin build DIR`"}
	errDamaged   = &causeError{"is cut short or damaged", rebuildAdvice}
	errForeign   = &causeError{"is a C or C++ library, and Pergola loads only Go plugins", "docs/plugins.md says how to port one"}
	errRestart   = &causeError{"has changed since it failed, and Go cannot load a library twice", "start Pergola again"}
)

func errCannotLink() error {
	reason := "it was built without cgo, or without the package library/dynamic"
	if runtime.GOOS == "windows" {
		reason = "Go has none on Windows"
	}
	return &causeError{"cannot be loaded, as this program loads no shared libraries: " + reason, "`pergola plugin bundle DIR` makes a program with the plugin in it"}
}

// explain says why a candidate was passed over.
func explain(candidate, kind string, err error) problem.Problem {
	var known *causeError
	switch {
	case errors.Is(err, errForeign):
		// Only a note, since whoever has Gazebo has its libraries on these paths too.
		return problem.Place{}.Notef("%s %s", candidate, errForeign.cause).Advise("%s", errForeign.advice)
	case errors.Is(err, errOtherKind):
		return problem.Place{}.Warningf("%s holds no %s", candidate, kind).Advise("its Register function must add one")
	case errors.As(err, &known):
		return problem.Place{}.Warningf("%s %s", candidate, known.cause).Advise("%s", known.advice)
	}
	return problem.Place{}.Warningf("%s cannot be loaded: %v", candidate, err).Advise(rebuildAdvice)
}
