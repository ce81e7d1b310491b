package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
)

// rope is a chain of thin links that hangs from the origin.
type rope struct {
	joint        sdf.JointType
	links        int
	length, mass float64 // of a link
}

// hang lays the rope out straight, at an angle from upright, with a load in place of its last link. It returns that link.
func (r rope) hang(w *world, angle, load float64) (last *physics.Body) {
	along := v(math.Sin(angle), 0, -math.Cos(angle)).Scale(r.length)
	for k := range r.links {
		mass, middle := r.mass, along.Scale(float64(k)+0.5)
		if k == r.links-1 {
			mass = load
		}
		link := w.add(box(0.02, 0.02, r.length), mass, turned(at(middle.X, 0, middle.Z), 0, -angle, 0), shapeless)
		w.join(r.joint, last, link, along.Scale(float64(k)), alongY)
		last = link
	}
	return last
}

func TestLongChainThatFallsFromLevelGainsNoEnergy(t *testing.T) {
	for _, r := range []rope{{sdf.Revolute, 12, 0.1, 1}, {sdf.Revolute, 30, 0.3, 1}, {sdf.Revolute, 200, 0.3, 1}, {sdf.Ball, 50, 0.1, 0.1}, {sdf.Universal, 40, 0.1, 0.05}} {
		t.Run(fmt.Sprint(r), func(t *testing.T) {
			w := inAir(t, awake)
			r.hang(w, math.Pi/2, r.mass)
			links := float64(r.links)
			start, drop, most := w.totals().energy(), links*r.mass*gravity*links*r.length/2, 0.0
			for range 20 {
				mean := 0.0
				w.watch(0.5, func() { mean += (w.totals().energy() - start) * step / 0.5 })
				most = max(most, mean)
			}
			w.near("gain of energy, as a part of the whole drop", most/drop, 0, 0.03)
		})
	}
}

func TestHeavyLoadOnALightRopeSwingsAsAPendulum(t *testing.T) {
	const angle = 0.1
	for _, r := range []rope{{sdf.Revolute, 20, 0.05, 0.005}, {sdf.Ball, 20, 0.05, 0.005}, {sdf.Universal, 40, 0.05, 0.001}} {
		t.Run(fmt.Sprint(r), func(t *testing.T) {
			w := inAir(t, awake)
			load, length := r.hang(w, angle, 50), (float64(r.links)-0.5)*r.length
			period, reach := 2*math.Pi*math.Sqrt(length/gravity)*(1+angle*angle/16), length*math.Sin(angle)
			w.run(5 * period)
			w.near("offset after five swings", w.state(load).Pose.Position.X, reach, 0.01*reach)
			w.run(period / 4)
			w.near("offset a quarter of a swing later", w.state(load).Pose.Position.X, 0, 0.02*reach)
		})
	}
}
