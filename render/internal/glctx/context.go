// Package glctx opens OpenGL contexts that draw to no screen.
package glctx

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/util/logger"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/server/problem"
)

// Context is an OpenGL 3.3 context, current on the thread that opened it.
type Context struct {
	// GLS is g3n's handle on the context.
	GLS     *gls.GLS
	release func()
}

// Open makes a context current on the calling thread, which must stay locked
// until Close. It tries EGL, which needs no display, and then a hidden window.
// The window is made through uiThread, which runs a function on the program's UI
// thread and waits for it; if uiThread is nil, only EGL is tried.
func Open(ctx context.Context, uiThread func(func())) (*Context, error) {
	release, err := openEGL()
	if err != nil && uiThread != nil {
		eglErr := err
		if release, err = openWindow(ctx, uiThread); err != nil {
			err = fmt.Errorf("%w, and %w", eglErr, err)
		}
	}
	if err != nil {
		return nil, unavailable(err)
	}
	state, err := loadFunctions()
	if err != nil {
		release()
		return nil, unavailable(err)
	}
	opened := &Context{GLS: state, release: release}
	if opened.IsSoftware() {
		keepFreedMemory()
	}
	return opened, nil
}

// Close destroys the context and everything in it.
func (c *Context) Close() {
	c.closed()
	c.release()
}

// Err returns the errors that OpenGL has recorded since the last call. It follows each picture.
func (c *Context) Err() error {
	c.drew()
	var all error
	// OpenGL keeps one flag for each kind of error, and a lost context may never run out.
	for range 8 {
		switch code := gl.GetError(); code {
		case gl.NO_ERROR:
			return all
		case gl.OUT_OF_MEMORY:
			all = errors.Join(all, errors.New("OpenGL ran out of memory"))
		default:
			all = errors.Join(all, fmt.Errorf("OpenGL reported error %#04x", code))
		}
	}
	return all
}

// Supports reports whether the driver has the named extension.
func (c *Context) Supports(extension string) bool {
	var count int32
	gl.GetIntegerv(gl.NUM_EXTENSIONS, &count)
	for i := range uint32(count) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, i)) == extension {
			return true
		}
	}
	return false
}

// IsSoftware reports whether the driver draws with the processor.
func (c *Context) IsSoftware() bool {
	name := strings.ToLower(c.GLS.GetString(gls.RENDERER))
	return slices.ContainsFunc([]string{"llvmpipe", "softpipe", "software", "basic render"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}

// Both libraries keep their function pointers in globals that all contexts share.
var (
	loading sync.Mutex
	loaded  bool
)

func loadFunctions() (*gls.GLS, error) {
	loading.Lock()
	defer loading.Unlock()
	if !loaded {
		if err := gl.Init(); err != nil {
			return nil, fmt.Errorf("the driver lacks %w", err)
		}
		// g3n logs to standard output, which carries the program's results.
		logger.Default.SetLevel(logger.ERROR)
		loaded = true
	}
	state, err := gls.New()
	if err != nil {
		return nil, err
	}
	state.SetCheckErrors(false) // With checks on, g3n exits at the first error.
	return state, nil
}

func unavailable(cause error) error {
	advice := "install a graphics driver that supports OpenGL 3.3"
	if runtime.GOOS == "linux" {
		advice = "install Mesa, which needs no graphics card: `apt install libegl1 libegl-mesa0 libgl1-mesa-dri`, " +
			"`dnf install mesa-libEGL mesa-dri-drivers` or `pacman -S mesa`"
	}
	return problem.Place{}.Errorf("OpenGL 3.3 is not available: %v", cause).Advise("%s", advice)
}
