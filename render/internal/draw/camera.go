package draw

import (
	"errors"
	"fmt"
	"math"

	"github.com/g3n/engine/camera"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Camera says what a picture shows. It looks along its +X, with +Z up.
type Camera struct {
	Pose          spatial.Pose
	Width, Height int
	// Fx, Fy, Cx, Cy and Skew are as in rendering.Camera.
	Fx, Fy, Cx, Cy, Skew float64
	// Orthographic makes the rays parallel, and Fx and Fy pixels per metre.
	Orthographic bool
	Near, Far    float64
	// Mask must share a bit with the flags of a visual for it to be seen.
	Mask uint32
}

// Ray returns the line of sight through a point of the picture, in the world
// frame. A step of one direction along it is a metre further in depth.
func (c *Camera) Ray(u, v float64) (origin, direction spatial.Vec3) {
	up := (c.Cy - v) / c.Fy
	left := (c.Cx - u - c.Skew*up) / c.Fx
	if c.Orthographic {
		return c.Pose.Apply(spatial.V(0, left, up)), c.forward()
	}
	return c.Pose.Position, c.Pose.Rotation.Rotate(spatial.V(1, left, up))
}

// Project is the inverse of Ray. It also reports whether the point is before the camera.
func (c *Camera) Project(point spatial.Vec3) (u, v float64, ahead bool) {
	seen := c.Pose.Inverse().Apply(point)
	depth := seen.X
	if c.Orthographic {
		depth = 1
	}
	return c.Cx - (c.Fx*seen.Y+c.Skew*seen.Z)/depth, c.Cy - c.Fy*seen.Z/depth, seen.X > 0
}

func (c *Camera) forward() spatial.Vec3 { return c.Pose.Rotation.Rotate(spatial.V(1, 0, 0)) }

// pixelSize returns how wide a pixel is at each distance.
func (c *Camera) pixelSize() footprint {
	if c.Orthographic {
		return footprint{fixed: 1 / max(c.Fx, c.Fy)}
	}
	return footprint{perMetre: 1 / max(c.Fx, c.Fy)}
}

// Check says why the camera's pictures cannot be drawn by a driver with a limit to their sides.
func (c *Camera) Check(largest int) error {
	switch {
	case min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > largest:
		return fmt.Errorf("a picture of %dx%d pixels cannot be drawn: this OpenGL driver takes 1 to %d a side", c.Width, c.Height, largest)
	case !(c.Near > 0 && c.Far > c.Near) || math.IsInf(c.Far, 0):
		return fmt.Errorf("the clip planes are at %g and %g m: the near one must be above zero, and the far one beyond it", c.Near, c.Far)
	case !(c.Fx > 0 && c.Fy > 0) || !spatial.V(c.Fx+c.Fy, c.Cx+c.Cy, c.Skew).IsFinite():
		return errors.New("the camera's field of view must lie between 0 and 180 degrees, and its focal lengths above zero")
	case !c.Pose.IsFinite() || c.Pose.Rotation == (spatial.Quat{}):
		return errors.New("the camera's pose is not a number")
	}
	return nil
}

// footprint is a length that may grow with the distance from the eye.
type footprint struct{ fixed, perMetre float64 }

func (f footprint) at(distance float64) float64 { return f.fixed + f.perMetre*distance }

func (f footprint) times(factor float64) footprint {
	return footprint{f.fixed * factor, f.perMetre * factor}
}

// view is what one pass looks through: a camera, or a light that casts shadows.
type view struct {
	eye spatial.Vec3
	// viewProjection takes positions relative to the eye.
	viewProjection math32.Matrix4
	// culling is the same with OpenGL's usual depth range, from which g3n finds the frustum.
	culling math32.Matrix4
	// tolerance is how far a facet may lie from the curve that it stands for.
	tolerance footprint
	// traces has plain spheres and cylinders found pixel by pixel, in place of their facets. Software OpenGL
	// shades sixteen pixels for the smallest triangle, so that is far quicker, but it cannot be multisampled.
	traces    bool
	forward   spatial.Vec3
	near, far float64
	// parallelRays and depthRange are the uniforms of those names.
	parallelRays spatial.Vec3
	depthRange   [2]float64
}

// sdfToGL turns a g3n camera, which looks along -Z with +Y up, to look along +X with +Z up.
var sdfToGL = spatial.Quat{W: 0.5, X: 0.5, Y: -0.5, Z: -0.5}

// lens turns cameras into views, with a g3n camera.
type lens struct {
	camera *camera.Camera
	// zeroToOne is whether clip space runs from 0 to 1 in depth, and not from -1.
	zeroToOne bool
}

// view returns a view whose depth runs from 1, near, to 0, far. In a
// floating-point buffer that keeps distant surfaces apart, however close the near plane.
func (l lens) view(c *Camera) view {
	v := view{
		eye: rounded(c.Pose.Position), tolerance: c.pixelSize().times(facetTolerance),
		forward: c.forward().Normalized(), near: c.Near, far: c.Far, depthRange: [2]float64{1, 0},
	}
	if c.Orthographic {
		v.parallelRays = v.forward
	}
	var projection math32.Matrix4
	l.project(c, &projection)
	l.turn(c, &projection, &v.culling)
	slope, offset := c.Near/(c.Far-c.Near), c.Near*c.Far/(c.Far-c.Near)
	if c.Orthographic {
		slope, offset = 1/(c.Far-c.Near), c.Far/(c.Far-c.Near)
	}
	if !l.zeroToOne {
		v.depthRange = [2]float64{0.5, 0.5}
		slope, offset = 2*slope-float64(projection[11]), 2*offset-float64(projection[15])
	}
	projection[10], projection[14] = float32(slope), float32(offset)
	l.turn(c, &projection, &v.viewProjection)
	return v
}

// facetTolerance is how far a curved outline may be off, in pixels.
const facetTolerance = 0.15

func (l lens) project(c *Camera, projection *math32.Matrix4) {
	width, height := float64(c.Width), float64(c.Height)
	l.camera.SetAxis(camera.Horizontal)
	l.camera.SetAspect(float32(width / c.Fx * c.Fy / height))
	l.camera.SetNear(float32(c.Near))
	l.camera.SetFar(float32(c.Far))
	// g3n's cameras have no principal point: it shifts the picture by a multiple of w.
	shiftX, shiftY := float32(2*c.Cx/width-1), float32(1-2*c.Cy/height)
	if c.Orthographic {
		l.camera.SetProjection(camera.Orthographic)
		l.camera.SetSize(float32(width / c.Fx))
		l.camera.ProjMatrix(projection)
		projection[12], projection[13] = shiftX, shiftY
	} else {
		l.camera.SetProjection(camera.Perspective)
		l.camera.SetFov(float32(2 * math.Atan(width/(2*c.Fx)) * 180 / math.Pi))
		l.camera.ProjMatrix(projection)
		projection[8], projection[9] = -shiftX, -shiftY
	}
	projection[4] = float32(-2 * c.Skew / width)
}

func (l lens) turn(c *Camera, projection, result *math32.Matrix4) {
	q := c.Pose.Rotation.Normalized().Mul(sdfToGL)
	l.camera.SetQuaternion(float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
	l.camera.ViewMatrix(result)
	result.MultiplyMatrices(projection, result)
}

// rounded returns a position as the shaders see it.
func rounded(v spatial.Vec3) spatial.Vec3 {
	return spatial.V(float64(float32(v.X)), float64(float32(v.Y)), float64(float32(v.Z)))
}

func vector(v spatial.Vec3) math32.Vector3 {
	return math32.Vector3{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}

func quad(x, y, z, w float64) math32.Vector4 {
	return math32.Vector4{X: float32(x), Y: float32(y), Z: float32(z), W: float32(w)}
}
