package optics

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// fisheye is the lens of a wide-angle camera. A ray at an angle θ from the axis lands at
// c1·f·curve(θ/c2 + c3) from the middle of the picture, where half the width is 1.
type fisheye struct {
	c1, c2, c3, f float64
	// curve is sin, tan or id.
	curve  string
	cutoff float64
	// side is the pixels along an edge of the cube that is drawn and then warped.
	side int
	// faces are the turns from the camera to the faces that the lens sees. They are set with the warp.
	faces []spatial.Quat
}

var fisheyes = map[string]fisheye{
	"gnomonical":      {c1: 1, c2: 1, f: 1, curve: "tan"},
	"gnomonic":        {c1: 1, c2: 1, f: 1, curve: "tan"},
	"stereographic":   {c1: 2, c2: 2, f: 1, curve: "tan"},
	"equidistant":     {c1: 1, c2: 1, f: 1, curve: "id"},
	"equisolid_angle": {c1: 2, c2: 2, f: 1, curve: "sin"},
	"orthographic":    {c1: 1, c2: 1, f: 1, curve: "sin"},
}

func (c *Camera) readFisheye(r *xmlfile.Reader) {
	lens := r.Child("lens")
	kind := lens.String("type", "stereographic")
	eye, known := fisheyes[kind]
	if kind == "custom" {
		custom := lens.Child("custom_function")
		eye = fisheye{c1: custom.Float("c1", 1), c2: custom.Float("c2", 1), c3: custom.Float("c3", 0), f: custom.Float("f", 1), curve: custom.String("fun", "tan")}
		if eye.curve != "sin" && eye.curve != "tan" && eye.curve != "id" {
			r.Report(custom.Place("fun").Errorf("<fun> is %q, expected sin, tan or id", eye.curve))
		}
	} else if !known {
		r.Report(lens.Place("type").Errorf("the <type> of a lens is %q", kind).
			Advise("write gnomonical, stereographic, equidistant, equisolid_angle, orthographic or custom"))
		return
	}
	eye.cutoff, eye.side = readPositive(lens, "cutoff_angle", 1.5707), readInt(lens, "env_texture_size", 512, 4, 2048)
	fieldOfView := readPositive(r, "horizontal_fov", 1.047)
	if lens.Bool("scale_to_hfov", true) {
		eye.f /= eye.radius(fieldOfView / 2)
	}
	if scale := eye.c1 * eye.f; !(scale > 0) || math.IsInf(scale, 0) {
		r.Report(r.Place("horizontal_fov").Errorf("this lens cannot show a <horizontal_fov> of %g radians", fieldOfView))
	}
	// The calibration is that of the pinhole which agrees with the lens near its axis.
	focal := float64(c.width) / 2 * eye.c1 * eye.f / eye.c2
	c.calibration = pinhole{fx: focal, fy: focal, cx: float64(c.width) / 2, cy: float64(c.height) / 2}
	c.projection, c.fisheye, c.warp = c.calibration, &eye, sync.OnceValue(c.newFisheyeWarp)
}

func (e *fisheye) radius(angle float64) float64 {
	value := angle/e.c2 + e.c3
	switch sin, cos := spatial.Sincos(value); e.curve {
	case "sin":
		value = sin
	case "tan":
		value = sin / cos
	}
	return e.c1 * e.f * value
}

// angle undoes radius. It is NaN where no ray lands.
func (e *fisheye) angle(radius float64) float64 {
	value := radius / (e.c1 * e.f)
	switch {
	case e.curve == "tan":
		value = spatial.Atan2(value, 1)
	case e.curve == "sin" && value > 1:
		return math.NaN()
	case e.curve == "sin":
		value = spatial.Atan2(value, math.Sqrt(1-float64(value*value)))
	}
	return (value - e.c3) * e.c2
}

// face is the pinhole of one face of the cube. It has a pixel to spare all round, so that blending never crosses an edge.
func (e *fisheye) face() pinhole {
	middle := float64(e.side) / 2
	return pinhole{fx: middle - 1, fy: middle - 1, cx: middle, cy: middle}
}

// newFisheyeWarp returns a warp whose source is the faces, one below the other.
func (c *Camera) newFisheyeWarp() *warp {
	const quarter = math.Pi / 2
	turns := [...]spatial.Quat{
		spatial.NoRotation(), spatial.RPY(0, 0, quarter), spatial.RPY(0, 0, -quarter),
		spatial.RPY(0, quarter, 0), spatial.RPY(0, -quarter, 0), spatial.RPY(0, 0, math.Pi),
	}
	e, half := c.fisheye, float64(c.width)/2
	e.faces = []spatial.Quat{turns[0]}
	w := &warp{samples: make([]sample, c.width*c.height)}
	for i := range w.samples {
		at := pixelCenter(i%c.width, i/c.width)
		offset := spatial.V(0, half-at.x, float64(c.height)/2-at.y)
		angle := e.angle(offset.Length() / half)
		if !(math.Abs(angle) <= e.cutoff) {
			w.samples[i].x = float32(math.NaN())
			continue
		}
		sin, cos := spatial.Sincos(angle)
		ray := spatial.V(cos, 0, 0).AddScaled(offset.Normalized(), sin)
		turn, seen := turns[0], ray
		for _, other := range turns[1:] {
			if local := other.Inverse().Rotate(ray); local.X > seen.X {
				turn, seen = other, local
			}
		}
		if !slices.Contains(e.faces, turn) {
			e.faces = append(e.faces, turn)
		}
		at = e.face().project(point{-seen.Y / seen.X, -seen.Z / seen.X})
		w.samples[i] = sample{float32(at.x - 0.5), float32(at.y - 0.5 + float64(e.side*slices.Index(e.faces, turn)))}
	}
	w.source = image.Rect(0, 0, e.side, e.side*len(e.faces))
	return w
}

// Render has an engine draw a view. For a wide-angle camera, that is several faces of a cube.
func (c *Camera) Render(engine rendering.Engine, view rendering.Camera) (whole rendering.Frame, err error) {
	if c.fisheye == nil {
		return engine.Render(view)
	}
	face, p := view, c.fisheye.face()
	face.Height, face.Fx, face.Fy, face.Cx, face.Cy = c.fisheye.side, p.fx, p.fy, p.cx, p.cy
	for _, turn := range c.fisheye.faces {
		face.Pose.Rotation = view.Pose.Rotation.Mul(turn)
		frame, err := engine.Render(face)
		if err != nil {
			return rendering.Frame{}, err
		}
		whole.Color = append(whole.Color, frame.Color...)
	}
	return whole, nil
}
