package wind

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// field says how strongly the wind drags at each place: the force is this many times
// the link's mass times the wind's speed past it. The first piece that holds a place counts.
type field []piece

// piece is scale·(p(x) + q(y) + r(z)) within a box.
type piece struct {
	bounds [3]interval
	scale  float64
	cubics [3][]float64
}

// interval includes both ends.
type interval struct{ low, high float64 }

func readField(params *xmlfile.Reader) (f field) {
	if !params.Has("when") {
		return field{readPiece(params)}
	}
	for _, when := range params.Children("when") {
		f = append(f, readPiece(when))
	}
	return f
}

func readPiece(params *xmlfile.Reader) (p piece) {
	for i, axis := range []string{"x", "y", "z"} {
		p.bounds[i] = interval{readBound(params, axis+"g", math.Inf(-1)), readBound(params, axis+"l", math.Inf(1))}
	}
	if len(params.Element().Children("")) == 0 {
		// Gazebo squares a plain number, and its users' worlds are tuned to that.
		p.scale = params.Float("", 1)
		p.cubics[0] = []float64{p.scale}
		return p
	}
	p.scale = params.Float("k", 1)
	for i, name := range []string{"px", "qy", "rz"} {
		if p.cubics[i] = params.Floats(name); params.Has(name) && len(p.cubics[i]) != 4 {
			params.Report(params.Place(name).Errorf("<%s> needs four numbers", name).Advise("give a cubic's coefficients, the highest power first"))
		}
	}
	return p
}

// readBound reads one of a pair of attributes such as xge and xgt.
func readBound(params *xmlfile.Reader, prefix string, unbounded float64) float64 {
	inclusive, exclusive := params.Attr(prefix+"e"), params.Attr(prefix+"t")
	if exclusive.Element() == nil {
		return inclusive.Limit("", unbounded)
	}
	if inclusive.Element() != nil {
		params.Report(params.Element().Place().Errorf("<when> has both %[1]se and %[1]st", prefix).Advise("keep one"))
	}
	return math.Nextafter(exclusive.Limit("", unbounded), -unbounded)
}

func (f field) at(place spatial.Vec3) float64 {
	coordinates := [3]float64{place.X, place.Y, place.Z}
	for i := range f {
		if value, inside := f[i].at(coordinates); inside {
			return value
		}
	}
	return 0
}

func (p *piece) at(coordinates [3]float64) (sum float64, inside bool) {
	for axis, x := range coordinates {
		if x < p.bounds[axis].low || x > p.bounds[axis].high {
			return 0, false
		}
		value := 0.0
		for _, coefficient := range p.cubics[axis] {
			value = float64(value*x) + coefficient
		}
		sum += value
	}
	return p.scale * sum, true
}
