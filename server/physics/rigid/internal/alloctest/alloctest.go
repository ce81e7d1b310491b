// Package alloctest counts the allocations of the engine's code.
package alloctest

import (
	"reflect"
	"runtime"
	"strings"
)

type marker struct{}

// Count runs work twice, and returns how often the second run allocates, on any goroutine.
// [testing.AllocsPerRun] would add what Go's runtime now and then allocates for itself.
func Count(work func()) int64 {
	work()
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	before := total()
	runtime.MemProfileRate = 1
	work()
	runtime.MemProfileRate = 0
	return total() - before
}

func total() (count int64) {
	runtime.GC() // The profile is as of the last collection.
	size, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*size+100)
	size, _ = runtime.MemProfile(records, true)
	for i := range records[:size] {
		if isOurs(records[i].Stack()) {
			count += records[i].AllocObjects
		}
	}
	return count
}

// isOurs reports whether the innermost caller within the module is outside this package.
func isOurs(stack []uintptr) bool {
	own := reflect.TypeFor[marker]().PkgPath()
	module, _, _ := strings.Cut(own, "/server/")
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, module) {
			return !strings.HasPrefix(frame.Function, own+".")
		}
	}
	return false
}
