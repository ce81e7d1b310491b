//go:build soak

package main

// #include <malloc.h>
import "C"

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/render"
)

// The build of `make soak` prints what it holds whenever it gets SIGUSR1.
func init() {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			printVitals()
		}
	}()
}

func printVitals() {
	var contexts, objects int
	fyne.DoAndWait(func() {
		window := fyne.CurrentApp().Driver().AllWindows()[0].(interface{ RunWithContext(func()) })
		window.RunWithContext(func() { contexts, objects = render.Census() })
	})
	runtime.GC()
	runtime.GC() // The first only ages what pools hold.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	native := C.mallinfo2()
	descriptors, _ := os.ReadDir("/proc/self/fd") // None would fail the run.
	fmt.Fprintln(os.Stderr, "vitals", memory.HeapAlloc>>10, (native.uordblks+native.hblkhd)>>10, runtime.NumGoroutine(), len(descriptors), contexts, objects)
}
