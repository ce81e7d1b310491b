// Package geomagnetism gives the Earth's magnetic field.
package geomagnetism

import (
	"math"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const degrees = 8

// coefficients are Gauss's g and h in nanoteslas, by degree and order, of the World Magnetic
// Model for 2020.0, which NOAA and the British Geological Survey put in the public domain.
// The degrees above 8 add under 1% to the field, and are left out.
var coefficients = [degrees + 1][][2]float64{
	1: {{-29404.5, 0}, {-1450.7, 4652.9}},
	2: {{-2500.0, 0}, {2982.0, -2991.6}, {1676.8, -734.8}},
	3: {{1363.9, 0}, {-2381.0, -82.2}, {1236.2, 241.8}, {525.7, -542.9}},
	4: {{903.1, 0}, {809.4, 282.0}, {86.2, -158.4}, {-309.4, 199.8}, {47.9, -350.1}},
	5: {{-234.4, 0}, {363.1, 47.7}, {187.8, 208.4}, {-140.7, -121.3}, {-151.2, 32.2}, {13.7, 99.1}},
	6: {{65.9, 0}, {65.6, -19.1}, {73.0, 25.0}, {-121.5, 52.7}, {-36.2, -64.4}, {13.5, 9.0}, {-64.7, 68.1}},
	7: {{80.6, 0}, {-76.8, -51.4}, {-8.3, -16.8}, {56.5, 2.3}, {15.8, 23.5}, {6.4, -2.2}, {-7.2, -27.2}, {9.8, -1.9}},
	8: {{23.6, 0}, {9.8, 8.4}, {-17.5, -15.3}, {-0.4, 12.8}, {-21.1, -11.8}, {15.3, 14.9}, {13.7, 3.6}, {-16.5, -6.9}, {-0.3, 2.8}},
}

// Field returns the field to the north, east and down, in teslas, at a place on the Earth.
func Field(at sdf.Location) spatial.Vec3 {
	const radiansPerDegree, referenceRadius, nanotesla = math.Pi / 180, 6371200.0, 1e-9
	point := sdf.Earth().Centred(at)
	radius := point.Length()
	// The sine and cosine of the latitude as seen from the centre. At a pole the east has no direction.
	sin, cos := point.Z/radius, max(spatial.V(point.X, point.Y, 0).Length()/radius, 1e-9)
	sinLongitude, cosLongitude := spatial.Sincos(float64(at.Longitude * radiansPerDegree))
	ratio := referenceRadius / radius

	var field spatial.Vec3
	diagonal, sinM, cosM, firstScale := legendre{1, 0}, 0.0, 1.0, float64(ratio*ratio)
	for m := 0; m <= degrees; m++ {
		previous, p, scale := legendre{}, diagonal, firstScale
		for n := m; n <= degrees; n++ {
			if n > 0 {
				g, h := coefficients[n][m][0], coefficients[n][m][1]
				even, odd := float64(g*cosM)+float64(h*sinM), float64(g*sinM)-float64(h*cosM)
				field = field.AddScaled(spatial.V(-even*p.slope, float64(m)*odd*p.value/cos, -float64(n+1)*even*p.value), scale)
			}
			previous, p, scale = p, p.nextDegree(previous, n+1, m, sin, cos), scale*ratio
		}
		diagonal, firstScale = diagonal.nextOrder(m+1, sin, cos), firstScale*ratio
		sinM, cosM = float64(sinM*cosLongitude)+float64(cosM*sinLongitude), float64(cosM*cosLongitude)-float64(sinM*sinLongitude)
	}
	// From the vertical through the centre to that of the ellipsoid.
	tilt := float64(at.Latitude*radiansPerDegree) - spatial.Atan2(sin, cos)
	return spatial.RPY(0, tilt, 0).Rotate(field).Scale(nanotesla)
}

// legendre is a Schmidt semi-normalised Legendre function of the latitude's sine, and its derivative by the latitude.
type legendre struct{ value, slope float64 }

// nextDegree returns the function of degree n and order m from those of the two degrees before.
func (p legendre) nextDegree(before legendre, n, m int, sin, cos float64) legendre {
	a, b, c := float64(2*n-1), math.Sqrt(float64((n-1)*(n-1)-m*m)), math.Sqrt(float64(n*n-m*m))
	return legendre{
		(float64(a*sin*p.value) - float64(b*before.value)) / c,
		(float64(a*(float64(sin*p.slope)+float64(cos*p.value))) - float64(b*before.slope)) / c,
	}
}

// nextOrder returns the function of degree and order m from that of m-1.
func (p legendre) nextOrder(m int, sin, cos float64) legendre {
	k := 1.0
	if m > 1 {
		k = math.Sqrt(float64(2*m-1) / float64(2*m))
	}
	return legendre{k * cos * p.value, k * (float64(cos*p.slope) - float64(sin*p.value))}
}
