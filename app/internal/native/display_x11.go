//go:build linux && !wayland

package native

/*
#cgo LDFLAGS: -lX11
#include <X11/Xlib.h>
#include <stdio.h>
#include <unistd.h>

static int end_at_once(Display *display) {
	fprintf(stderr, "error: the display %s has gone; the next start offers any unsaved edits\n", DisplayString(display));
	_exit(1);
}

static void end_with_display(void) { XSetIOErrorHandler(end_at_once); }
*/
import "C"

// endWithDisplay has the loss of the display end the program without the C libraries' exit
// handlers. Xlib's own way runs them, which takes Mesa apart while other threads draw with it.
func endWithDisplay() { C.end_with_display() }
