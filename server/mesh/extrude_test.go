package mesh

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/spatial"
)

func square(x, y, side float64) Polyline {
	return Polyline{Points: [][2]float64{{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}}, Height: 2}
}

func extrude(t *testing.T, polylines ...Polyline) *Mesh {
	t.Helper()
	m, err := Extrude(polylines)
	if err != nil {
		t.Fatal(err)
	}
	checkPromises(t, m)
	return m
}

func TestExtrusionNestsHolesAndIslands(t *testing.T) {
	clockwise := square(0, 0, 10)
	slices.Reverse(clockwise.Points)
	clockwise.Points = append(clockwise.Points, clockwise.Points[0])
	m := extrude(t, square(2, 2, 1), square(1, 1, 3), clockwise, square(5, 1, 3), square(5, 5, 3), square(20, 0, 1))
	const top, edge = 100 - 3*9 + 1 + 1, 40 + 3*12 + 4 + 4
	_, surface := areas(m)
	expectEqual(t, "volume and surface", []float64{m.Solid().Volume, surface}, []float64{2 * top, 2*top + 2*edge})
	expectBounds(t, m, v(0, 0, 0), v(21, 10, 2))
}

// A triangle that strays outside the outline, or is turned over, adds to the surface.
func TestExtrusionOfAnyStarWithHolesHasTheRightSurface(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var want float64
		star := func(x, y, least, most, sign float64) (p Polyline) {
			radii := rapid.SliceOfN(rapid.IntRange(0, 4), 8, 24).Draw(rt, "radii")
			for i, step := range radii {
				sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(radii)))
				radius := least + (most-least)*float64(step)/4
				p.Points = append(p.Points, [2]float64{x + radius*cos, y + radius*sin})
			}
			for i, a := range p.Points {
				b := p.Points[(i+1)%len(p.Points)]
				want += sign*(a[0]*b[1]-a[1]*b[0]) + math.Hypot(b[0]-a[0], b[1]-a[1])
			}
			p.Height = 1
			return p
		}
		polylines := []Polyline{star(0, 0, 8, 20, 1)}
		for _, cell := range rapid.SliceOfDistinct(rapid.IntRange(0, 8), rapid.ID).Draw(rt, "holes") {
			polylines = append(polylines, star(float64(cell%3-1)*3, float64(cell/3-1)*3, 0.3, 1.4, -1))
		}
		m, err := Extrude(polylines)
		if err != nil {
			rt.Fatal(err)
		}
		if _, got := areas(m); math.Abs(got-want) > 1e-9*want {
			rt.Fatalf("the surface is %v, want %v", got, want)
		}
	})
}

func TestExtrusionRefusesWhatEnclosesNothing(t *testing.T) {
	for cause, polyline := range map[string]Polyline{
		"at least 3 points": {Points: [][2]float64{{0, 0}, {1, 1}, {2, 2}}, Height: 1},
		"height":            {Points: square(0, 0, 1).Points},
		"finite":            square(0, 0, 1e300),
	} {
		_, err := Extrude([]Polyline{polyline})
		expectError(t, err, cause)
	}
}

func TestSolidOfAWedgeFarFromTheOrigin(t *testing.T) {
	wedge := extrude(t, Polyline{Points: [][2]float64{{1000, 0}, {1003, 0}, {1000, 6}}, Height: 2})
	want := Solid{Volume: 18, Centre: v(1001, 2, 1), Spread: spatial.Mat3{X: v(9.0/18, -18.0/36, 0), Y: v(-18.0/36, 36.0/18, 0), Z: v(0, 0, 4.0/12)}}
	expectEqual(t, "solid", wedge.Solid(), want)

	part := wedge.Parts[0]
	part.Indices = slices.Clone(part.Indices)
	slices.Reverse(part.Indices)
	expectEqual(t, "inside out", (&Mesh{Parts: []Part{part}}).Solid(), want)
	part.Indices = part.Indices[3:]
	expectEqual(t, "open", (&Mesh{Parts: []Part{part}}).Solid(), Solid{})
}

func TestMirroredTrianglesStillFaceOutwards(t *testing.T) {
	cube := extrude(t, square(0, 0, 2))
	for _, scale := range []spatial.Vec3{v(-1, 1, 3), v(-1, -1, 3), v(-1, -1, -3)} {
		var volume float64
		for c := range cube.Triangles(scale) {
			volume += c[0].Dot(c[1].Cross(c[2])) / 6
		}
		expectEqual(t, "signed volume", volume, 24)
	}
}

func TestTubeThatIsOpenAtBothEndsIsNoSolid(t *testing.T) {
	for _, length := range []float64{0.1, 2, 500} {
		outline := square(0, 0, 2)
		outline.Height = length
		part := extrude(t, outline).Parts[0]
		part.Indices = part.Indices[:4*2*3] // the walls come first
		for _, turn := range []spatial.Quat{spatial.NoRotation(), spatial.RPY(0.6, 0.8, 0.3)} {
			expectEqual(t, "solid", (&Mesh{Parts: []Part{part.transformed(rotation(turn))}}).Solid(), Solid{})
		}
	}
}

func TestSmallGapLeavesASolid(t *testing.T) {
	var outline Polyline
	for i := range 200 {
		sin, cos := spatial.Sincos(float64(i) * 1.8 * radiansPerDegree)
		outline.Points, outline.Height = append(outline.Points, [2]float64{cos, sin}), 2
	}
	whole := extrude(t, outline)
	part := whole.Parts[0]
	part.Indices = part.Indices[6:]
	// One wall of the 200 takes its pyramid along.
	expectEqual(t, "volume", (&Mesh{Parts: []Part{part}}).Solid().Volume, whole.Solid().Volume*(1-2.0/3/200))
}
