package library

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"sync"
	"time"

	"github.com/pergola-sim/pergola/server/internal/panics"
	"github.com/pergola-sim/pergola/server/library/internal/linker"
	"github.com/pergola-sim/pergola/server/problem"
)

// initDeadline bounds a library's init functions and its Register, which should take no time.
const initDeadline = 20 * time.Second

// process remembers what has been opened. Go never unloads a library, and opening
// one again after its init has panicked would hang.
var process = struct {
	sync.Mutex
	byFile map[fileVersion]outcome
	// byMain is keyed by the import path of the library's main package.
	byMain map[string]outcome
	// packages holds the fingerprints of the packages that the libraries have brought.
	packages map[string]string
}{byFile: map[fileVersion]outcome{}, byMain: map[string]outcome{}, packages: map[string]string{}}

type fileVersion struct {
	path           string
	size, modified int64
}

type outcome struct {
	register any
	err      error
	sum      [sha256.Size]byte
	// rebuilt means that register is that of an earlier build of the file.
	rebuilt bool
}

// open returns the Register function of the library in a file.
func open[Registry any](path string, report problem.Reporter) (func(*Registry), error) {
	result := openOnce(path)
	if result.err != nil {
		return nil, result.err
	}
	if result.rebuilt {
		report(problem.Place{File: path}.Warningf("this library has changed since it was loaded, and its earlier code still runs").
			Advise("start Pergola again to run the new code"))
	}
	register, ok := result.register.(*func(*Registry))
	if !ok {
		return nil, errOtherKind
	}
	return *register, nil
}

func openOnce(path string) outcome {
	info, err := os.Stat(path)
	if err != nil {
		return outcome{err: err}
	}
	version := fileVersion{path, info.Size(), info.ModTime().UnixNano()}
	process.Lock()
	defer process.Unlock()
	result, known := process.byFile[version]
	if !known {
		result = load(path)
		process.byFile[version] = result
	}
	return result
}

func load(path string) outcome {
	file, err := read(path)
	if err != nil {
		return outcome{err: err}
	}
	sum := sha256.Sum256(file.content)
	if earlier, known := process.byMain[file.build.Path]; known {
		if earlier.rebuilt = earlier.sum != sum; earlier.rebuilt && earlier.err != nil {
			earlier.err = errRestart
		}
		return earlier
	}
	// One refusal by Go's own loader would make it refuse every later library too.
	if err := file.check(process.packages); err != nil {
		return outcome{err: err}
	}
	result := outcome{sum: sum}
	result.register, result.err = link(file.content)
	process.byMain[file.build.Path] = result
	maps.Copy(process.packages, file.packages)
	return result
}

// link opens a private copy, since a program crashes if a library that it has loaded is overwritten.
func link(content []byte) (any, error) {
	private, err := os.CreateTemp("", "pergola-plugin-*.so")
	if err != nil {
		return nil, fmt.Errorf("no copy of it can be made: %w", err)
	}
	defer os.Remove(private.Name())
	_, err = private.Write(content)
	if err = errors.Join(err, private.Close()); err != nil {
		return nil, fmt.Errorf("no copy of it can be made: %w", err)
	}
	var result outcome
	if err := guard("init", func() { result.register, result.err = linker.Open(private.Name()) }); err != nil {
		return nil, err
	}
	return result.register, result.err
}

// guard runs a phase of a library's start, which may panic or never return.
func guard(phase string, call func()) error {
	done := make(chan error, 1)
	go func() { done <- panics.Attempt(call) }()
	select {
	case err := <-done:
		if err != nil {
			return &causeError{cause: fmt.Sprintf("failed in %s: %v", phase, err), advice: "mend the plugin, and build it again"}
		}
		return nil
	case <-time.After(initDeadline):
		return &causeError{cause: fmt.Sprintf("has not returned from %s after %v", phase, initDeadline), advice: "do slow work in Configure or later"}
	}
}
