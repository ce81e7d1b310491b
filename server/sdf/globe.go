package sdf

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const radiansPerDegree = math.Pi / 180

// Planet is an ellipsoid, given by its half axes in metres.
type Planet struct{ Equatorial, Polar float64 }

// Earth returns the ellipsoid of WGS 84.
func Earth() Planet { return Planet{6378137, 6356752.314245} }

// Moon returns the ellipsoid of selenographic coordinates.
func Moon() Planet { return Planet{1738100, 1736000} }

// Location is a place on a planet, in degrees and metres above the ellipsoid.
type Location struct{ Latitude, Longitude, Elevation float64 }

// Globe describes <spherical_coordinates>: where the world's origin is on a planet.
type Globe struct {
	Planet Planet
	Origin Location
	// Heading is the turn from east to the world's X axis, in degrees anticlockwise.
	Heading float64
}

// Position returns the point of the world that is at a location.
func (g Globe) Position(location Location) spatial.Vec3 {
	offset := g.Planet.Centred(location).Sub(g.Planet.Centred(g.Origin))
	return g.Rotation().Inverse().Rotate(offset)
}

// Location returns where on the planet a point of the world is.
func (g Globe) Location(position spatial.Vec3) Location {
	return g.Planet.locate(g.Planet.Centred(g.Origin).Add(g.Rotation().Rotate(position)))
}

// Rotation returns the turn of the world's axes in the planet's frame.
func (g Globe) Rotation() spatial.Quat {
	// Turns that take east, north and up to the planet's own axes.
	upright := spatial.RPY(float64((90-g.Origin.Latitude)*radiansPerDegree), 0, float64((90+g.Origin.Longitude)*radiansPerDegree))
	return upright.Mul(spatial.RPY(0, 0, float64(g.Heading*radiansPerDegree)))
}

// locate undoes Centred. Each round makes the latitude's error smaller by the squared eccentricity.
func (p Planet) locate(point spatial.Vec3) Location {
	const rounds = 64
	flat := 1 - float64(p.Polar*p.Polar)/float64(p.Equatorial*p.Equatorial)
	across := spatial.V(point.X, point.Y, 0).Length()
	// The normal through the point meets the axis at this depth below the centre.
	depth, curvature, distance := 0.0, 0.0, 0.0
	for range rounds {
		distance = spatial.V(across, 0, point.Z+depth).Length()
		sin := (point.Z + depth) / max(distance, math.SmallestNonzeroFloat64)
		curvature = p.Equatorial / math.Sqrt(1-float64(flat*sin*sin))
		last := depth
		if depth = float64(flat * curvature * sin); math.Abs(depth-last) < 1e-9 {
			break
		}
	}
	return Location{
		Latitude:  spatial.Atan2(point.Z+depth, across) / radiansPerDegree,
		Longitude: spatial.Atan2(point.Y, point.X) / radiansPerDegree,
		Elevation: distance - curvature,
	}
}

// Centred returns a location in the planet's frame: X through longitude zero, Z north.
func (p Planet) Centred(l Location) spatial.Vec3 {
	sinLat, cosLat := spatial.Sincos(float64(l.Latitude * radiansPerDegree))
	sinLon, cosLon := spatial.Sincos(float64(l.Longitude * radiansPerDegree))
	squash := float64(p.Polar*p.Polar) / float64(p.Equatorial*p.Equatorial)
	curvature := p.Equatorial / math.Sqrt(1-float64((1-squash)*sinLat*sinLat))
	across := (curvature + l.Elevation) * cosLat
	return spatial.V(float64(across*cosLon), float64(across*sinLon), float64((float64(curvature*squash)+l.Elevation)*sinLat))
}

func readGlobe(world *xmlfile.Reader) *Globe {
	if !world.Has("spherical_coordinates") {
		return nil
	}
	r := world.Child("spherical_coordinates")
	globe := &Globe{
		Planet:  Earth(),
		Origin:  Location{r.Float("latitude_deg", 0), r.Float("longitude_deg", 0), r.Float("elevation", 0)},
		Heading: r.Float("heading_deg", 0),
	}
	switch model := r.String("surface_model", "EARTH_WGS84"); model {
	case "EARTH_WGS84":
	case "MOON_SCS":
		globe.Planet = Moon()
	case "CUSTOM_SURFACE":
		globe.Planet = Planet{r.Float("surface_axis_equatorial", 0), r.Float("surface_axis_polar", 0)}
		if globe.Planet.Equatorial <= 0 || globe.Planet.Polar <= 0 {
			r.Report(r.Place("surface_model").Errorf("CUSTOM_SURFACE needs a positive <surface_axis_equatorial> and <surface_axis_polar>"))
		}
	default:
		r.Report(r.Place("surface_model").Warningf("<surface_model> is %q, so the Earth is used", model).
			Advise("write EARTH_WGS84, MOON_SCS or CUSTOM_SURFACE"))
	}
	return globe
}
