package lidar

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// maxRays is about a hundred times the most that a real lidar sends in a sweep.
const maxRays = 1 << 24

// settings is a <lidar> or a <ray>, less its noise.
type settings struct {
	across, up fan
	near, far  float64
	mask       uint32
}

// fan is evenly spaced angles, from least to most.
type fan struct {
	count       int
	least, most float64
}

func (f fan) step() float64 {
	if f.count == 1 {
		return 0
	}
	return (f.most - f.least) / float64(f.count-1)
}

// readSettings gives its problems to the reader.
func readSettings(r *xmlfile.Reader) settings {
	scan, limits := r.Child("scan"), r.Child("range")
	s := settings{
		across: readFan(scan.Child("horizontal"), 640), up: readFan(scan.Child("vertical"), 1),
		near: limits.Float("min", 0), far: limits.Float("max", 0),
	}
	if s.across.count > maxRays/s.up.count || s.up.count > math.MaxUint16+1 {
		r.Report(r.Place("scan").Errorf("a scan of %d by %d rays is too large", s.across.count, s.up.count).
			Advise("give at most %d in all, in at most %d rows", maxRays, math.MaxUint16+1))
	}
	if s.near < 0 || s.far <= s.near {
		r.Report(r.Place("range").Errorf("the lidar's <range> is from %g to %g", s.near, s.far).Advise("give a <min> of 0 or more, and a greater <max>"))
	}
	if limits.Float("resolution", 0) != 0 {
		r.Report(limits.Place("resolution").Notef("<resolution> in <range> is ignored, as in Gazebo").Advise("to round ranges, give <noise> a <precision>"))
	}
	mask := r.Int("visibility_mask", math.MaxUint32)
	if mask < 0 || mask > math.MaxUint32 {
		r.Report(r.Place("visibility_mask").Errorf("<visibility_mask> is %d, expected 0 to %d", mask, math.MaxUint32))
	}
	s.mask = uint32(mask)
	return s
}

func readFan(r *xmlfile.Reader, samples int) fan {
	f := fan{least: r.Float("min_angle", 0), most: r.Float("max_angle", 0)}
	samples, resolution := r.Int("samples", samples), r.Float("resolution", 1)
	if samples < 1 || resolution < 0 {
		r.Report(r.Place("samples").Errorf("<samples> is %d and <resolution> is %g, expected more than 0", samples, resolution))
	}
	if !(f.most-f.least >= 0) || math.IsInf(f.most-f.least, 0) {
		r.Report(r.Place("max_angle").Errorf("the angles run from %g to %g, expected radians from the lesser to the greater", f.least, f.most))
	}
	const slack = 1e-9 // 100 samples at a resolution of 0.29 are 29
	f.count = int(min(max(float64(float64(samples)*resolution)+slack, 1), maxRays+1))
	return f
}

// directions returns the rays in the sensor's frame, row by row from the lowest, each from right to left.
func (s *settings) directions() []spatial.Vec3 {
	rays := make([]spatial.Vec3, 0, s.across.count*s.up.count)
	for row := range s.up.count {
		rise, run := spatial.Sincos(s.up.least + float64(float64(row)*s.up.step()))
		for column := range s.across.count {
			sin, cos := spatial.Sincos(s.across.least + float64(float64(column)*s.across.step()))
			rays = append(rays, spatial.V(run*cos, run*sin, rise))
		}
	}
	return rays
}
