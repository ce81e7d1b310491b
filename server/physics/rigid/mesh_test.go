package rigid_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/meshtest"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// addMesh adds a moving mesh with the inertia of a box of some size.
func (w *world) addMesh(g sdf.Geometry, like vec3, pose spatial.Pose, edits ...func(*physics.Body)) *physics.Body {
	w.t.Helper()
	reshape := func(b *physics.Body) { b.Shapes[0].Geometry = g }
	return w.add(box(like.X, like.Y, like.Z), 1, pose, append(edits, reshape)...)
}

var (
	meshCube  = meshtest.Geometry(meshtest.Box(0.2, 0.2, 0.2, 1))
	shellCube = meshtest.Geometry(meshtest.Box(0.2, 0.2, 0.2, 2).InsideOut())
	ring      = meshtest.Geometry(meshtest.Torus(0.1, 0.03, 8))
	cubeSize  = v(0.2, 0.2, 0.2)
	ringSize  = v(0.26, 0.26, 0.06)
)

// floors are all level at z = 0, over at least 5 m each way.
func floors() map[string]func(*world) {
	place := func(g sdf.Geometry, z float64) func(*world) {
		return func(w *world) { w.add(g, 0, at(0, 0, z)) }
	}
	return map[string]func(*world){
		"a sheet":   place(meshtest.Geometry(meshtest.Floor(10, 70)), 0),
		"a shell":   place(meshtest.Geometry(meshtest.Box(10, 10, 1, 3).InsideOut()), -0.5),
		"a hull":    place(meshtest.Geometry(meshtest.Box(10, 10, 1, 3)), -0.5),
		"a terrain": place(meshtest.Heightmap(10, 64, func(_, _ float64) float64 { return 0.5 }), -0.5),
		"a box":     place(box(10, 10, 1), -0.5),
	}
}

func TestPathOverTrianglesIsThatOverAPlane(t *testing.T) {
	rolling, sliding := moving(v(2, 0, 0), v(0, 20, 0)), moving(v(2, 0.5, 0), vec3{})
	riders := map[string]func(*world) *physics.Body{
		"ball":       func(w *world) *physics.Body { return w.add(sphere(0.1), 1, at(0, 0, 0.1), rolling) },
		"wheel":      func(w *world) *physics.Body { return w.add(cylinder(0.1, 0.05), 1, lying(at(0, 0, 0.1)), rolling) },
		"crate":      func(w *world) *physics.Body { return w.add(cube(0.2), 1, at(0, 0, 0.1), sliding, mu(0.01)) },
		"mesh crate": func(w *world) *physics.Body { return w.addMesh(meshCube, cubeSize, at(0, 0, 0.1), sliding, mu(0.01)) },
		"ring":       func(w *world) *physics.Body { return w.addMesh(ring, ringSize, at(0, 0, 0.03), sliding, mu(0.01)) },
	}
	for rider, add := range riders {
		cross := func(floor string, w *world) vec3 {
			b, bump := add(w), 0.0
			w.watch(1, func() { bump = max(bump, math.Abs(w.velocity(b).Z)) })
			w.near("vertical speed of a "+rider+" on "+floor, bump, 0, 1e-3)
			return w.position(b)
		}
		want := cross("a plane", onGround(t, awake))
		for floor, lay := range floors() {
			w := inAir(t, awake)
			lay(w)
			w.nearVec("end of a "+rider+" on "+floor, cross(floor, w), want, 2e-4)
		}
	}
}

func TestBulletStopsAtAThinMesh(t *testing.T) {
	for _, g := range []sdf.Geometry{sphere(0.005), cube(0.01), meshtest.Geometry(meshtest.Torus(0.005, 0.002, 6))} {
		for _, from := range []float64{-1.03, 1.07} {
			w := inSpace(t, awake)
			w.add(meshtest.Geometry(meshtest.Floor(40, 9)), 0, at(0, 0, 0))
			b := w.addMesh(g, v(0.01, 0.01, 0.01), at(0.1, 0.2, from), moving(v(5, 0, math.Copysign(100, -from)), vec3{}))
			w.run(0.05)
			if z := w.position(b).Z; z*from <= 0 {
				t.Errorf("a %s from z = %g went through to %g", g.Shape, from, z)
			}
		}
	}
}

func TestMeshesStackAndSleep(t *testing.T) {
	for floor, lay := range floors() {
		w := inAir(t, sleepy)
		lay(w)
		w.addMesh(shellCube, cubeSize, at(0, 0, 0.11))
		w.addMesh(shellCube, cubeSize, at(0, 0, 0.32))
		w.addMesh(meshCube, cubeSize, turned(at(0.02, 0, 0.53), 0, 0, 0.4))
		w.addMesh(shellCube, cubeSize, turned(at(0.02, 0.01, 0.74), 0, 0, 0.9))
		w.addMesh(ring, ringSize, at(0.02, 0.01, 0.88))
		top := w.addMesh(ring, ringSize, at(0.02, 0.01, 0.95))
		w.run(2)
		w.nearVec("top of the stack on "+floor, w.position(top), v(0.02, 0.01, 0.89), 1e-3)
		if !w.isAsleep() {
			t.Errorf("the stack on %s is awake", floor)
		}
	}
}

func TestMovingMeshStaysConcave(t *testing.T) {
	w := onGround(t, sleepy)
	w.add(cylinder(0.02, 0.5), 0, at(0, 0, 0.25))
	hoop := w.addMesh(ring, ringSize, at(0.01, 0, 0.7))
	wrapped := ring
	wrapped.Optimization = sdf.ConvexHull
	w.add(cylinder(0.02, 0.5), 0, at(1, 0, 0.25))
	lid := w.addMesh(wrapped, ringSize, at(1.01, 0, 0.7))
	w.run(1)
	w.near("height of a ring over a peg", w.position(hoop).Z, 0.03, 1e-4)
	w.near("height of its hull", w.position(lid).Z, 0.53, 1e-4)
}

func TestChainOfRingsHangs(t *testing.T) {
	w := inAir(t, awake)
	link := func(i int) spatial.Pose {
		return turned(at(0, 0, -0.139*float64(i)), math.Pi/2, 0, float64(i%2)*math.Pi/2)
	}
	w.add(ring, 0, link(0))
	var last *physics.Body
	for i := 1; i <= 3; i++ {
		last = w.addMesh(ring, ringSize, link(i))
	}
	w.run(1.5)
	w.near("height of the last ring", w.position(last).Z, -3*0.14, 0.01)
}

func TestBallRollsDownATerrainAsDownASlope(t *testing.T) {
	const slope = 0.1
	w := inAir(t, awake)
	w.add(meshtest.Heightmap(8, 32, func(x, _ float64) float64 { return 0.5 - slope*x }), 0, at(0, 0, -0.5))
	normal := v(slope, 0, 1).Normalized()
	b := w.add(sphere(0.1), 1, at(0.1*normal.X, 0, 0.1*normal.Z))
	w.run(2)
	w.near("speed", w.velocity(b).Length(), 2*gravity*normal.X*5/7, 1e-3)
}

func TestEverythingSettlesInABowl(t *testing.T) {
	depth := func(radius float64) float64 { return 0.8 * radius * radius }
	var outline [][2]float64
	for i := range 13 {
		outline = append(outline, [2]float64{0.1 * float64(i), depth(0.1 * float64(i))})
	}
	for name, bowl := range map[string]sdf.Geometry{
		"mesh":    meshtest.Geometry(meshtest.Lathe(24, outline...)),
		"terrain": meshtest.Heightmap(2.4, 24, func(x, y float64) float64 { return depth(math.Hypot(x, y)) }),
	} {
		w, r := inAir(t, sleepy), rand.New(rand.NewPCG(1, 2))
		w.add(bowl, 0, at(0, 0, 0))
		shapes := []sdf.Geometry{
			cube(0.2), sphere(0.1), cylinder(0.1, 0.15), meshCube, shellCube, ring,
			{Shape: sdf.Capsule, Radius: 0.07, Length: 0.1}, {Shape: sdf.Cone, Radius: 0.1, Length: 0.2}, {Shape: sdf.Ellipsoid, Radii: v(0.15, 0.1, 0.07)},
		}
		for i := range 12 {
			pose := turned(at(0.4*float64(i%2)-0.2, 0.4*float64(i/2%2)-0.2, 0.4+0.4*float64(i/4)), 6*r.Float64(), 6*r.Float64(), 6*r.Float64())
			w.addMesh(shapes[i%len(shapes)], cubeSize, pose)
		}
		start := w.totals().energy()
		w.watch(3, func() {
			if energy := w.totals().energy(); energy > start+1e-6 {
				t.Fatalf("in the %s the energy rose from %g to %g", name, start, energy)
			}
		})
		for _, b := range w.bodies[1:] {
			if p := w.position(b); p.Z < depth(math.Hypot(p.X, p.Y))+0.02 {
				t.Errorf("in the %s a %s has sunk to %v", name, b.Shapes[0].Geometry.Shape, p)
			}
		}
		w.near("kinetic energy in the "+name, w.totals().kinetic, 0, 0.01*start)
	}
}

func TestMeshWithoutAreaIsRefused(t *testing.T) {
	w := inAir(t, awake)
	for _, g := range []sdf.Geometry{{Shape: sdf.Mesh}, {Shape: sdf.Heightmap}, meshtest.Geometry(meshtest.Soup{{{}, alongX, alongX}})} {
		if err := w.AddBody(*w.describe(g, 0, at(0, 0, 0))); err == nil {
			t.Errorf("%+v is accepted", g)
		}
	}
}

// A drag of the resize tool makes a new shape for every frame, also while the world is paused.
func TestMeshesThatAreNoLongerUsedAreLetGo(t *testing.T) {
	for name, change := range map[string]func(*world, *physics.Body, sdf.Geometry) *physics.Body{
		"replaced": func(w *world, b *physics.Body, g sdf.Geometry) *physics.Body {
			b.Shapes[0].Geometry = g
			w.must(w.UpdateBody(*b))
			return b
		},
		"removed": func(w *world, b *physics.Body, g sdf.Geometry) *physics.Body {
			w.remove(b)
			return w.addMesh(g, ringSize, at(0, 0, 1))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := onGround(t, physics.Options{})
			b := w.addMesh(ring, ringSize, at(0, 0, 1))
			var meshes []weak.Pointer[mesh.Mesh]
			for range 10 {
				g := meshtest.Geometry(meshtest.Torus(0.1, 0.03, 8))
				b, meshes = change(w, b, g), append(meshes, weak.Make(g.Mesh))
				w.must(w.Move([]physics.ID{b.ID}, spatial.Identity()))
			}
			runtime.GC()
			if held := slices.DeleteFunc(meshes, func(m weak.Pointer[mesh.Mesh]) bool { return m.Value() == nil }); len(held) > 2 {
				t.Errorf("%d meshes are held, for one body", len(held))
			}
			w.run(1)
			w.near("the height of the last", w.position(b).Z, 0.03, 1e-3)
		})
	}
}
