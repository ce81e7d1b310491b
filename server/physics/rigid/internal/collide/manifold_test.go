package collide

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const quarter = math.Pi / 2

var (
	cube  = boxOf(1, 1, 1)
	table = at(boxOf(4, 4, 1), 0, 0, -0.5)
	drum  = roundOf(sdf.Cylinder, 0.5, 1)
	pill  = roundOf(sdf.Capsule, 0.5, 1)
	spire = roundOf(sdf.Cone, 0.5, 1)
	ball  = roundOf(sdf.Sphere, 0.5, 0)
	// spireSlope is the angle between spire's side and its axis.
	spireSlope = math.Atan(0.5)
	// lyingSpire lies on z = 0, along Y, with the middle of its lowest line at the origin.
	lyingSpire = at(spire, 0, 0.25*math.Sin(spireSlope), 0.25*math.Cos(spireSlope)).turned(-quarter-spireSlope, 0, 0)
	slant      = math.Hypot(0.5, 1)
)

// restingCases touch exactly, with b on top of a.
var restingCases = []struct {
	name   string
	a, b   body
	points []vec
	wheel  bool
}{
	{"box on plane", ground, at(cube, 0, 0, 0.5), square(0, 0, 0.5, 0.5), false},
	{"box on equal box", at(cube, 0, 0, -0.5), at(cube, 0, 0, 0.5), square(0, 0, 0.5, 0.5), false},
	{"box on offset box", at(cube, 0, 0, -0.5), at(cube, 0.2, 0.4, 0.5), square(0.1, 0.2, 0.4, 0.3), false},
	{"large box on small box", at(boxOf(0.2, 0.4, 1), 0, 0, -0.5), at(cube, 0, 0, 0.5), square(0, 0, 0.1, 0.2), false},
	{"box edge on box", table, at(cube, 0, 0, math.Sqrt(0.5)).turned(quarter/2, 0, 0), []vec{{X: -0.5}, {X: 0.5}}, false},
	{
		"crossed box edges", at(cube, 0, 0, -math.Sqrt(0.5)).turned(0, quarter/2, 0),
		at(cube, 0, 0, math.Sqrt(0.5)).turned(quarter/2, 0, 0), []vec{{}}, false,
	},
	{"cylinder on plane", ground, at(drum, 0, 0, 0.5), diamond(0.5), false},
	{"cylinder on box", table, at(drum, 0, 0, 0.5), diamond(0.5), false},
	{"cylinder on equal cylinder", at(drum, 0, 0, -0.5), at(drum, 0, 0, 0.5), diamond(0.5), false},
	{"box on cylinder", at(drum, 0, 0, -0.5), at(boxOf(2, 2, 1), 0, 0, 0.5), diamond(0.5), false},
	{"cone on cylinder", at(drum, 0, 0, -0.5), at(spire, 0, 0, 0.5), diamond(0.5), false},
	{"cone on cone, base to base", at(spire, 0, 0, -0.5).turned(math.Pi, 0, 0), at(spire, 0, 0, 0.5), diamond(0.5), false},
	{"cone on its tip", table, at(spire, 1, 0, 0.5).turned(math.Pi, 0, 0), []vec{{X: 1}}, false},
	{"wheel on plane", ground, at(drum, 0, 0, 0.5).turned(quarter, 0, 0), []vec{{Y: -0.5}, {Y: 0.5}}, true},
	{"wheel on box", table, at(drum, 0, 0, 0.5).turned(quarter, 0, 0), []vec{{Y: -0.5}, {Y: 0.5}}, true},
	{"wheel half off a box", table, at(drum, 0, 1.8, 0.5).turned(quarter, 0, 0), []vec{{Y: 1.3}, {Y: 2}}, true},
	{"log on a cylinder's cap", at(drum, 0, 0, -0.5), at(drum, 0.3, 0, 0.5).turned(quarter, 0, 0), []vec{{X: 0.3, Y: -0.4}, {X: 0.3, Y: 0.4}}, true},
	{"log along a log", at(drum, 0, 0, -0.5).turned(quarter, 0, 0), at(drum, 0, 0.3, 0.5).turned(quarter, 0, 0), []vec{{Y: -0.2}, {Y: 0.5}}, false},
	{"log across a log", at(drum, 0, 0, -0.5).turned(0, quarter, 0), at(drum, 0.2, 0.1, 0.5).turned(quarter, 0, 0), []vec{{X: 0.2}}, false},
	{
		"log along a box edge", at(cube, 0, 0, -math.Sqrt(0.5)).turned(0, quarter/2, 0),
		at(drum, 0, 0.1, 0.5).turned(quarter, 0, 0), []vec{{Y: -0.4}, {Y: 0.5}}, false,
	},
	{"cone lying on plane", ground, lyingSpire, []vec{{Y: -slant / 2}, {Y: slant / 2}}, false},
	{"cone lying on box", table, lyingSpire, []vec{{Y: -slant / 2}, {Y: slant / 2}}, false},
	{"cone along a log", at(drum, 0, 0.3, -0.5).turned(quarter, 0, 0), lyingSpire, []vec{{Y: -0.2}, {Y: slant / 2}}, false},
	{"capsule on plane", ground, at(pill, 0, 0, 0.5).turned(quarter, 0, 0), []vec{{Y: -0.5}, {Y: 0.5}}, false},
	{"capsule on box", table, at(pill, 0, 0, 0.5).turned(quarter, 0, 0), []vec{{Y: -0.5}, {Y: 0.5}}, false},
	{"capsule along a capsule", at(pill, 0, 0, -0.5).turned(quarter, 0, 0), at(pill, 0, 0.3, 0.5).turned(quarter, 0, 0), []vec{{Y: -0.2}, {Y: 0.5}}, false},
	{"ellipsoid on box", table, at(ellipsoidOf(0.6, 0.4, 0.2), 1, 1, 0.2), []vec{{X: 1, Y: 1}}, false},
	{"ball on ellipsoid", at(ellipsoidOf(0.6, 0.4, 0.2), 0, 0, -0.2), at(ball, 0, 0, 0.5), []vec{{}}, false},
}

func square(x, y, halfX, halfY float64) []vec {
	return []vec{{X: x - halfX, Y: y - halfY}, {X: x + halfX, Y: y - halfY}, {X: x - halfX, Y: y + halfY}, {X: x + halfX, Y: y + halfY}}
}

func diamond(radius float64) []vec {
	return []vec{{X: radius}, {X: -radius}, {Y: radius}, {Y: -radius}}
}

func TestRestingPatches(t *testing.T) {
	for _, c := range restingCases {
		t.Run(c.name, func(t *testing.T) {
			m := collideOnce(t, c.a, c.b, 1e-3)
			if m.Count != len(c.points) || m.SharedFriction != c.wheel || m.Normal.Sub(vec{Z: 1}).Length() > 1e-6 {
				t.Fatalf("got %+v, want %d points with an upward normal and SharedFriction %t", m, len(c.points), c.wheel)
			}
			for _, want := range c.points {
				if !slices.ContainsFunc(m.Points[:m.Count], func(p Point) bool {
					return p.Position.Sub(want).Length() < 2*clipSlack && math.Abs(p.Separation) < 1e-9
				}) {
					t.Errorf("no point touches at %v: %+v", want, m.Points)
				}
			}
		})
	}
}

// A solver warm-starts from features, so the tremor of a resting body must not change them.
func TestPatchesAreSteadyUnderTremor(t *testing.T) {
	cases := [][2]body{
		{at(cube, 0, 0, -0.5), at(cube, 0, 0, 0.5).turned(0, 0, quarter/2)},
		{at(cube, 0, 0, -0.5), at(cube, 0.1, 0, 0.5).turned(0, 0, 0.3)},
		{at(drum, 0, 0, -0.5), at(drum, 0.2, 0.1, 0.5)},
		{at(drum, 0, 0, -0.5), at(boxOf(0.9, 0.9, 1), 0, 0, 0.5)},
		{at(cube, 0, 0, -0.5), at(spire, 0.3, 0.2, 0.5)},
	}
	for _, c := range restingCases {
		cases = append(cases, [2]body{c.a, c.b})
	}
	for _, bodies := range cases {
		a, b := bodies[0], bodies[1]
		c, r := newCouple(t, a, b), rand.New(rand.NewPCG(1, 2))
		var first Manifold
		for step := range 200 {
			shaken := b
			shaken.pose.Position = b.pose.Position.AddScaled(randomDirection(r), 2e-6)
			shaken.pose.Rotation = spatial.AxisAngle(randomDirection(r), 2e-6).Mul(b.pose.Rotation)
			c.pair.cache.anchors.drift = 0
			m := c.collide(a, shaken, 1e-3)
			if step < 20 { // The choice of four points may still improve.
				first = m
			}
			if m.Count == 0 || !slices.EqualFunc(m.Points[:m.Count], first.Points[:first.Count], func(p, q Point) bool {
				return p.Feature == q.Feature && p.Position.Sub(q.Position).Length() < 1e-3
			}) || m.Normal.Sub(first.Normal).Length() > 1e-4 {
				t.Errorf("%v under %v, step %d:\n%+v\nwas\n%+v", a, b, step, m, first)
				break
			}
		}
	}
}

func TestWheelIsRoundAtEveryAngle(t *testing.T) {
	wheel := roundOf(sdf.Cylinder, 0.1, 0.05)
	for _, floor := range []body{ground, table, at(boxOf(1000, 1000, 1), 0, 0, -0.5)} {
		c := newCouple(t, floor, at(wheel, 0, 0, 0.1))
		for step := range 2000 {
			x := 1e-6 * float64(step*step) / 4
			m := c.collide(floor, at(wheel, x, 0, 0.1).turned(quarter, x/0.1, 0), 1e-3)
			if m.Count != 2 || !m.SharedFriction || m.Normal != (vec{Z: 1}) {
				t.Fatalf("on %v at x = %g: %+v", floor, x, m)
			}
			for _, p := range m.Points[:2] {
				if math.Abs(p.Position.X-x) > 1e-12 || math.Abs(p.Separation) > 1e-12 {
					t.Fatalf("on %v at x = %g the wheel touches at %+v", floor, x, p)
				}
			}
		}
	}
}

func TestLeaningDiscStandsOnItsLowestPoint(t *testing.T) {
	for _, lean := range []float64{1e-3, 0.02, 0.7, 0.9, 1.5} {
		b := at(drum, 0, 0, 0.5*(math.Sin(lean)+math.Cos(lean))).turned(0, 0, 0.6).turned(lean, 0, 0)
		for _, floor := range []body{ground, table} {
			m := collideOnce(t, floor, b, 1e-6)
			if want := b.farthest(vec{Z: -1}); m.Count != 1 || m.Points[0].Position.Sub(want).Length() > 1e-9 {
				t.Errorf("lean %g on %s: got %+v, want one point at %v", lean, floor.Shape, m, want)
			}
		}
	}
}

func TestRecycledPointsFollowTheBodies(t *testing.T) {
	a, b := at(cube, 0, 0, -0.5), at(cube, 0.2, 0.4, 0.5)
	c := newCouple(t, a, b)
	c.collide(a, b, 1e-3)
	pinned := c.pair.cache.anchors
	by := spatial.Pose{Position: spatial.V(3, 2, 1), Rotation: spatial.RPY(1, 2, 3)}
	b.pose.Position.Z -= 1e-5
	a.pose, b.pose = by.Mul(a.pose), by.Mul(b.pose)
	m := c.collide(a, b, 1e-3)
	if c.pair.cache.anchors != pinned {
		t.Error("the points were found afresh")
	}
	if err := sound(a, b, m, 0.1, 1e-3); err != nil || math.Abs(leastSeparation(m)+1e-5) > 1e-12 {
		t.Errorf("got %+v (%v), want an overlap of 1e-5", m, err)
	}
}

func TestShapeMeasures(t *testing.T) {
	for _, c := range []struct {
		g                sdf.Geometry
		thickness, reach float64
	}{
		{boxOf(2, 4, 4), 2, 3},
		{ball, 1, 0.5},
		{roundOf(sdf.Capsule, 2, 1), 4, 2.5},
		{roundOf(sdf.Cylinder, 4, 6), 6, 5},
		{roundOf(sdf.Cone, 3, 8), 6, 5},
		{ellipsoidOf(1, 3, 2), 2, 3},
		{roundOf(sdf.Sphere, 0, 0), 2 * smallestHalf, smallestHalf},
	} {
		if s := at(c.g, 0, 0, 0).shape(t); s.Thickness() != c.thickness || s.Reach() != c.reach {
			t.Errorf("%+v: thickness %g and reach %g, want %g and %g", c.g, s.Thickness(), s.Reach(), c.thickness, c.reach)
		}
	}
}

func TestBadGeometryIsRefused(t *testing.T) {
	for want, g := range map[string]sdf.Geometry{
		"cannot collide":    {Shape: sdf.Empty},
		"normal of a plane": {Shape: sdf.Plane},
		"of a box":          boxOf(1, -1, 1),
		"of a cone":         roundOf(sdf.Cone, math.NaN(), 1),
		"of a capsule":      roundOf(sdf.Capsule, 1, math.Inf(1)),
	} {
		if _, err := NewShape(g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", g, err, want)
		}
	}
}

func TestBrokenPosesHarmNoOtherShape(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1), 1e300} {
		for _, rider := range riders {
			c := newCourse(t, rider, table)
			broken := c.space.Add(rider.shape(t), spatial.At(0, 0, 5), false)
			c.space.Move(broken, spatial.At(x, 0, 5), 1e-3)
			if found := c.contacts(rider.pose, 1e-3); len(found) != 1 || !level(found, 0) {
				t.Errorf("%s beside one at x = %g: %+v", rider.Shape, x, found)
			}
		}
	}
}

func TestDiscMovesAPointBehindItsLoad(t *testing.T) {
	for _, floor := range []body{ground, table} {
		b := at(drum, 0, 0, 0.5)
		c := newCouple(t, floor, b)
		before := c.collide(floor, b, 1e-3)
		c.space.Lean(&c.pair, 1, 1, 1, 2)
		if m := c.collide(floor, b, 1e-3); m.Points[0].Position.Sub(before.Points[0].Position).Length() > 1e-12 {
			t.Errorf("on a %s a load near the middle moved the points to %+v", floor.Shape, m.Points)
		}
		c.space.Lean(&c.pair, 3, 1, 0, 0)
		want := before.Points[0].Position.Scale(3).Add(before.Points[1].Position).Normalized().Scale(0.5)
		if m := c.collide(floor, b, 1e-3); m.Points[0].Position.Sub(want).Length() > 1e-12 {
			t.Errorf("on a %s the points are %+v, want the first at %v", floor.Shape, m.Points, want)
		}
	}
}
