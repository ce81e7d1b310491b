package collide

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/alloctest"
	"github.com/pergola-sim/pergola/server/physics/rigid/internal/meshtest"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// shell returns a box as triangles that stay triangles.
func shell(size vec, cells int) sdf.Geometry {
	return meshtest.Geometry(meshtest.Box(size.X, size.Y, size.Z, cells).InsideOut())
}

// solidMesh returns a box as triangles that become a hull.
func solidMesh(size vec) sdf.Geometry {
	return meshtest.Geometry(meshtest.Box(size.X, size.Y, size.Z, 2))
}

func flatTerrain(size float64, cells int) sdf.Geometry {
	return meshtest.Heightmap(size, cells, func(_, _ float64) float64 { return 0 })
}

func deepestOf(found []Manifold) float64 {
	least := math.Inf(1)
	for _, m := range found {
		least = min(least, leastSeparation(m))
	}
	return least
}

func TestWhichMeshesBecomeHulls(t *testing.T) {
	cube, ring := meshtest.Box(1, 1, 1, 3), meshtest.Geometry(meshtest.Torus(1, 0.3, 8))
	mirrored, wrapped := meshtest.Geometry(cube), ring
	mirrored.Scale.X, wrapped.Optimization = -2, sdf.ConvexHull
	sheet := meshtest.Geometry(meshtest.Floor(1, 2))
	sheet.Optimization = sdf.ConvexHull
	for name, c := range map[string]struct {
		g    sdf.Geometry
		want kind
	}{
		"a cube": {meshtest.Geometry(cube), hull}, "a mirrored cube": {mirrored, hull}, "a ring on request": {wrapped, hull},
		"a ring": {ring, mesh}, "a room": {meshtest.Geometry(cube.InsideOut()), mesh}, "an open box": {meshtest.Geometry(cube[18:]), mesh},
		"two cubes": {meshtest.Geometry(cube, cube.At(2, 0, 0)), mesh}, "a sheet on request": {sheet, mesh},
	} {
		if got := at(c.g, 0, 0, 0).shape(t).kind; got != c.want {
			t.Errorf("%s is of kind %d, want %d", name, got, c.want)
		}
	}
}

func TestLibrarySharesAMeshBetweenInstances(t *testing.T) {
	var library Library
	g := meshtest.Geometry(meshtest.Torus(1, 0.3, 8))
	first, _ := library.Shape(g)
	g.URI = "another name"
	second, _ := library.Shape(g)
	g.Scale.X = 2
	if stretched, _ := library.Shape(g); first.surface != second.surface || stretched.half.X != 2*first.half.X {
		t.Errorf("got %+v, %+v and, stretched, %+v", first, second, stretched)
	}
}

// rarely fails if more than one case in two hundred gives an error. Within a hair of a
// corner, a mesh may find another of the ways out than the shortest.
func rarely(t *testing.T, cases int, try func(r *rand.Rand) error) {
	t.Helper()
	var failures []error
	for seed := range cases * *effort {
		if err := try(rand.New(rand.NewPCG(11, uint64(seed)))); err != nil {
			failures = append(failures, fmt.Errorf("seed %d: %w", seed, err))
		}
	}
	if 200*len(failures) > cases**effort {
		t.Error(errors.Join(failures...))
	}
}

// nearlyTouching returns a box and another shape, with a gap between the two limits in
// parts of the thinner one's thickness, and that thickness.
func nearlyTouching(t *testing.T, r *rand.Rand, shape sdf.Shape, least, most float64) (a, b body, size float64) {
	t.Helper()
	scale := logUniform(r, 1e-2, 1e2)
	a = body{randomGeometry(r, sdf.Box, scale*logUniform(r, 0.3, 10)), spatial.Pose{Rotation: randomRotation(r)}}
	b = body{randomGeometry(r, shape, scale), spatial.Pose{Rotation: randomRotation(r)}}
	size = thinner(t, a, b)
	return a, placedApart(r, a, b, randomNormal(r, a, b), size*[3]float64{0, least, most}[r.IntN(3)]*r.Float64()), size
}

func TestBoxOfTrianglesIsABox(t *testing.T) {
	for _, shape := range finiteShapes {
		rarely(t, 400, func(r *rand.Rand) error {
			a, b, size := nearlyTouching(t, r, shape, -0.005, 0.005)
			triangles := body{shell(a.Size, 1+r.IntN(4)), a.pose}
			if r.IntN(4) == 0 {
				triangles.Geometry = solidMesh(a.Size)
			}
			// It arrives from a little way off, as in a simulation.
			c, want := newCourse(t, b, triangles), collideOnce(t, a, b, 0.01*size)
			c.contacts(spatial.Pose{Position: b.pose.Position.AddScaled(want.Normal, 0.005*size), Rotation: b.pose.Rotation}, 0.01*size)
			found := c.contacts(b.pose, 0.01*size)
			if len(found) == 0 {
				t.Errorf("%v does not touch %v", b, a)
			}
			return sameAsBox(a, b, found, want, size)
		})
	}
}

// sameAsBox checks manifolds against that of the true shapes. Their points must be real,
// and the deepest as deep.
func sameAsBox(a, b body, found []Manifold, want Manifold, size float64) error {
	if got := deepestOf(found); !(math.Abs(got-leastSeparation(want)) <= 2e-3*size) {
		return fmt.Errorf("separation is %.5f sizes, want %.5f", got/size, leastSeparation(want)/size)
	}
	for _, m := range found {
		if err := sound(a, b, m, 5*size, 0.01*size); err != nil {
			return err
		}
	}
	return nil
}

func TestTwoBoxesOfTrianglesAreTwoBoxes(t *testing.T) {
	rarely(t, 1000, func(r *rand.Rand) error {
		a, b, size := nearlyTouching(t, r, sdf.Box, -0.005, -0.001)
		exact := collideOnce(t, a, b, 0.01*size)
		want := leastSeparation(exact)
		c := newCourse(t, body{shell(b.Size, 1+r.IntN(3)), b.pose}, body{shell(a.Size, 1+r.IntN(3)), a.pose})
		c.contacts(spatial.Pose{Position: b.pose.Position.AddScaled(exact.Normal, 0.005*size), Rotation: b.pose.Rotation}, 0.01*size)
		// In an overlap, every way out that is shorter than the margin may be a patch.
		if got := deepestOf(c.contacts(b.pose, 0.01*size)); want < -1e-4*size && (got > want+1e-3*size || got < -0.0101*size) {
			return fmt.Errorf("separation is %.5f sizes, want %.5f", got/size, want/size)
		}
		return nil
	})
}

var meshRiders = []body{
	at(solidMesh(spatial.V(0.2, 0.2, 0.2)), 0, 0, 0.1),
	at(shell(spatial.V(0.2, 0.2, 0.2), 2), 0, 0, 0.1),
	at(meshtest.Geometry(meshtest.Torus(0.1, 0.03, 8)), 0, 0, 0.03),
}

func TestNoGhostEdgesOnMeshesAndTerrains(t *testing.T) {
	tile, size := meshtest.Box(1, 1, 0.1, 1).At(0, 0, -0.05), spatial.V(1, 1, 0.1)
	floors := map[string][]body{
		"a coarse sheet":        {at(meshtest.Geometry(meshtest.Floor(8, 1)), 0, 0, 0)},
		"a fine sheet":          {at(meshtest.Geometry(meshtest.Floor(8, 100)), 0, 0, 0)},
		"a sheet upside down":   {at(meshtest.Geometry(meshtest.Floor(8, 10).InsideOut()), 0, 0.01, 0).turned(0, 0, 0.3)},
		"a terrain":             {at(flatTerrain(8, 64), 0, 0, 0)},
		"two sheets":            {at(meshtest.Geometry(meshtest.Floor(4, 2)), -2, 0, 0), at(meshtest.Geometry(meshtest.Floor(4, 3)), 2, 0, 0)},
		"T-junctions":           {at(meshtest.Geometry(meshtest.Floor(4, 2).At(-2, 0, 0), meshtest.Floor(4, 3).At(2, 0, 0)), 0, 0, 0)},
		"two boxes in one mesh": {at(meshtest.Geometry(tile.At(-0.5, 0, 0), tile.At(0.5, 0, 0)), 0, 0, 0)},
		"boxes that overlap":    {at(meshtest.Geometry(tile.At(-0.45, 0, 0), tile.At(0.45, 0.1, 0)), 0, 0, 0)},
		"two hulls":             {at(solidMesh(size), -0.5, 0, -0.05), at(solidMesh(size), 0.5, 0, -0.05)},
		"two shells":            {at(shell(size, 2), -0.5, 0, -0.05), at(shell(size, 1), 0.5, 0, -0.05)},
		"a box beside a shell":  {at(shell(size, 2), -0.5, 0, -0.05), at(boxOf(1, 1, 0.1), 0.5, 0, -0.05)},
		"a plane":               {ground},
	}
	for name, floor := range floors {
		for i, rider := range append(meshRiders, riders...) {
			for _, sunk := range []float64{0, 5e-4} {
				c, pose := newCourse(t, rider, floor...), rider.pose
				pose.Position.Z -= sunk
				for step := -100; step <= 100; step++ {
					pose.Position.X = float64(step) * 2e-3
					if found := c.contacts(pose, 3e-3); !level(found, -sunk) {
						t.Errorf("%s: rider %d, a %s, sunk %g at x = %g: %+v", name, i, rider.Shape, sunk, pose.Position.X, found)
						break
					}
				}
			}
		}
	}
}

// A cup of one wall has no inside, and a floor has two sides. Neither may hold the other back.
func TestOpenMeshIsNeverPulledIntoAFloor(t *testing.T) {
	floor := meshtest.Geometry(meshtest.Sheet(20, 20, func(u, v float64) vec {
		return spatial.V(u-0.5, v-0.5, 2e-4*(math.Cos(20*math.Pi*u)*math.Cos(10*math.Pi*v)-1))
	}))
	cup := at(meshtest.Geometry(meshtest.Lathe(12, [2]float64{0, 0}, [2]float64{0.2, 0}, [2]float64{0.2, 0.2})), 0, 0, 0.005)
	c := newCourse(t, cup, at(floor, 0, 0, 0))
	for pose := cup.pose; pose.Position.Z > -5e-4; pose.Position.Z -= 1e-4 {
		found := c.contacts(pose, 2e-3)
		if slices.ContainsFunc(found, func(m Manifold) bool { return m.Normal.Z < 0.9 }) ||
			pose.Position.Z < 1.9e-3 && math.Abs(deepestOf(found)-pose.Position.Z) > 1e-5 {
			t.Fatalf("at z = %g: %+v", pose.Position.Z, found)
		}
	}
}

func TestMeshesPlacedIntoEachOtherComeOutTheShortWay(t *testing.T) {
	board := at(shell(spatial.V(0.5, 0.5, 0.05), 2), 0, 0, 0.015)
	if found := newCourse(t, board, at(meshtest.Geometry(meshtest.Floor(4, 3)), 0, 0, 0)).contacts(board.pose, 1e-3); !level(found, -0.01) {
		t.Errorf("got %+v, want an overlap of 1 cm from above", found)
	}
}

func TestWheelOnTrianglesHasTwoRimPoints(t *testing.T) {
	wheel := riders[2]
	for _, floor := range []sdf.Geometry{meshtest.Geometry(meshtest.Floor(2, 100)), flatTerrain(2, 64)} {
		c, pose := newCourse(t, wheel, at(floor, 0, 0, 0)), wheel.pose
		for step := range 300 {
			pose.Position.X = float64(step) * 1e-3
			found := c.contacts(pose, 1e-3)
			if len(found) != 1 || !found[0].SharedFriction || math.Abs(found[0].Points[0].Position.Sub(found[0].Points[1].Position).Length()-0.05) > 3e-4 {
				t.Fatalf("on a %s at x = %g: %+v", floor.Shape, pose.Position.X, found)
			}
		}
	}
}

func TestRealEdgesOfAMeshStopARider(t *testing.T) {
	floor := meshtest.Floor(4, 3)
	for name, g := range map[string]sdf.Geometry{
		"a wall on the floor": meshtest.Geometry(floor, meshtest.Box(1, 4, 1, 1).At(0.5, 0, 0.5)),
		"a kerb of 2 mm":      meshtest.Geometry(floor, meshtest.Box(1, 4, 0.002, 1).At(0.5, 0, 0.001)),
		"a room":              meshtest.Geometry(meshtest.Box(2, 4, 2, 2).At(-1, 0, 1).InsideOut()),
	} {
		for i, rider := range append(meshRiders, riders...) {
			c, pose, opposed := newCourse(t, rider, at(g, 0, 0, 0)), rider.pose, false
			for step := -400; step <= 0 && !opposed; step++ {
				pose.Position.X = float64(step) * 5e-4
				for _, m := range c.contacts(pose, 1e-3) {
					opposed = opposed || m.Normal.X < -0.01
				}
			}
			if !opposed {
				t.Errorf("%s never pushed back at rider %d, a %s", name, i, rider.Shape)
			}
		}
	}
}

func TestCornerOfARoomGivesThreePatches(t *testing.T) {
	room := at(shell(spatial.V(2, 2, 2), 3), 0.9, 0.9, 1)
	for _, rider := range []body{riders[0], riders[3], riders[7], meshRiders[0], meshRiders[1]} {
		var sum vec
		found := newCourse(t, rider, room).contacts(rider.pose, 1e-3)
		for _, m := range found {
			sum = sum.Add(m.Normal)
		}
		if len(found) != 3 || sum.Sub(spatial.V(1, 1, 1)).Length() > 1e-6 {
			t.Errorf("a %s: %+v", rider.Shape, found)
		}
	}
}

// Over a crest whose edges are all gentle, a round shape must never lose the ground.
func TestNoGapsOnAGentleCrest(t *testing.T) {
	crest := meshtest.Heightmap(2, 20, func(x, y float64) float64 { return 0.8 - 0.35*x*x - 0.05*y*y })
	for _, rider := range riders[:7] {
		c, pose := newCourse(t, rider, at(crest, 0, 0, 0)), rider.pose
		pose.Position.Z += 0.8
		for step := range 400 {
			pose.Position.X, pose.Position.Y = float64(step)*5e-4, float64(step)*2e-4
			gap := deepestOf(c.contacts(pose, 2e-3))
			if step > 0 && !(math.Abs(gap) < 3e-4) {
				t.Fatalf("a %s at x = %g has a gap of %g", rider.Shape, pose.Position.X, gap)
			}
			pose.Position.Z -= gap
		}
	}
}

func TestTerrainIsSolidBelow(t *testing.T) {
	for _, rider := range append(meshRiders, riders...) {
		for _, depth := range []float64{0.02, 0.15, 3} {
			pose := rider.pose
			pose.Position.Z -= depth
			if found := newCourse(t, body{rider.Geometry, pose}, at(flatTerrain(8, 16), 0, 0, 0)).contacts(pose, 1e-3); !level(found, -depth) {
				t.Errorf("a %s sunk %g: %+v", rider.Shape, depth, found)
			}
		}
	}
}

func TestBulletStopsAtASheet(t *testing.T) {
	for _, g := range []sdf.Geometry{meshtest.Geometry(meshtest.Floor(2, 10)), flatTerrain(2, 10)} {
		c := newCourse(t, at(roundOf(sdf.Sphere, 0.005, 0), 0, 0, 0.05), at(g, 0, 0, 0))
		if z := 0.05 - 0.1*c.sweep(spatial.At(0.03, 0, -0.05)); z > 0.005 || z < 0.005-sweepFloor {
			t.Errorf("on a %s it stopped at z = %g", g.Shape, z)
		}
		c.space.Move(c.rider, spatial.At(-0.5, 0, 0.005), 0)
		if got := c.sweep(spatial.At(0.5, 0.1, 0.005)); got != 1 {
			t.Errorf("rolling on a %s it stopped at %g", g.Shape, got)
		}
	}
}

func TestWarmMeshStepsDoNotAllocate(t *testing.T) {
	bumps := meshtest.Heightmap(4, 40, func(x, y float64) float64 { return 0.01 * (1 + math.Sin(9*x)*math.Sin(7*y)) })
	for _, rider := range append(meshRiders, riders...) {
		c := newCourse(t, rider, at(bumps, 0, 0, -0.018), at(shell(spatial.V(1, 1, 1), 3), 0.61, 0, 0), ground)
		if got := alloctest.Count(func() {
			for pose := rider.pose; pose.Position.X < 0.02; pose.Position.X += 1e-3 {
				c.space.Move(c.rider, pose, 1e-3)
				c.space.UpdatePairs(everything{})
				c.collide(1e-3)
			}
		}); got != 0 {
			t.Errorf("a %s allocates %d times", rider.Shape, got)
		}
	}
}

// BenchmarkOnTerrain times each rider as it moves over bumpy ground of 10 cm cells.
func BenchmarkOnTerrain(b *testing.B) {
	bumps := meshtest.Heightmap(8, 80, func(x, y float64) float64 { return 0.02 * (1 + math.Sin(4*x)*math.Sin(3*y)) })
	for i, rider := range append(meshRiders, riders...) {
		b.Run(fmt.Sprint(i, "-", rider.Shape), func(b *testing.B) {
			c, pose := newCourse(b, rider, at(bumps, 0, 0, -0.02)), rider.pose
			for step := 0; b.Loop(); step++ {
				pose.Position.X, pose.Position.Y = math.Abs(float64(step%2000-1000))*1e-3, 0.3
				pose.Position.Z -= min(1e-3, deepestOf(c.contacts(pose, 2e-3)))
			}
		})
	}
}

func TestRiderSlidesOffAMeshTable(t *testing.T) {
	for _, cells := range []int{1, 5} {
		top := at(shell(spatial.V(2, 4, 1), cells), -1, 0, -0.5)
		for i, rider := range append(meshRiders, riders...) {
			for _, sunk := range []float64{0, 2e-4} {
				c, pose := newCourse(t, rider, top), rider.pose
				pose.Position.Z -= sunk
				for step := -400; step < -20; step++ {
					pose.Position.X = float64(step) * 4.9e-4
					if found := c.contacts(pose, 2e-3); !level(found, -sunk) {
						t.Errorf("%d cells: rider %d, a %s, sunk %g at x = %g: %+v", cells, i, rider.Shape, sunk, pose.Position.X, found)
						break
					}
				}
			}
		}
	}
}

// Files hold slivers, twins, fans and triangles that cross. None may give a broken point.
func TestAnySoupGivesSoundNumbers(t *testing.T) {
	for seed := range 300 * *effort {
		r := rand.New(rand.NewPCG(13, uint64(seed)))
		soup := func() body {
			s := meshtest.Soup{{{}, {X: 1}, {Y: 1}}}
			corner := func() vec {
				return spatial.V(float64(r.IntN(3)), float64(r.IntN(3)), float64(r.IntN(2))).AddScaled(randomDirection(r), [3]float64{0, 1e-6, 0.1}[r.IntN(3)])
			}
			for range r.IntN(30) {
				s = append(s, [3]vec{corner(), corner(), corner()})
			}
			g := meshtest.Geometry(s)
			if r.IntN(3) == 0 {
				g.Optimization = sdf.ConvexHull
			}
			return body{g, spatial.Pose{Position: spatial.V(0, 0, float64(r.IntN(2))), Rotation: randomRotation(r)}}
		}
		rider := soup()
		if seed%2 == 0 {
			rider.Geometry = randomGeometry(r, finiteShapes[r.IntN(6)], 1)
		}
		c := newCourse(t, rider, soup(), soup(), ground, at(flatTerrain(4, 4), 0, 0, 0.5))
		for range 3 {
			rider.pose.Position = rider.pose.Position.AddScaled(randomDirection(r), 0.01)
			for _, m := range c.contacts(rider.pose, 0.02) {
				if !(math.Abs(m.Normal.Length()-1) < 1e-6) || slices.ContainsFunc(m.Points[:m.Count], func(p Point) bool {
					return !(p.Position.Length() < 20 && p.Separation > -20 && p.Separation <= 0.02)
				}) {
					t.Fatalf("seed %d: %+v", seed, m)
				}
			}
		}
		if got := c.sweep(spatial.At(5, 1, -1)); !(got >= 0 && got <= 1) {
			t.Fatalf("seed %d: the sweep gave %g", seed, got)
		}
	}
}
