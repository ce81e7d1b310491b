//go:build cgo && (linux || darwin)

package native

/*
#cgo linux LDFLAGS: -ldl
#include <stdlib.h>
#include "shim.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

// Unavailable says why this build cannot load the library, or is empty.
const Unavailable = ""

type (
	libraryHandle    = *C.pergola_library
	simulationHandle = *C.pergola_simulation
)

func open(path string) (libraryHandle, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var found C.int
	var message [C.MESSAGE_SIZE]C.char
	switch handle := C.pergola_open(name, version, &found, &message[0]); {
	case handle != nil:
		return handle, nil
	case found != 0:
		return nil, fmt.Errorf("%s is %w: %s", path, ErrVersion, versionName(int(found)))
	}
	return nil, errors.New(C.GoString(&message[0]))
}

func (s *Simulation) compile(library libraryHandle, mjcf []byte) bool {
	// Go ends the process if malloc fails, as it does for its own memory.
	s.handle = (*C.pergola_simulation)(C.malloc(C.sizeof_pergola_simulation))
	*s.handle = C.pergola_simulation{library: library}
	text := C.CString(string(mjcf))
	defer C.free(unsafe.Pointer(text))
	succeeded := C.pergola_compile(s.handle, text) != 0
	s.model, s.data = s.handle.model, s.handle.data
	return succeeded
}

// share gives the shim what it needs of a compiled model.
func (s *Simulation) share(shapes int) {
	s.handle.bias = *field[unsafe.Pointer](s.data, dataBias)
	s.handle.filters = (*C.pergola_filter)(C.malloc(C.size_t(shapes+1) * C.sizeof_pergola_filter))
	s.Filters = unsafe.Slice((*Filter)(unsafe.Pointer(s.handle.filters)), shapes)
	clear(s.Filters)
}

func (s *Simulation) run(stage Stage) bool { return C.pergola_run(s.handle, C.int(stage)) != 0 }

func (s *Simulation) message() string {
	if s.handle.message[0] == 0 {
		return ""
	}
	return C.GoString(&s.handle.message[0])
}

func (s *Simulation) free() { C.pergola_free(s.handle) }
