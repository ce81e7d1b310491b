package optics

import (
	"cmp"
	"math"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// pinhole is a camera matrix, in pixels. The top left pixel spans (0, 0) to (1, 1).
type pinhole struct{ fx, fy, cx, cy, skew float64 }

// point is a place in a picture, or on the plane one metre ahead: x is to the right and y is down.
type point struct{ x, y float64 }

func pixelCenter(column, row int) point { return point{float64(column) + 0.5, float64(row) + 0.5} }

// ray returns the point one metre ahead that is seen at a place in the picture.
func (p pinhole) ray(at point) point {
	y := (at.y - p.cy) / p.fy
	return point{(at.x - p.cx - float64(p.skew*y)) / p.fx, y}
}

// project undoes ray.
func (p pinhole) project(ray point) point {
	return point{p.cx + float64(p.fx*ray.x) + float64(p.skew*ray.y), p.cy + float64(p.fy*ray.y)}
}

// readLens follows Gazebo: <projection> overrides <intrinsics>, which overrides the field of view.
func (c *Camera) readLens(r *xmlfile.Reader) {
	const defaultFieldOfView = 1.047
	fieldOfView := r.Float("horizontal_fov", defaultFieldOfView)
	if fieldOfView < minFieldOfView || fieldOfView >= math.Pi {
		r.Report(r.Place("horizontal_fov").Errorf("<horizontal_fov> is %g", fieldOfView).
			Advise("give radians, from %g to less than π", minFieldOfView))
		fieldOfView = defaultFieldOfView
	}
	sin, cos := spatial.Sincos(fieldOfView / 2)
	focal := float64(c.width) / 2 * cos / sin
	c.calibration = pinhole{fx: focal, fy: focal, cx: float64(c.width) / 2, cy: float64(c.height) / 2}

	lens := r.Child("lens")
	lens.Skip("type", "scale_to_hfov", "custom_function", "cutoff_angle", "env_texture_size") // They shape wide-angle cameras.
	if lens.Has("intrinsics") {
		intrinsics := lens.Child("intrinsics")
		c.calibration = readPinhole(intrinsics, "")
		c.calibration.skew = intrinsics.Float("s", 0)
	}
	c.projection = c.calibration
	if lens.Has("projection") {
		projection := lens.Child("projection")
		c.projection = readPinhole(projection, "p_")
		c.tx, c.ty = projection.Float("tx", 0), projection.Float("ty", 0)
	}
}

func readPinhole(r *xmlfile.Reader, prefix string) pinhole {
	return pinhole{
		fx: readPositive(r, prefix+"fx", 277), fy: readPositive(r, prefix+"fy", 277),
		cx: r.Float(prefix+"cx", 160), cy: r.Float(prefix+"cy", 120),
	}
}

// Info returns the camera's calibration, with no header. Baseline is how far,
// in metres, it is from the left camera of a stereo pair; <tx> overrides it.
func (c *Camera) Info(baseline float64) *msgs.CameraInfo {
	k, p, d := c.calibration, c.projection, c.distortion
	return &msgs.CameraInfo{
		Width:      uint32(c.width),
		Height:     uint32(c.height),
		Distortion: &msgs.CameraInfo_Distortion{K: []float64{d.k1, d.k2, d.p1, d.p2, d.k3}},
		Intrinsics: &msgs.CameraInfo_Intrinsics{K: []float64{
			k.fx, k.skew, k.cx,
			0, k.fy, k.cy,
			0, 0, 1,
		}},
		Projection: &msgs.CameraInfo_Projection{P: []float64{
			p.fx, p.skew, p.cx, cmp.Or(c.tx, -p.fx*baseline),
			0, p.fy, p.cy, c.ty,
			0, 0, 1, 0,
		}},
		RectificationMatrix: []float64{1, 0, 0, 0, 1, 0, 0, 0, 1},
	}
}

// Ideal returns the camera without its distortion.
func (c *Camera) Ideal() *Camera {
	ideal := *c
	ideal.distortion, ideal.warp = distortion{}, nil
	return &ideal
}

// Rays returns, for each pixel, the point one metre ahead that it shows, in the sensor's frame.
func (c *Camera) Rays() []spatial.Vec3 {
	rays := make([]spatial.Vec3, c.width*c.height)
	for i := range rays {
		ray := c.projection.ray(pixelCenter(i%c.width, i/c.width))
		rays[i] = spatial.V(1, -ray.x, -ray.y)
	}
	return rays
}
