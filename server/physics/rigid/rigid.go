// Package rigid is the default physics engine. It moves jointed bodies in reduced
// coordinates and solves contacts as impulses: exactly for robots and sparse islands,
// and by soft sweeps for dense piles. docs/physics.md follows a step through it.
package rigid

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/collide"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/crew"
	"github.com/pergola-sim/pergola/server/spatial"
)

type vec3 = spatial.Vec3

// New returns an empty engine with no gravity. It is a [physics.Factory].
func New(options physics.Options) (physics.Engine, error) {
	if options.Workers < 0 {
		return nil, fmt.Errorf("the number of workers is %d, but cannot be negative", options.Workers)
	}
	workers, newCrew := min(options.Workers, maxWorkers), crew.New
	if workers == 0 {
		workers, newCrew = min(runtime.GOMAXPROCS(0), maxWorkers), crew.NewThrifty
	}
	e := &engine{
		noSleep:   options.NoSleep,
		steps:     1,
		bodies:    map[physics.ID]*body{},
		shapes:    map[physics.ID]*shape{},
		joints:    map[physics.ID]*joint{},
		followers: map[physics.ID][]*joint{},
		crew:      newCrew(workers),
		workers:   make([]worker, workers),
	}
	e.world.Motion, e.world.Pose = physics.Static, spatial.Identity()
	e.world.Refresh()
	e.collideTask, e.solveTask = e.collideSome, e.solveSome
	return e, nil
}

// engine implements [physics.Engine]. Its maps are only looked up, or sorted before
// use, so that their order has no say in a result.
type engine struct {
	noSleep bool
	gravity vec3

	world  body
	bodies map[physics.ID]*body
	shapes map[physics.ID]*shape
	joints map[physics.ID]*joint
	// followers lists the mimic joints that name each leader, present or not.
	followers map[physics.ID][]*joint
	// stamp gives out numbers that rise: to order things by age, and to mark visits.
	stamp uint64

	space     collide.Space
	library   collide.Library
	colliders []*shape  // by collide.ID
	movers    []*unit   // by collide.ID: the dynamic unit that moves the shape, or nil
	contacts  []contact // by collide.Pair.Index

	loose     []*body // those that need a new unit
	disturbed []*body // those whose shapes must be collided, though nothing near is awake
	awake     []*unit // dynamic
	carriers  []*unit // kinematic, and moving
	reached   []*body // scratch of Move

	// The step in progress, or the last one. They count from 2, so that 0 is never the one before.
	steps   uint64
	h       float64
	soft    softness
	near    []*collide.Pair // those for the narrow phase
	islands islands
	result  physics.Result
	profile profile

	crew                   *crew.Crew
	workers                []worker
	collideTask, solveTask crew.Task
}

// worker is the memory of one goroutine.
type worker struct {
	rowWriter
	scratch collide.Scratch
	clock   stopwatch
	spent   [islandStages]time.Duration
	_       [64]byte // keeps workers out of each other's cache lines
}

func (e *engine) nextStamp() uint64 {
	e.stamp++
	return e.stamp
}

func (e *engine) SetGravity(gravity vec3) error {
	if !check.IsModerate(gravity) {
		return errors.New("gravity is too large or is not a number")
	}
	if gravity == e.gravity {
		return nil
	}
	e.gravity = gravity
	for _, b := range slices.SortedFunc(maps.Values(e.bodies), olderBody) {
		e.wake(b.unit)
	}
	return nil
}

func (e *engine) Close() { e.crew.Close() }
