// Package windowtest tests the built program as a user would: on an X server of
// its own, with real mouse and key events, by the pixels on the screen.
//
// The tests need Xvfb and xdotool, and are skipped without them.
package windowtest
