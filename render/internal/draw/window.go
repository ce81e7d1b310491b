package draw

import (
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/spatial"
)

// window is a rectangle of pixels, counted from the bottom left.
type window struct{ left, bottom, width, height int32 }

// wholePicture is the area of a picture in OpenGL's normalized coordinates.
var wholePicture = area{-1, -1, 1, 1}

// confine keeps drawing inside the window, until the scissor test is disabled.
func (w window) confine() {
	gl.Scissor(w.left, w.bottom, w.width, w.height)
	gl.Enable(gl.SCISSOR_TEST)
}

func (w window) isEmpty() bool { return w.width <= 0 || w.height <= 0 }

func (w window) overlap(other window) window {
	left, bottom := max(w.left, other.left), max(w.bottom, other.bottom)
	right, top := min(w.left+w.width, other.left+other.width), min(w.bottom+w.height, other.bottom+other.height)
	return window{left, bottom, max(right-left, 0), max(top-bottom, 0)}
}

// withMargin returns the window grown by patchMargin, as far as the picture has room. An empty one stays so.
func (w window) withMargin(camera *Camera) window {
	const by = patchMargin
	if w.isEmpty() {
		return window{}
	}
	return window{w.left - by, w.bottom - by, w.width + 2*by, w.height + 2*by}.overlap(camera.window())
}

// snapped returns the window grown to whole steps of pixels, so that it changes seldom.
func (w window) snapped(camera *Camera) window {
	const step = 16
	if w.isEmpty() {
		return window{}
	}
	left, bottom := w.left/step*step, w.bottom/step*step
	right, top := (w.left+w.width+step-1)/step*step, (w.bottom+w.height+step-1)/step*step
	return window{left, bottom, right - left, top - bottom}.overlap(camera.window())
}

func (c *Camera) window() window { return window{0, 0, int32(c.Width), int32(c.Height)} }

// area returns the window in normalized coordinates.
func (w window) area(camera *Camera) area {
	if w.isEmpty() {
		return nowhere
	}
	x, y := 2/float64(camera.Width), 2/float64(camera.Height)
	return area{float64(w.left)*x - 1, float64(w.bottom)*y - 1, float64(w.left+w.width)*x - 1, float64(w.bottom+w.height)*y - 1}
}

// narrow has the view leave out the visuals that are nowhere near a window, which is not empty.
func (v *view) narrow(w window, camera *Camera) {
	a := w.withMargin(camera).area(camera)
	width, height := float32(a.maxX-a.minX), float32(a.maxY-a.minY)
	for i := 0; i < len(v.culling); i += 4 {
		column := v.culling[i : i+4]
		column[0] = (2*column[0] - float32(a.minX+a.maxX)*column[3]) / width
		column[1] = (2*column[1] - float32(a.minY+a.maxY)*column[3]) / height
	}
}

// surround returns the rest of the picture: what is below, above, left and right of the window.
func (w window) surround(camera *Camera) [4]window {
	width, height, right, top := int32(camera.Width), int32(camera.Height), w.left+w.width, w.bottom+w.height
	return [...]window{
		{0, 0, width, w.bottom}, {0, top, width, height - top},
		{0, w.bottom, w.left, w.height}, {right, w.bottom, width - right, w.height},
	}
}

// window returns the pixels that an area in normalized coordinates touches.
func (a area) window(camera *Camera) window {
	if a = a.overlap(wholePicture); a.isEmpty() {
		return window{}
	}
	halfWidth, halfHeight := float64(camera.Width)/2, float64(camera.Height)/2
	left, bottom := int32((a.minX+1)*halfWidth), int32((a.minY+1)*halfHeight)
	return window{left, bottom, int32(math.Ceil((a.maxX+1)*halfWidth)) - left, int32(math.Ceil((a.maxY+1)*halfHeight)) - bottom}
}

// boundsArea returns an area, in normalized coordinates, that holds the pictures of some boxes.
func (v *view) boundsArea(boxes []scene.Bounds) area {
	seen := nowhere
	for i := range boxes {
		seen = seen.union(v.sphereArea(boxes[i].Centre, boxes[i].Radius))
	}
	return seen
}

// sphereArea returns an area, in normalized coordinates, that holds the picture of a sphere.
func (v *view) sphereArea(centre spatial.Vec3, radius float64) area {
	return v.clipBox(centre, radius).area().inPicture()
}

// sweptArea is like sphereArea, for a sphere on its way between two points.
func (v *view) sweptArea(from, to spatial.Vec3, radius float64) area {
	a, b := v.clipBox(from, radius), v.clipBox(to, radius)
	if a.near > 0 && b.near > 0 {
		return a.area().union(b.area()).inPicture()
	}
	return clipBox{a.sides.union(b.sides), min(a.near, b.near), max(a.far, b.far)}.area().inPicture()
}

// clipBox bounds x, y and w in clip space.
type clipBox struct {
	sides     area
	near, far float64
}

func (v *view) clipBox(centre spatial.Vec3, radius float64) (box clipBox) {
	m, offset := &v.viewProjection, centre.Sub(v.eye)
	span := func(row int) (least, greatest float64) {
		gradient := spatial.V(float64(m[row]), float64(m[4+row]), float64(m[8+row]))
		middle, reach := gradient.Dot(offset)+float64(m[12+row]), radius*gradient.Length()
		return middle - reach, middle + reach
	}
	box.sides.minX, box.sides.maxX = span(0)
	box.sides.minY, box.sides.maxY = span(1)
	box.near, box.far = span(3)
	return box
}

func (b clipBox) area() area {
	if b.far <= 0 {
		return nowhere
	}
	s, near, far := b.sides, max(b.near, 1e-9), b.far
	return area{min(s.minX/near, s.minX/far), min(s.minY/near, s.minY/far), max(s.maxX/near, s.maxX/far), max(s.maxY/near, s.maxY/far)}
}

func (a area) inPicture() area {
	if a = a.overlap(wholePicture); a.isEmpty() {
		return nowhere
	}
	return a
}
