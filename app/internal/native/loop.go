package native

import (
	"sync/atomic"
	_ "unsafe" // for go:linkname

	"fyne.io/fyne/v2"
)

// loopRuns is the flag by which Fyne refuses to start its event loop twice.
//
//go:linkname loopRuns fyne.io/fyne/v2/internal/driver/glfw.running
var loopRuns atomic.Bool

// IsRunning reports whether Fyne's loop has begun, and has not been told to quit.
func IsRunning() bool { return loopRuns.Load() }

// Run runs the application inside guard, and carries on after each panic that guard recovers from.
//
// Fyne calls widgets' layouts and generators straight from its loop, where nothing can be put round
// them. Their panic unwinds the loop, but leaves the windows whole, so it is entered again.
func Run(application fyne.App, guard func(func())) {
	dropStopHook(application)
	run := application.Run
	for ended := false; !ended; {
		guard(func() {
			run()
			ended = true
		})
		run = func() {
			loopRuns.Store(false)
			application.Driver().Run()
		}
	}
}

// dropStopHook keeps a closed window from hanging. Fyne hands this hook, and any of SetOnStopped, to
// its loop as that ends, and waits for ever if the loop has just taken its last work. The hook only
// saves the file dialog's preferences, which are also saved as they change.
func dropStopHook(application fyne.App) {
	if lifecycle, ok := application.Lifecycle().(interface{ SetOnStoppedHookExecuted(hook func()) }); ok {
		lifecycle.SetOnStoppedHookExecuted(nil)
	}
}
