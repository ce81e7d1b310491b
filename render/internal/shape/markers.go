package shape

import (
	"math"

	"github.com/g3n/engine/gls"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// markerSize is the length of a marker, in metres.
const markerSize = 0.4

// Marker returns the wire figure that shows where a light is and where it
// points, to be released after use.
func (l *Library) Marker(light sdf.Light) Fitted {
	k := key{marker: light.Type}
	if light.Type == sdf.SpotLight && light.Spot.OuterAngle > 0 {
		k.proportion = min(light.Spot.OuterAngle/2, math.Pi/2)
	}
	rotation := spatial.NoRotation()
	if light.Type != sdf.PointLight && light.Direction.Length() > 0 {
		rotation = spatial.Between(spatial.V(0, 0, 1), light.Direction.Normalized())
	}
	figure := l.acquire(k, func() *Mesh { return newMarker(k.marker, k.proportion) })
	return Fitted{Mesh: figure, Scale: spatial.V(markerSize, markerSize, markerSize), Rotation: rotation}
}

// newMarker returns a figure that points along Z.
func newMarker(light sdf.LightType, halfAngle float64) *Mesh {
	build := func(int, float64) (o outline) {
		switch light {
		case sdf.DirectionalLight:
			o.parallelRays()
		case sdf.SpotLight:
			o.beam(halfAngle)
		default:
			o.globe()
		}
		return o
	}
	return &Mesh{Mode: gls.LINES, HalfSize: spatial.V(1, 1, 1), build: build}
}

var (
	unitX, unitY, unitZ = spatial.V(1, 0, 0), spatial.V(0, 1, 0), spatial.V(0, 0, 1)
	compass             = [...]spatial.Vec3{unitX, unitY, unitX.Neg(), unitY.Neg()}
)

func (o *outline) parallelRays() {
	const radius = 0.4
	o.circle(spatial.Vec3{}, unitX.Scale(radius), unitY.Scale(radius))
	for _, side := range compass {
		o.line(side.Scale(radius), side.Scale(radius).Add(unitZ))
	}
}

func (o *outline) beam(halfAngle float64) {
	radius, length := math.Sincos(halfAngle)
	o.circle(unitZ.Scale(length), unitX.Scale(radius), unitY.Scale(radius))
	for _, side := range compass {
		o.line(spatial.Vec3{}, unitZ.Scale(length).AddScaled(side, radius))
	}
}

func (o *outline) globe() {
	x, y, z := unitX.Scale(0.3), unitY.Scale(0.3), unitZ.Scale(0.3)
	o.circle(spatial.Vec3{}, x, y)
	o.circle(spatial.Vec3{}, y, z)
	o.circle(spatial.Vec3{}, z, x)
}

func (o *outline) circle(centre, u, v spatial.Vec3) {
	const sides = 24
	corner := func(i int) spatial.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		return centre.AddScaled(u, cos).AddScaled(v, sin)
	}
	for i := range sides {
		o.line(corner(i), corner(i+1))
	}
}

func (o *outline) line(from, to spatial.Vec3) {
	for _, end := range [...]spatial.Vec3{from, to} {
		o.indices.Append(uint32(len(o.positions) / 3))
		o.addVertex(end, unitZ)
	}
}
