package facet

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/physics/rigid/internal/meshtest"
	"github.com/pergola-sim/pergola/server/spatial"
)

func newMesh(t testing.TB, soups ...meshtest.Soup) *Mesh {
	t.Helper()
	m, err := NewMesh(slices.Values(slices.Concat(soups...)))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func randomPoint(r *rand.Rand) vec {
	return spatial.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64())
}

func TestWeldingDropsWhatHasNoAreaOrComesTwice(t *testing.T) {
	cube := meshtest.Box(1, 2, 3, 2)
	m := newMesh(t, cube, cube.InsideOut(), cube.At(1e-9, 0, 0), meshtest.Soup{{{}, {}, {}}, {{}, {X: 0.1}, {X: 0.2}}})
	if area, volume := m.Measure(); len(m.faces) != 48 || math.Abs(area-22) > 1e-9 || math.Abs(volume-6) > 1e-9 || m.BendsInward() {
		t.Errorf("%d faces, area %g and volume %g, want a convex 48, 22 and 6", len(m.faces), area, volume)
	}
	if !newMesh(t, meshtest.Torus(1, 0.3, 8)).BendsInward() {
		t.Error("a torus is taken for convex")
	}
}

func TestMeshesWithoutAreaAreRefused(t *testing.T) {
	for _, soup := range []meshtest.Soup{nil, {{{}, {X: 1}, {X: 2}}}, {{{}, {X: 1}, {Y: math.NaN()}}}, {{{}, {X: 1e308}, {Y: -1e308}}}} {
		if _, err := NewMesh(slices.Values(soup)); err == nil {
			t.Errorf("%v is accepted", soup)
		}
	}
}

func TestWingPassesOverAnInnerWall(t *testing.T) {
	m := newMesh(t, meshtest.Box(1, 1, 1, 1).At(-0.5, 0, -0.5), meshtest.Box(1, 1, 1, 1).At(0.5, 0, -0.5))
	var tri Triangle
	seen := 0
	for id := range m.faces {
		m.Triangle(int32(id), &tri)
		for i, from := range tri.At {
			if to := tri.At[(i+1)%3]; tri.Normal().Z == 1 && from.X == 0 && to.X == 0 {
				if seen++; m.Vertex(tri.Wings[i]).Z != 0 {
					t.Errorf("the wing of %v is %v, want one on the top", tri.At, m.Vertex(tri.Wings[i]))
				}
			}
		}
	}
	if seen != 2 {
		t.Errorf("%d top faces meet the wall, want 2", seen)
	}
}

// A grid must be indistinguishable from the mesh of its own triangles.
func TestGridAgreesWithItsMesh(t *testing.T) {
	g := meshtest.Heightmap(4, 7, func(x, y float64) float64 { return 0.5 + math.Sin(2*x)*math.Cos(y)/2 })
	grid, err := NewGrid(g.Heightmap, g.Size)
	if err != nil {
		t.Fatal(err)
	}
	m := newMesh(t, meshtest.Sheet(7, 7, func(u, v float64) vec {
		return g.Heightmap.Point(int(math.Round(7*u)), int(math.Round(7*v)), g.Size)
	}))
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var region Region
		turn := spatial.AxisAngle(randomPoint(r).Normalized(), r.Float64()*7).Matrix()
		region.Set(randomPoint(r), &[3]vec{turn.X, turn.Y, turn.Z}, spatial.V(r.Float64(), r.Float64(), r.Float64()))
		fromGrid, fromMesh := describe(grid, &region), describe(m, &region)
		for _, points := range inside(m, &region) {
			if fromGrid[points] != fromMesh[points] || fromGrid[points] == [3]vec{} || !grid.Reaches(&region) || !m.Reaches(&region) {
				t.Fatalf("triangle %v has wings %v in the grid and %v in the mesh", points, fromGrid[points], fromMesh[points])
			}
		}
	}
}

// describe returns the wings of the triangles near a region.
func describe(s Surface, r *Region) map[[3]vec][3]vec {
	found := map[[3]vec][3]vec{}
	var t Triangle
	for _, id := range s.Near(r, nil) {
		s.Triangle(id, &t)
		wings := [3]vec{{Z: -9}, {Z: -9}, {Z: -9}}
		for i, wing := range t.Wings {
			if wing != NoWing {
				wings[i] = s.Vertex(wing)
			}
		}
		found[t.At] = wings
	}
	return found
}

// inside returns, by brute force, the triangles with a corner or their middle in a region.
func inside(m *Mesh, r *Region) (found [][3]vec) {
	holds := func(p vec) bool {
		p = p.Sub(r.centre)
		return math.Abs(p.Dot(r.axes[0])) < r.half[0] && math.Abs(p.Dot(r.axes[1])) < r.half[1] && math.Abs(p.Dot(r.axes[2])) < r.half[2]
	}
	for i := range m.faces {
		if a, b, c := m.corners(&m.faces[i]); slices.ContainsFunc([]vec{a, b, c, a.Add(b).Add(c).Scale(1.0 / 3)}, holds) {
			found = append(found, [3]vec{a, b, c})
		}
	}
	return found
}

func TestHullHoldsEveryPointAndClimbsToTheTop(t *testing.T) {
	for seed := range 120 {
		r := rand.New(rand.NewPCG(3, uint64(seed)))
		turn := spatial.AxisAngle(randomPoint(r).Normalized(), float64(seed%2))
		points := make([]vec, 8+r.IntN(400))
		for i := range points {
			switch p := randomPoint(r); seed % 3 {
			case 0:
				points[i] = p
			case 1:
				points[i] = p.Normalized()
			default: // many twins, and many in a line or a plane
				points[i] = spatial.V(float64(r.IntN(4)), float64(r.IntN(4)), float64(r.IntN(4)))
			}
			points[i] = turn.Rotate(points[i])
		}
		hull := NewHull(points)
		for _, f := range hull.Faces {
			if top := height(points, f.Normal); math.Abs(top-f.Centre.Dot(f.Normal)) > 1e-3 || len(f.Corners) < 3 {
				t.Fatalf("seed %d: the points reach %g along the normal of %+v", seed, top, f)
			}
		}
		for range 100 {
			d := randomPoint(r).Normalized()
			if got, want := hull.Vertices[hull.Support(d)].Dot(d), height(points, d); math.Abs(got-want) > 2e-5 {
				t.Fatalf("seed %d: the hull reaches %g along %v, want %g", seed, got, d, want)
			}
		}
	}
}

func height(points []vec, d vec) float64 {
	top := math.Inf(-1)
	for _, p := range points {
		top = max(top, p.Dot(d))
	}
	return top
}

func TestHullMergesFlatFaces(t *testing.T) {
	turn := spatial.RPY(0.3, 0.5, 0.7)
	for faces, soup := range map[int]meshtest.Soup{
		6:  meshtest.Box(1, 2, 3, 5),
		34: meshtest.Lathe(32, [2]float64{0, 0}, [2]float64{1, 0}, [2]float64{1, 1}, [2]float64{0, 1}),
	} {
		var points []vec
		for _, p := range newMesh(t, soup).Vertices() {
			points = append(points, turn.Rotate(p))
		}
		if got := len(NewHull(points).Faces); got != faces {
			t.Errorf("%d faces, want %d", got, faces)
		}
	}
	var sheet []vec
	for _, p := range newMesh(t, meshtest.Floor(1, 3)).Vertices() {
		sheet = append(sheet, turn.Rotate(p))
	}
	if NewHull(sheet) != nil || NewHull(sheet[:2]) != nil || NewHull(nil) != nil {
		t.Error("points with no volume have a hull")
	}
}

func BenchmarkPrepare(b *testing.B) {
	soup := meshtest.Torus(1, 0.3, 160)
	b.Run("mesh of 102400 triangles", func(b *testing.B) {
		for b.Loop() {
			newMesh(b, soup)
		}
	})
	b.Run("its hull", func(b *testing.B) {
		points := newMesh(b, soup).Vertices()
		for b.Loop() {
			NewHull(points)
		}
	})
}
