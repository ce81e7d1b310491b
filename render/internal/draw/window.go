package draw

import (
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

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

// sphereArea returns an area, in normalized coordinates, that holds the picture of a sphere.
func (v *view) sphereArea(centre spatial.Vec3, radius float64) area {
	m, offset := &v.viewProjection, centre.Sub(v.eye)
	// span returns the least and greatest value in the sphere of a clip coordinate.
	span := func(row int) (least, greatest float64) {
		gradient := spatial.V(float64(m[row]), float64(m[4+row]), float64(m[8+row]))
		middle, reach := gradient.Dot(offset)+float64(m[12+row]), radius*gradient.Length()
		return middle - reach, middle + reach
	}
	minX, maxX := span(0)
	minY, maxY := span(1)
	near, far := span(3)
	if far <= 0 {
		return nowhere
	}
	near = max(near, 1e-9)
	seen := area{min(minX/near, minX/far), min(minY/near, minY/far), max(maxX/near, maxX/far), max(maxY/near, maxY/far)}
	if seen = seen.overlap(wholePicture); seen.isEmpty() {
		return nowhere
	}
	return seen
}
