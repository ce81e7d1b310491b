package host

import (
	"context"

	"fyne.io/fyne/v2"
)

// Do runs work on the UI thread unless ctx ends first. Once Fyne has quit, its
// own Do would run work on the caller's goroutine.
func Do(ctx context.Context, work func()) {
	if ctx.Err() != nil {
		return
	}
	fyne.Do(func() {
		if ctx.Err() == nil {
			work()
		}
	})
}

// Pump runs work on the UI thread after each signal, until ctx ends. However fast
// the signals come, at most one call waits there.
func Pump(ctx context.Context, signals <-chan struct{}, work func()) {
	for await(ctx, signals) {
		doAndWait(ctx, work)
	}
}

// doAndWait is [Do], but returns only once work has ended, or ctx has.
func doAndWait(ctx context.Context, work func()) {
	done := make(chan struct{})
	Do(ctx, func() {
		defer close(done) // The window outlives a plugin's panic, and so must the caller.
		work()
	})
	await(ctx, done)
}

// await reports whether a signal came before ctx ended.
func await[T any](ctx context.Context, signal <-chan T) bool {
	select {
	case <-signal:
		return true
	case <-ctx.Done():
		return false
	}
}
