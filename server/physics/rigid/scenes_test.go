package rigid_test

import (
	"math/rand/v2"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
)

// The rover's wheels, in metres.
const (
	wheelRadius = 0.1
	track       = 0.4
)

type rover struct {
	base        *physics.Body
	left, right *physics.Joint
}

// addRover adds a robot with two wheels and a frictionless caster. The middle of
// its axle is over a point, and it faces along X.
func (w *world) addRover(x, y float64, wheel sdf.Geometry, edits ...func(*physics.Body)) rover {
	group := inGroup(w.newID())
	r := rover{base: w.add(box(0.4, 0.3, 0.1), 5, at(x-0.1, y, 0.13), group)}
	caster := w.add(sphere(0.04), 0.2, at(x-0.25, y, 0.04), group, mu(0))
	w.join(sdf.Fixed, r.base, caster, v(x-0.25, y, 0.04), alongZ)
	axle := func(y float64) *physics.Joint {
		b := w.add(wheel, 0.5, lying(at(x, y, wheelRadius)), append(edits, group)...)
		return w.join(sdf.Revolute, r.base, b, v(x, y, wheelRadius), alongY)
	}
	r.left, r.right = axle(y+track/2), axle(y-track/2)
	return r
}

func (w *world) steer(r rover, left, right float64) {
	w.drive(r.left, physics.Velocity, left)
	w.drive(r.right, physics.Velocity, right)
}

// addChain adds a pendulum of rods, held out level from a hinge 3 m up.
func (w *world) addChain(y float64, links int) {
	group := inGroup(w.newID())
	var parent *physics.Body
	for k := range links {
		x := float64(0.3 * float64(k))
		rod := w.add(box(0.3, 0.04, 0.04), 1, at(x+0.15, y, 3), group)
		w.join(sdf.Revolute, parent, rod, v(x, y, 3), alongY)
		parent = rod
	}
}

// addHeap adds boxes, balls and cylinders in square layers, set askew so that they topple.
func (w *world) addHeap(x float64, count, side int) {
	random := rand.New(rand.NewPCG(1, 2))
	place := func(i int) float64 { return float64(500*(i%side)+random.IntN(81)-40) / 1000 }
	for i := range count {
		w.add(solids(0.4)[i%3], 1, at(x+place(i), place(i/side), float64(3+5*(i/side/side))/10))
	}
}

// addTower adds a tower of 20 cm cubes and returns the top one.
func (w *world) addTower(x, y float64, height int) (top *physics.Body) {
	for i := range height {
		top = w.add(cube(0.2), 1, at(x, y, float64(1+2*i)/10))
	}
	return top
}

// addWall adds a block of 20 cm cubes that all touch, from a corner towards +X and +Y.
// It is one island, too dense to be solved exactly.
func (w *world) addWall(x, y float64, long, wide, high int) {
	for i := range long * wide {
		w.addTower(x+float64(1+2*(i%long))/10, y+float64(1+2*(i/long))/10, high)
	}
}

// addFourBar adds a crank, a coupler and a rocker in the XZ plane, and returns the crank's joint.
func (w *world) addFourBar(y float64, edits ...func(*physics.Joint)) *physics.Joint {
	pins := []vec3{v(0, y, 5), v(0, y, 5.3), v(1, y, 5.8), v(1, y, 5)}
	var bars [5]*physics.Body
	for i := 1; i < len(pins); i++ {
		middle := pins[i-1].Add(pins[i]).Scale(0.5)
		bars[i] = w.add(cube(0.4), 1, at(middle.X, y, middle.Z), shapeless)
	}
	crank := w.join(sdf.Revolute, nil, bars[1], pins[0], alongY)
	w.join(sdf.Revolute, bars[1], bars[2], pins[1], alongY)
	w.join(sdf.Revolute, bars[2], bars[3], pins[2], alongY, edits...)
	w.join(sdf.Revolute, nil, bars[3], pins[3], alongY)
	return crank
}

// scenes are the benchmark worlds.
var scenes = []struct {
	name  string
	build func(*world)
}{
	{"three", func(w *world) { w.addHeap(0, 3, 3) }},
	{"rover", func(w *world) { w.addFleet(1) }},
	{"fleet_50", func(w *world) { w.addFleet(50) }},
	{"chains_20", func(w *world) {
		for i := range 20 {
			w.addChain(float64(i), 7)
		}
	}},
	{"pile_300", func(w *world) { w.addHeap(0, 300, 7) }},
}

func (w *world) addFleet(count int) {
	for i := range count {
		w.steer(w.addRover(float64(i%10*3), float64(i/10*3), cylinder(wheelRadius, 0.04)), 2, 5)
	}
}
