//go:build soak

package render

import "github.com/pergola-sim/pergola/render/internal/glctx"

// Census returns how many OpenGL contexts are open, and how many objects they hold
// together with the one that is current on the calling thread. It exists for `make soak`.
func Census() (contexts, objects int) {
	contexts, objects = glctx.Census()
	return contexts, objects + glctx.CountCurrent()
}
