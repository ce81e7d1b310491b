package glctx

// #cgo LDFLAGS: -ldl
// #include "egl_linux.h"
import "C"

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"unsafe"
)

var loadEGL = sync.OnceValue(func() error {
	if reason := C.pergola_egl_load(); reason != nil {
		return errors.New(C.GoString(reason))
	}
	return nil
})

// opening keeps two threads from starting the same driver at once.
var opening sync.Mutex

func openEGL() (release func(), err error) {
	if err := loadEGL(); err != nil {
		return nil, err
	}
	opening.Lock()
	defer opening.Unlock()
	var code C.int32_t
	for _, device := range devicesByPreference() {
		var display, context unsafe.Pointer
		code = C.pergola_egl_open(device, &display, &context) //nolint:gocritic // It misreads the code that cgo makes of this.
		if code == 0 {
			return func() { C.pergola_egl_close(display, context) }, nil
		}
	}
	return nil, fmt.Errorf("no EGL driver gave a context (error %#04x)", int(code))
}

// devicesByPreference lists the graphics cards, then nil for Mesa's own choice,
// then the software renderers.
func devicesByPreference() []unsafe.Pointer {
	found := make([]unsafe.Pointer, 16)
	count := C.pergola_egl_devices(unsafe.SliceData(found), C.int(len(found)))
	var cards, software []unsafe.Pointer
	for _, device := range found[:count] {
		if C.pergola_egl_is_software(device) != 0 {
			software = append(software, device)
		} else {
			cards = append(cards, device)
		}
	}
	if forced, _ := strconv.ParseBool(os.Getenv("LIBGL_ALWAYS_SOFTWARE")); forced {
		cards = nil
	}
	return slices.Concat(cards, []unsafe.Pointer{nil}, software)
}
