package sdf

import (
	"math"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func readWithin(r *xmlfile.Reader, name string, fallback, low, high float64) float64 {
	value := r.Float(name, fallback)
	if value < low || value > high {
		r.Report(r.Place(name).Errorf("<%s> must be from %g to %g, found %g", name, low, high, value))
		return fallback
	}
	return value
}

func readNonNegative(r *xmlfile.Reader, name string, fallback float64) float64 {
	value := r.Float(name, fallback)
	if value < 0 {
		r.Report(r.Place(name).Errorf("<%s> must be 0 or more, found %g", name, value))
		return fallback
	}
	return value
}

// readClamped is for the values that Gazebo brings within 0 to high without a word.
func readClamped(r *xmlfile.Reader, name string, fallback, high float64) float64 {
	value := r.Float(name, fallback)
	clamped := min(max(value, 0), high)
	if clamped != value {
		r.Report(r.Place(name).Notef("<%s> is %g and is read as %g, as in Gazebo", name, value, clamped))
	}
	return clamped
}

// readMask reads a bitmask. A negative one counts down from all ones, as in C.
func readMask(r *xmlfile.Reader, name string, fallback uint32) uint32 {
	value := int64(r.Int(name, int(fallback)))
	if value < math.MinInt32 || value > math.MaxUint32 {
		r.Report(r.Place(name).Errorf("<%s> must fit in 32 bits, found %d", name, value))
		return fallback
	}
	return uint32(value & math.MaxUint32)
}

// readDirection reads a vector of any length but zero, and returns it as a unit vector.
func readDirection(r *xmlfile.Reader, name string, fallback spatial.Vec3) spatial.Vec3 {
	v := r.Vec3(name, fallback)
	// Dividing first keeps the length from overflowing or vanishing.
	largest := max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z))
	if largest == 0 {
		r.Report(r.Place(name).Errorf("<%s> of <%s> is zero, expected a direction such as 0 0 1", name, r.Element().Name()))
		return fallback
	}
	return spatial.V(v.X/largest, v.Y/largest, v.Z/largest).Normalized()
}

// checkType reports an element whose type attribute is not one of the known ones.
func checkType(r *xmlfile.Reader, found string, known []string) {
	if slices.Contains(known, found) {
		return
	}
	wrong := r.Element().Place().Errorf("the type of <%s> is %q, expected one of %s", r.Element().Name(), found, strings.Join(known, ", "))
	if nearest, ok := xmlfile.Nearest(found, known); ok {
		wrong = wrong.Advise("did you mean %q?", nearest)
	}
	r.Report(wrong)
}
