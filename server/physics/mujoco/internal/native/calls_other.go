//go:build !cgo || !(linux || darwin)

package native

import "errors"

// Unavailable says why this build cannot load the library, or is empty.
const Unavailable = "this build of Pergola cannot load MuJoCo, which takes cgo, on Linux or macOS"

type (
	libraryHandle    = *struct{}
	simulationHandle = *struct{}
)

func open(string) (libraryHandle, error) { return nil, errors.New(Unavailable) }

// With no library, nothing calls these.

func (*Simulation) compile(libraryHandle, []byte) bool { return false }
func (*Simulation) share(int)                          {}
func (*Simulation) run(Stage) bool                     { return false }
func (*Simulation) message() string                    { return Unavailable }
func (*Simulation) free()                              {}
