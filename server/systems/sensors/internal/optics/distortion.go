package optics

import (
	"math"
	"sync"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// distortion is the Brown-Conrady model, with its coefficients as OpenCV and ROS define them.
type distortion struct {
	k1, k2, k3, p1, p2 float64
	// center is the ray that the lens leaves where it is.
	center point
}

func (c *Camera) readDistortion(r *xmlfile.Reader) {
	d := distortion{k1: r.Float("k1", 0), k2: r.Float("k2", 0), k3: r.Float("k3", 0), p1: r.Float("p1", 0), p2: r.Float("p2", 0)}
	center := r.Floats("center")
	switch {
	case d == distortion{}:
		return
	case c.Kind != ColorCamera:
		r.Report(r.Element().Place().Warningf("<distortion> is ignored on a camera that measures depth, as in Gazebo"))
		return
	case len(center) != 0 && len(center) != 2:
		r.Report(r.Place("center").Errorf("<center> needs 2 values, found %d", len(center)).
			Advise("give fractions of the picture's width and height"))
	case len(center) == 2 && (point{center[0], center[1]}) != (point{0.5, 0.5}):
		// The default stays on the principal point, which is where camera_info says that it is.
		d.center = c.projection.ray(point{center[0] * float64(c.width), center[1] * float64(c.height)})
	}
	c.distortion = d
	c.warp = sync.OnceValue(c.newWarp)
}

// apply returns where the lens moves a point, both relative to the centre.
func (d distortion) apply(p point) point {
	xx, yy, xy := float64(p.x*p.x), float64(p.y*p.y), float64(p.x*p.y)
	rr := xx + yy
	radial := 1 + float64(rr*(d.k1+float64(rr*(d.k2+float64(rr*d.k3)))))
	return point{
		float64(p.x*radial) + float64(2*d.p1*xy) + float64(d.p2*(rr+xx+xx)),
		float64(p.y*radial) + float64(2*d.p2*xy) + float64(d.p1*(rr+yy+yy)),
	}
}

// undo finds, by Newton's method, the ray that the lens moves to seen. Beyond
// the circle where a strong barrel distortion folds back, there is none.
func (d distortion) undo(seen point) (point, bool) {
	const iterations, tolerance, nudge = 30, 1e-9, 1e-7
	target := point{seen.x - d.center.x, seen.y - d.center.y}
	p := target
	for range iterations {
		at := d.apply(p)
		right, below := d.apply(point{p.x + nudge, p.y}), d.apply(point{p.x, p.y + nudge})
		// The Jacobian is [a b; c e].
		a, c := (right.x-at.x)/nudge, (right.y-at.y)/nudge
		b, e := (below.x-at.x)/nudge, (below.y-at.y)/nudge
		determinant := float64(a*e) - float64(b*c)
		if !(determinant > 0 && a > 0) {
			break
		}
		miss := point{at.x - target.x, at.y - target.y}
		if max(math.Abs(miss.x), math.Abs(miss.y)) < tolerance {
			return point{p.x + d.center.x, p.y + d.center.y}, true
		}
		p.x -= (float64(e*miss.x) - float64(b*miss.y)) / determinant
		p.y -= (float64(a*miss.y) - float64(c*miss.x)) / determinant
	}
	return point{}, false
}
