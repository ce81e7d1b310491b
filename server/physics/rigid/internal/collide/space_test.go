package collide

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/alloctest"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestBoundsAreTight(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 600 {
		b := body{randomGeometry(r, finiteShapes[i%6], 1), spatial.Pose{Position: randomDirection(r), Rotation: randomRotation(r)}}
		s := solid{Shape: b.shape(t)}
		s.place(b.pose)
		corner := func(sign float64) vec {
			return spatial.V(b.farthest(vec{X: sign}).X, b.farthest(vec{Y: sign}).Y, b.farthest(vec{Z: sign}).Z)
		}
		if got := s.bounds(); got.low.Sub(corner(-1)).Length()+got.high.Sub(corner(1)).Length() > 1e-9 {
			t.Fatalf("%v: bounds %v, want %v to %v", b, got, corner(-1), corner(1))
		}
	}
}

// teams lets shapes collide unless they are in the same team other than zero.
type teams map[ID]int

func (f teams) Collides(a, b ID) bool { return f[a] == 0 || f[a] != f[b] }

// crowd edits a space at random and keeps its own record of what should be there.
type crowd struct {
	space  Space
	bodies map[ID]body
	static map[ID]bool
	teams  teams
	// pairs is built only from what UpdatePairs reports.
	pairs map[int][2]ID
}

const crowdMargin = 0.05

func (c *crowd) edit(t *testing.T, r *rand.Rand) {
	t.Helper()
	ids := slices.Sorted(maps.Keys(c.bodies))
	if len(ids) < 40 {
		b := body{randomGeometry(r, finiteShapes[r.IntN(6)], 0.5), spatial.Pose{Position: randomDirection(r).Scale(3), Rotation: randomRotation(r)}}
		if r.IntN(15) == 0 {
			b.Geometry = ground.Geometry
		}
		static := r.IntN(4) == 0
		id := c.space.Add(b.shape(t), b.pose, static)
		c.space.Move(id, b.pose, crowdMargin/2)
		c.bodies[id], c.static[id], c.teams[id] = b, static, r.IntN(3)
		return
	}
	switch id := ids[r.IntN(len(ids))]; r.IntN(20) {
	case 0:
		c.space.Remove(id)
		delete(c.bodies, id)
	case 1:
		c.teams[id] = r.IntN(3)
		c.space.Refilter(id)
	default:
		b := c.bodies[id]
		b.pose.Position = b.pose.Position.Scale(0.98).AddScaled(randomDirection(r), logUniform(r, 0.01, 1))
		c.bodies[id] = b
		c.space.Move(id, b.pose, crowdMargin/2)
	}
}

func (c *crowd) update(t *testing.T) {
	t.Helper()
	began, ended := c.space.UpdatePairs(c.teams)
	for _, p := range began {
		if old, taken := c.pairs[p.Index]; taken {
			t.Fatalf("index %d of %v went to %d and %d", p.Index, old, p.A, p.B)
		}
		c.pairs[p.Index] = [2]ID{p.A, p.B}
	}
	for _, p := range ended {
		delete(c.pairs, p.Index)
	}
	for _, p := range c.space.Pairs() {
		if c.pairs[p.Index] != [2]ID{p.A, p.B} || len(c.pairs) != len(c.space.Pairs()) {
			t.Fatalf("the pair of %d and %d is live, but the reports give %v", p.A, p.B, c.pairs)
		}
	}
}

func (c *crowd) check(t *testing.T) {
	t.Helper()
	listed := 0
	for idA, a := range c.bodies {
		partners := map[ID]int{}
		for p := c.space.FirstPair(idA); p != nil; p = p.Next(idA) {
			partners[p.A+p.B-idA]++
		}
		for idB, b := range c.bodies {
			listed += partners[idB]
			allowed := idA != idB && c.teams.Collides(idA, idB) && (!c.static[idA] || !c.static[idB]) &&
				(a.Shape != sdf.Plane || b.Shape != sdf.Plane)
			if count := partners[idB]; count > 1 || count == 1 && !allowed ||
				count == 0 && allowed && collideOnce(t, a, b, crowdMargin*0.99).Count > 0 {
				t.Fatalf("%v and %v have %d pairs; allowed: %t", a, b, count, allowed)
			}
		}
	}
	if listed != 2*len(c.pairs) {
		t.Fatalf("the shapes list %d ends of %d pairs", listed, len(c.pairs))
	}
}

func TestPairsMatchBruteForceUnderRandomEdits(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	c := crowd{bodies: map[ID]body{}, static: map[ID]bool{}, teams: teams{}, pairs: map[int][2]ID{}}
	for range 200 {
		for range r.IntN(30) {
			c.edit(t, r)
		}
		c.update(t)
		c.check(t)
	}
	if n := len(c.space.colliders); n > 50 {
		t.Errorf("%d IDs were used for 40 shapes", n)
	}
}

func TestPairsEndWhenShapesPart(t *testing.T) {
	c := newCourse(t, at(ball, 0, 0, 0.5), ground, table)
	if got := len(c.contacts(spatial.At(0, 0, 0.5), 1)); got != 2 {
		t.Fatalf("%d contacts, want 2", got)
	}
	c.space.Move(c.rider, spatial.At(0, 0, 1), 1e-3)
	if _, ended := c.space.UpdatePairs(everything{}); len(ended) != 2 || ended[0].Manifold.Count != 1 {
		t.Errorf("ended: %v, want two pairs with their last manifolds", ended)
	}
}

func TestTreeStaysShallow(t *testing.T) {
	const count = 4096
	for name, place := range map[string]func(i int) vec{
		"in a row":     func(i int) vec { return vec{X: float64(i)} },
		"in a grid":    func(i int) vec { return spatial.V(float64(i%64), float64(i/64), 0) },
		"in one place": func(int) vec { return vec{} },
		"ever farther": func(i int) vec { return vec{X: math.Pow(1.05, float64(i))} },
	} {
		var tr tree
		for i := range count {
			tr.insert(ID(i), bounds{place(i), place(i)}.padded(0.4))
		}
		if height := tr.nodes[tr.root].height; height > 24 {
			t.Errorf("%d leaves %s make a tree %d high", count, name, height)
		}
	}
}

func TestTreeStaysTightAsShapesTravel(t *testing.T) {
	const count, field = 500, 100
	r := rand.New(rand.NewPCG(1, 2))
	var travelled, fresh tree
	places, courses, leaves := make([]vec, count), make([]vec, count), make([]int32, count)
	around := func(i int) bounds { return bounds{places[i], places[i]}.padded(0.5) }
	for i := range count {
		places[i] = spatial.V(field*r.Float64(), field*r.Float64(), 0)
		courses[i] = spatial.V(field*r.Float64(), field*r.Float64(), 0).Sub(places[i])
		leaves[i] = travelled.insert(ID(i), around(i))
	}
	const moves = 1000
	for range moves {
		for i := range count {
			places[i] = places[i].AddScaled(courses[i], 1.0/moves)
			leaves[i] = travelled.move(leaves[i], around(i))
		}
	}
	for i := range count {
		fresh.insert(ID(i), around(i))
	}
	if got, want := travelled.areaUnder(travelled.root), fresh.areaUnder(fresh.root); got > 1.5*want {
		t.Errorf("the nodes' areas add up to %.0f, and those of a fresh tree to %.0f", got, want)
	}
}

func (t *tree) areaUnder(i int32) float64 {
	n := &t.nodes[i]
	if n.height == 0 {
		return 0
	}
	return n.bounds.area() + t.areaUnder(n.children[0]) + t.areaUnder(n.children[1])
}

// heap is shapes on a plane, jostling in a lattice tight enough for them to touch.
type heap struct {
	space Space
	poses []spatial.Pose
	steps int
}

func newHeap(t testing.TB, count int, spacing float64) *heap {
	t.Helper()
	h, r := &heap{}, rand.New(rand.NewPCG(7, 8))
	side := int(math.Ceil(math.Sqrt(float64(count) / 3)))
	for i := range count {
		g := sdf.Geometry{Shape: finiteShapes[i%6], Size: spatial.V(0.3, 0.3, 0.3), Radius: 0.17, Length: 0.25, Radii: spatial.V(0.25, 0.2, 0.15)}
		position := spatial.V(float64(i%side), float64(i/side%side), 0.5+float64(i/side/side)).Scale(spacing)
		h.poses = append(h.poses, spatial.Pose{Position: position, Rotation: randomRotation(r)})
		h.space.Add(body{Geometry: g}.shape(t), h.poses[i], false)
	}
	h.space.Add(ground.shape(t), ground.pose, true)
	return h
}

// move swings every shape through a cycle of 100 steps.
func (h *heap) move() {
	h.steps++
	for i, pose := range h.poses {
		pose.Position.X += 0.002 * math.Abs(float64((h.steps+7*i)%100-50))
		h.space.Move(ID(i), pose, 1e-3)
	}
	h.space.UpdatePairs(everything{})
}

func (h *heap) collide(worker, workers int, scratch *Scratch) {
	for i := worker; i < len(h.space.Pairs()); i += workers {
		h.space.Collide(h.space.Pairs()[i], 2e-3, scratch)
	}
}

func TestWarmStepsDoNotAllocate(t *testing.T) {
	h := newHeap(t, 48, 0.4)
	cycle := func() {
		for range 100 {
			h.move()
			h.collide(0, 1, &testScratch)
			h.space.Sweep(0, spatial.At(0, 0, -1), everything{}, &testScratch)
		}
	}
	if got := alloctest.Count(cycle); got != 0 {
		t.Errorf("%d allocations in 100 warm steps", got)
	}
}

func TestWorkersDoNotChangeAManifold(t *testing.T) {
	alone, shared := newHeap(t, 48, 0.4), newHeap(t, 48, 0.4)
	scratches := make([]Scratch, 3)
	for range 50 {
		alone.move()
		alone.collide(0, 1, &testScratch)
		shared.move()
		var workers sync.WaitGroup
		for i := range scratches {
			workers.Go(func() { shared.collide(i, len(scratches), &scratches[i]) })
		}
		workers.Wait()
		if !slices.EqualFunc(alone.space.Pairs(), shared.space.Pairs(), func(p, q *Pair) bool {
			return p.A == q.A && p.B == q.B && p.Manifold == q.Manifold
		}) {
			t.Fatalf("the manifolds differ at step %d", alone.steps)
		}
	}
}
