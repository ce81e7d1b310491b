package mujoco

import (
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/mujoco/internal/native"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const usualStep = 0.001

// engine keeps the whole state in its bodies and joints. MuJoCo's model is made from
// them, and an edit that the model cannot take in place drops it until it is next needed.
type engine struct {
	physics.Unsupported
	library *native.Library
	report  func(physics.ID, problem.Problem)
	said    map[remark]bool

	world   body
	bodies  map[physics.ID]*body
	shapes  map[physics.ID]*shape
	joints  map[physics.ID]*joint
	hulls   map[sdf.Geometry]*hull
	stamp   uint64 // orders bodies and joints by age
	gravity vec3
	h       float64

	model *model // nil after an edit
	// spare multiplies the memory that MuJoCo gets, and wary keeps it from Newton's method.
	spare float64
	wary  bool

	pushed []*body // those with a wrench for the next step
	tracks []*shape
	result physics.Result
	record func(stage string, took time.Duration)
	lap    time.Time
}

type remark struct {
	about   physics.ID
	message string
}

func newEngine(library *native.Library, report func(physics.ID, problem.Problem)) *engine {
	return &engine{
		library: library, report: report, said: map[remark]bool{}, h: usualStep, spare: 1,
		world:  body{Body: physics.Body{Motion: physics.Static, Pose: spatial.Identity()}},
		bodies: map[physics.ID]*body{}, shapes: map[physics.ID]*shape{}, joints: map[physics.ID]*joint{},
		hulls: map[sdf.Geometry]*hull{},
	}
}

func (e *engine) SetGravity(gravity vec3) error {
	if !check.IsModerate(gravity) {
		return errors.New("the gravity is too large or is not a number")
	}
	e.gravity = gravity
	return nil
}

// Profile implements [physics.Profiler].
func (e *engine) Profile(record func(stage string, took time.Duration)) { e.record = record }

func (e *engine) Close() { e.discard() }

// invalidate must come before an edit that needs a new model.
func (e *engine) invalidate() {
	e.catchUp()
	e.discard()
}

func (e *engine) discard() {
	if e.model != nil && e.model.Simulation != nil {
		e.model.Close()
	}
	e.model = nil
}

// forgetRemoved drops the hulls and the remarks of what is no longer there.
func (e *engine) forgetRemoved() {
	used := map[*hull]bool{}
	for _, s := range e.shapes {
		used[s.hull] = true
	}
	maps.DeleteFunc(e.hulls, func(_ sdf.Geometry, h *hull) bool { return !used[h] })
	maps.DeleteFunc(e.said, func(r remark, _ bool) bool {
		return r.about != physics.World && e.bodies[r.about] == nil && e.shapes[r.about] == nil && e.joints[r.about] == nil
	})
}

func (e *engine) nextStamp() uint64 {
	e.stamp++
	return e.stamp
}

// say reports a problem once.
func (e *engine) say(about physics.ID, p problem.Problem) {
	if key := (remark{about, p.Message}); e.report != nil && !e.said[key] {
		e.said[key] = true
		e.report(about, p)
	}
}

// warn tells of something that MuJoCo cannot represent.
func (e *engine) warn(about physics.ID, message string) {
	if !e.said[remark{about, message}] {
		e.say(about, problem.Place{}.Warningf("%s", message).Advise("the default engine has it"))
	}
}

func errUnknown(kind string, id physics.ID) error { return fmt.Errorf("there is no %s %d", kind, id) }

func errTaken(id physics.ID) error { return fmt.Errorf("the id %d is taken", id) }
