package sensors

import (
	"errors"
	"runtime"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/rendering"
)

// maxJobs bounds the queue. Each camera has one frame on its way at most, so it is seldom reached.
const maxJobs = 64

var errNoEngine = errors.New("this program was built with no render engine")

// renderer is the thread that owns the render engine.
type renderer struct {
	jobs    chan job
	stopped chan struct{}
	failed  atomic.Pointer[error]
}

// job is the world at one step, and the pictures to take of it.
type job struct {
	changes *ecs.Delta
	shots   []*shot
}

func startRenderer(factory rendering.Factory, options rendering.Options) *renderer {
	r := &renderer{jobs: make(chan job, maxJobs), stopped: make(chan struct{})}
	go func() {
		defer close(r.stopped)
		// An OpenGL context belongs to its thread. The lock is never undone, so the thread ends too.
		runtime.LockOSThread()
		var unfinished []*shot
		if err := guard(func() error { return r.serve(factory, options, &unfinished) }); err != nil {
			r.failed.Store(&err)
		}
		abandon(unfinished)
		for next := range r.jobs {
			abandon(next.shots)
		}
	}()
	return r
}

// serve draws until the renderer is stopped. If the engine panics, unfinished holds the shots that it leaves.
func (r *renderer) serve(factory rendering.Factory, options rendering.Options, unfinished *[]*shot) error {
	if factory == nil {
		return errNoEngine
	}
	engine, err := factory(options)
	if err != nil {
		return err
	}
	defer engine.Close()
	for next := range r.jobs {
		*unfinished = next.shots
		engine.Apply(next.changes)
		for i, s := range next.shots {
			s.draw(engine)
			*unfinished = next.shots[i+1:]
		}
	}
	return nil
}

func abandon(shots []*shot) {
	for _, s := range shots {
		close(s.done)
	}
}

// submit queues shots. Each is finished sooner or later, even if the engine has failed.
func (r *renderer) submit(changes *ecs.Delta, shots []*shot) { r.jobs <- job{changes, shots} }

// failure returns why nothing can be drawn, or nil if that has not come about.
func (r *renderer) failure() error {
	if err := r.failed.Load(); err != nil {
		return *err
	}
	return nil
}

// stop finishes what is queued and frees the engine.
func (r *renderer) stop() {
	close(r.jobs)
	<-r.stopped
}
