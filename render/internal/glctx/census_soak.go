//go:build soak

package glctx

import (
	"sync"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// censusInterval keeps the counting, which is slow, from slowing every picture.
const censusInterval = 250 * time.Millisecond

type census struct {
	objects int
	taken   time.Time
}

var (
	counting sync.Mutex
	censuses = map[*Context]census{}
)

func (c *Context) drew() {
	counting.Lock()
	defer counting.Unlock()
	if time.Since(censuses[c].taken) > censusInterval {
		censuses[c] = census{CountCurrent(), time.Now()}
	}
}

func (c *Context) closed() {
	counting.Lock()
	defer counting.Unlock()
	delete(censuses, c)
}

// Census returns how many contexts are open, and how many objects they held at their latest pictures.
func Census() (contexts, objects int) {
	counting.Lock()
	defer counting.Unlock()
	for _, census := range censuses {
		objects += census.objects
	}
	return len(censuses), objects
}

// CountCurrent asks the driver how many objects the thread's context holds. It
// relies on Mesa's habit of giving a new object a higher name than any before.
func CountCurrent() (objects int) {
	count := func(highest uint32, is func(uint32) bool) {
		for name := range highest {
			if is(name) {
				objects++
			}
		}
	}
	for _, kind := range []struct {
		generate, remove func(int32, *uint32)
		is               func(uint32) bool
	}{
		{gl.GenTextures, gl.DeleteTextures, gl.IsTexture},
		{gl.GenBuffers, gl.DeleteBuffers, gl.IsBuffer},
		{gl.GenVertexArrays, gl.DeleteVertexArrays, gl.IsVertexArray},
		{gl.GenFramebuffers, gl.DeleteFramebuffers, gl.IsFramebuffer},
		{gl.GenRenderbuffers, gl.DeleteRenderbuffers, gl.IsRenderbuffer},
	} {
		var highest uint32
		kind.generate(1, &highest)
		kind.remove(1, &highest)
		count(highest, kind.is)
	}
	highest := gl.CreateProgram() // Shaders take their names from the same stock.
	gl.DeleteProgram(highest)
	count(highest, func(name uint32) bool { return gl.IsProgram(name) || gl.IsShader(name) })
	return objects
}
