package glctx

import (
	"context"
	"fmt"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// openWindow makes the context of a hidden window current. It never outwaits
// ctx, since the UI thread may itself be waiting for this one to end.
func openWindow(ctx context.Context, uiThread func(func())) (release func(), err error) {
	type outcome struct {
		window *glfw.Window
		err    error
	}
	made := make(chan outcome)
	go uiThread(func() {
		window, err := createHiddenWindow()
		select {
		case made <- outcome{window, err}:
		case <-ctx.Done():
			destroy(window)
		}
	})
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("no hidden window was made: %w", ctx.Err())
	case result := <-made:
		if result.err != nil {
			return nil, fmt.Errorf("a hidden window failed: %w", result.err)
		}
		result.window.MakeContextCurrent()
		return func() {
			_ = catch(glfw.DetachCurrentContext)
			go uiThread(func() { destroy(result.window) })
		}, nil
	}
}

func createHiddenWindow() (window *glfw.Window, err error) {
	panicked := catch(func() {
		if err = glfw.Init(); err != nil {
			return
		}
		// Hints are global, and the toolkit's own windows must not inherit these.
		glfw.DefaultWindowHints()
		defer glfw.DefaultWindowHints()
		glfw.WindowHint(glfw.Visible, glfw.False)
		glfw.WindowHint(glfw.ContextVersionMajor, 3)
		glfw.WindowHint(glfw.ContextVersionMinor, 3)
		glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
		glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
		window, err = glfw.CreateWindow(1, 1, "", nil, nil)
	})
	if panicked != nil {
		return nil, panicked
	}
	return window, err
}

func destroy(window *glfw.Window) {
	if window != nil {
		// This fails only if the toolkit has shut GLFW down, which destroyed the window.
		_ = catch(window.Destroy)
	}
}

// catch returns as an error what GLFW reports by panicking.
func catch(call func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	call()
	return nil
}
