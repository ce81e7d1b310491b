// Package mujoco is a physics engine that runs on the MuJoCo library, which it loads
// when a world first asks for it. Building it needs neither the library nor its headers.
//
// The pergola program offers it as --physics-engine mujoco. A Go program sets
// server.Config.Register to [Register]. See docs/mujoco.md.
package mujoco

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

const placeVariable = "PERGOLA_MUJOCO"

// Register offers the engine under the name "mujoco". It loads nothing.
func Register(registry *system.Registry) { registry.AddPhysicsEngine(New, "mujoco") }

// New is a [physics.Factory]. The process's variable PERGOLA_MUJOCO may name the library's
// file or folder. If that cannot be loaded, the error says what to install.
func New(options physics.Options) (physics.Engine, error) {
	library, err := findLibrary(os.Getenv)
	if err != nil {
		return nil, err
	}
	return newEngine(library, options.Report), nil
}

func findLibrary(getenv func(string) string) (*native.Library, error) {
	if native.Unavailable != "" {
		return nil, problem.Place{}.Errorf(native.Unavailable).Advise("build it there with `make build`, or use the default engine")
	}
	library, err := openFirst(getenv)
	if err != nil {
		return nil, problem.Place{}.Errorf("MuJoCo %s is not loaded: %v", native.Version(), err).Advise(
			"install it with `micromamba create -p DIR -c conda-forge libmujoco=%[1]s`, or unpack release %[1]s "+
				"from github.com/google-deepmind/mujoco in DIR, and set %s=DIR", native.Version(), placeVariable)
	}
	return library, nil
}

// openFirst looks nowhere else if the user has named a place.
func openFirst(getenv func(string) string) (*native.Library, error) {
	if place := getenv(placeVariable); place != "" {
		files := filesIn(place)
		if len(files) == 0 {
			return nil, fmt.Errorf("%s is %q, where there is no %s", placeVariable, place, fileNames()[0])
		}
		return native.Open(files[0])
	}
	var files []string
	if prefix := getenv("CONDA_PREFIX"); prefix != "" {
		files = filesIn(prefix)
	}
	if home := getenv("HOME"); home != "" {
		files = append(files, filesIn(filepath.Join(home, ".mujoco", "mujoco-"+native.Version()))...)
	}
	var first error
	for i, file := range append(files, fileNames()...) {
		library, err := native.Open(file)
		if err == nil {
			return library, nil
		}
		if first == nil && (i < len(files) || errors.Is(err, native.ErrVersion)) {
			first = err
		}
	}
	if first == nil {
		first = errors.New("it is not in CONDA_PREFIX, ~/.mujoco or the system's library path")
	}
	return nil, first
}

// fileNames ends with the name that any version has, so that a wrong one is found and named.
func fileNames() []string {
	if runtime.GOOS == "darwin" {
		return []string{"libmujoco." + native.Version() + ".dylib", "libmujoco.dylib"}
	}
	return []string{"libmujoco.so." + native.Version(), "libmujoco.so"}
}

// filesIn returns the place itself if it is a file, or else the libraries in it and in its lib folder.
func filesIn(place string) (files []string) {
	place, _ = filepath.Abs(place) // A bare name would be sought on the library path.
	candidates := []string{place}
	for _, name := range fileNames() {
		candidates = append(candidates, filepath.Join(place, "lib", name), filepath.Join(place, name))
	}
	for _, file := range candidates {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			files = append(files, file)
		}
	}
	return files
}
