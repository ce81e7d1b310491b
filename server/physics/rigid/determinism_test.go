package rigid_test

import (
	"bufio"
	"bytes"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/alloctest"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// newFair returns a world that has a part for each path through the engine, and
// enough of them that workers share the step.
func newFair(t tester, options physics.Options) *world {
	w := onGround(t, options)
	w.addFleet(8)
	w.addChain(-3, 5)
	w.drive(w.addFourBar(-5), physics.Velocity, 4)
	w.addHeap(-10, 48, 4)
	w.addWall(0.25, 9.7, 3, 3, 3)
	w.steer(w.addRover(0, 10, cylinder(wheelRadius, 0.05)), 3, 3)
	for i, g := range solids(0.3) {
		w.add(g, 1, turned(at(-20, 0, float64(1+2*i)/4), 1, float64(i), 0), bouncy(0.5))
	}
	w.join(sdf.Ball, nil, w.add(box(0.1, 0.2, 0.3), 1, at(1, -8, 4)), v(0.5, -8.1, 4), alongZ)
	// Islands that are solved at once share a kinematic turntable, and a table that is welded to the world.
	turntable := w.add(cylinder(1, 0.1), 1, at(-30, 10, 0.5), kinematic, moving(vec3{}, alongZ))
	table := w.add(box(2, 2, 0.1), 1, at(-30, 20, 0.5))
	w.join(sdf.Fixed, nil, table, vec3{}, alongZ)
	for _, b := range []*physics.Body{turntable, table} {
		p := b.Pose.Position
		w.join(sdf.Revolute, b, w.add(cube(0.1), 1, at(p.X+0.3, p.Y, 2)), v(p.X, p.Y, 2), alongY)
		w.add(cube(0.2), 1, at(p.X+0.5, p.Y, 0.65))
	}
	return w
}

// fairHash is the same on every processor. After a deliberate change to the engine's
// arithmetic, put here the hash that all numbers of workers then agree on.
const fairHash = 0x78b69413545f4391

func TestSameBitsForAnyNumberOfWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 8, 0} {
		w := newFair(t, physics.Options{Workers: workers})
		w.run(0.7)
		if got := w.hash(w.bodies); got != fairHash {
			t.Errorf("with %d workers the hash is %#x, want %#x", workers, got, uint64(fairHash))
		}
	}
}

func TestNoFusedOperationsOnARM(t *testing.T) {
	const module = "github.com/pergola-sim/pergola/server/"
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", module+"spatial", module+"physics/rigid/...")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	if products := bytes.Count(listing, []byte("\tFMULD\t")); products < 1000 {
		t.Fatalf("the listing has only %d products, so it is not the engine's", products)
	}
	fused := regexp.MustCompile(`\((\S+:\d+)\)\tFN?M(ADD|SUB)[DS]\t`)
	for lines := bufio.NewScanner(bytes.NewReader(listing)); lines.Scan(); {
		if match := fused.FindSubmatch(lines.Bytes()); match != nil {
			t.Errorf("%s: a product is fused with a sum; wrap it in float64()", match[1])
		}
	}
}

func TestWarmStepDoesNotAllocate(t *testing.T) {
	check := func(w *world, name string) {
		if count := alloctest.Count(func() { w.run(0.05) }); count > 0 {
			t.Errorf("%s allocates %d times in 50 steps", name, count)
		}
	}
	for _, scene := range scenes {
		w := onGround(t, awake)
		scene.build(w)
		w.run(1)
		check(w, scene.name)
	}
	w := newFair(t, physics.Options{Workers: 1})
	w.run(1)
	check(w, "the fair")
}

// Each worker has its own buffers, which grow when it first takes a large island, and Go's
// scheduler decides when that is. So a shared step is warm after no fixed number of steps.
// What a step itself allocates is in every stretch.
func TestSharedStepsStopAllocating(t *testing.T) {
	w := newFair(t, physics.Options{Workers: 2})
	w.run(1)
	var counts []int64
	for range 40 {
		count := alloctest.Count(func() { w.run(0.05) })
		if count == 0 {
			return
		}
		counts = append(counts, count)
	}
	t.Errorf("every stretch of 50 steps allocates: %v times", counts)
}

func TestBlowUpIsNamedAndLeavesOthersAlone(t *testing.T) {
	for name, spoil := range map[string]func(w *world, victim *physics.Body){
		"a lone body": func(w *world, victim *physics.Body) {
			w.must(w.ApplyWrench(victim.ID, spatial.Wrench{Force: v(0, 1e300, 0), Torque: v(math.MaxFloat64, 0, 0)}))
		},
		"a tree": func(w *world, victim *physics.Body) {
			hinge := w.join(sdf.Revolute, nil, victim, v(-30, 0, 6), alongY)
			w.must(w.CommandJoint(hinge.ID, 0, physics.Force, 1e300))
		},
		"a spinning pair": func(w *world, victim *physics.Body) {
			rotor := w.add(cube(0.1), 1, at(-31, 0, 5), moving(alongY, v(0, 0, 9)))
			w.must(w.CommandJoint(w.join(sdf.Revolute, victim, rotor, v(-31, 0, 5), alongZ).ID, 0, physics.Force, 1e300))
		},
		"a servo": func(w *world, victim *physics.Body) {
			hinge := w.join(sdf.Revolute, nil, victim, v(-30, 0, 600), alongY)
			w.must(w.CommandJoint(hinge.ID, 0, physics.Velocity, 1e9))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, calm := newFair(t, sleepy), newFair(t, sleepy)
			victim := w.add(box(0.1, 0.2, 0.3), 1, at(-30, 0, 5))
			w.run(0.05)
			before := w.position(victim)
			spoil(w, victim)
			w.control()
			var want []id
			for _, b := range w.bodies[len(calm.bodies):] {
				want = append(want, b.ID)
			}
			if diverged := w.Step(step).Diverged; !slices.Equal(diverged, want) {
				t.Errorf("bodies %v diverged, want %v", diverged, want)
			}
			w.nearVec("its position", w.position(victim), before, 1e-12)
			w.nearVec("its velocity", w.velocity(victim), vec3{}, 1e-12)
			w.run(0.049)
			calm.run(0.1)
			if w.hash(calm.bodies) != calm.hash(calm.bodies) {
				t.Error("the rest of the world was changed")
			}
		})
	}
}

func TestBlowUpDoesNotSpreadThroughContacts(t *testing.T) {
	w := onGround(t, awake)
	top := w.addTower(0, 0, 3)
	w.run(0.1)
	middle := w.bodies[2]
	w.must(w.ApplyWrench(middle.ID, spatial.Wrench{Force: v(1e200, 0, 0)}))
	if diverged := w.Step(step).Diverged; !slices.Equal(diverged, []id{middle.ID}) {
		t.Errorf("bodies %v diverged, want %d", diverged, middle.ID)
	}
	w.run(0.1)
	w.nearVec("top", w.position(top), v(0, 0, 0.5), 1e-5)
}
