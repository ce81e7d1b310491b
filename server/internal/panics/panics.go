// Package panics keeps a plugin's panic from ending the program.
package panics

import (
	"fmt"
	"runtime"
	"strings"
)

// Attempt calls a plugin's code and turns a panic into an error that names its line.
func Attempt(call func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = Error(value)
		}
	}()
	call()
	return nil
}

// Error describes the value of a panic. It must be called while recovering.
func Error(value any) error { return fmt.Errorf("panic%s: %v", site(), value) }

func site() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	pastPanic := false
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if pastPanic && !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" at %s:%d", frame.File, frame.Line)
		}
		pastPanic = pastPanic || frame.Function == "runtime.gopanic"
	}
	return ""
}
