package visualizelidar

import (
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// style is how a scan is drawn, in the order of the card's buttons.
type style int

const (
	rays style = iota
	points
	strips
	hidden
)

// styleNames are the values of <visual_type>.
var styleNames = []string{rays: "rays", points: "points", strips: "strips", hidden: "none"}

const (
	// mostRays is how many rays are drawn as lines, beyond which they would merge into a wall. Every hit has its dot.
	mostRays = 1500
	// mostSheets is how many of a scan's rings are filled in, as each covers much of the picture.
	mostSheets = 3
	// longestMiss stands in, in metres, for a range that has no end.
	longestMiss = 1000
)

// look is what the user has chosen.
type look struct {
	style   style
	misses  bool
	dotSize float64
}

// sweep is a scan as points in the sensor's frame, ring by ring.
type sweep struct {
	columns, rings int
	// ends are where the rays hit, or where their range ends. One that has no reading ends at the sensor.
	ends []spatial.Vec3
	hit  []bool

	hits              []spatial.Vec3
	nearest, farthest float64
}

func newSweep(scan *msgs.LaserScan) (*sweep, error) {
	ranges := scan.GetRanges()
	s := &sweep{columns: int(scan.GetCount()), rings: max(int(scan.GetVerticalCount()), 1), nearest: math.Inf(1)}
	if s.columns == 0 {
		s.columns = len(ranges) / s.rings
	}
	if uint64(s.columns)*uint64(s.rings) != uint64(len(ranges)) || len(ranges) == 0 {
		return nil, fmt.Errorf("a scan of %d by %d rays has %d ranges", s.columns, s.rings, len(ranges))
	}
	yaws := angles(scan.GetAngleMin(), scan.GetAngleMax(), scan.GetAngleStep(), s.columns)
	pitches := angles(scan.GetVerticalAngleMin(), scan.GetVerticalAngleMax(), scan.GetVerticalAngleStep(), s.rings)
	s.ends, s.hit = make([]spatial.Vec3, len(ranges)), make([]bool, len(ranges))
	reach := scan.GetRangeMax()
	if !(reach > 0 && reach < longestMiss) {
		reach = longestMiss
	}
	for i, distance := range ranges {
		yaw, pitch := yaws[i%s.columns], pitches[i/s.columns]
		direction := spatial.V(pitch.cos*yaw.cos, pitch.cos*yaw.sin, pitch.sin)
		switch {
		case math.IsInf(distance, 1) || scan.GetRangeMax() > 0 && distance > scan.GetRangeMax():
			s.ends[i] = direction.Scale(reach)
		case distance >= max(scan.GetRangeMin(), 0):
			s.ends[i], s.hit[i] = direction.Scale(distance), true
			s.hits, s.nearest, s.farthest = append(s.hits, s.ends[i]), min(s.nearest, distance), max(s.farthest, distance)
		}
	}
	return s, nil
}

type angle struct{ sin, cos float64 }

func angles(first, last, step float64, count int) []angle {
	if count > 1 && last != first {
		step = (last - first) / float64(count-1)
	} else if count == 1 {
		step = 0
	}
	all := make([]angle, count)
	for i := range all {
		all[i].sin, all[i].cos = math.Sincos(first + step*float64(i))
	}
	return all
}

var beam = sdf.Color{R: 0.02, G: 0.2, B: 1, A: 1}

// shapes returns the sweep's shapes, in the sensor's frame.
func (s *sweep) shapes(l look) (shapes []overlay.Shape) {
	switch l.style {
	case hidden:
		return nil
	case rays:
		shapes = append(shapes, overlay.Shape{Form: overlay.Lines{Points: s.lines(true)}, Color: overlay.Faded(beam, 0.35)})
		if l.misses {
			shapes = append(shapes, overlay.Shape{Form: overlay.Lines{Points: s.lines(false)}, Color: overlay.Faded(beam, 0.12)})
		}
	case strips:
		shapes = append(shapes, overlay.Shape{Form: overlay.Triangles{Points: s.sheets(true)}, Color: overlay.Faded(beam, 0.25)})
		if l.misses {
			shapes = append(shapes, overlay.Shape{Form: overlay.Triangles{Points: s.sheets(false)}, Color: overlay.Faded(beam, 0.08)})
		}
	case points:
	}
	colors := make([]sdf.Color, len(s.hits))
	for i, hit := range s.hits {
		colors[i] = shade((hit.Length() - s.nearest) / max(s.farthest-s.nearest, 1e-3))
	}
	return append(shapes, overlay.Shape{Form: overlay.Dots{Points: s.hits, Colors: colors, Size: l.dotSize}})
}

// shade runs from orange, at 0, through magenta to blue.
func shade(share float64) sdf.Color {
	rest := 1 - share
	return sdf.Color{R: 0.02 + 0.98*rest*rest + 1.2*share*rest*rest, G: 0.22*rest*rest*rest*rest + 0.08*share*share, B: share * 0.9, A: 1}
}

// lines returns the rays that hit, or those that do not.
func (s *sweep) lines(hit bool) (ends []spatial.Vec3) {
	every := (len(s.ends) + mostRays - 1) / mostRays
	for i, end := range s.ends {
		if s.hit[i] == hit && (i%s.columns+i/s.columns)%every == 0 {
			ends = append(ends, spatial.Vec3{}, end)
		}
	}
	return ends
}

// sheets returns the triangles between neighbouring rays that both hit, or between all others.
func (s *sweep) sheets(hit bool) (corners []spatial.Vec3) {
	count := min(s.rings, mostSheets)
	for sheet := range count {
		first := sheet * (s.rings - 1) / max(count-1, 1) * s.columns
		for i := first; i < first+s.columns-1; i++ {
			if (s.hit[i] && s.hit[i+1]) == hit {
				corners = append(corners, spatial.Vec3{}, s.ends[i], s.ends[i+1])
			}
		}
	}
	return corners
}
