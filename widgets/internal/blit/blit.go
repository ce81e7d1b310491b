//go:build linux && amd64 && cgo && !gles && !ci && !wayland

package blit

import (
	"image"
	"math"
	"strings"
	"unsafe"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/go-gl/gl/v2.1/gl"
)

// forgetTexture has Fyne call a raster's generator at the next painting, without asking for one.
//
//go:linkname forgetTexture fyne.io/fyne/v2/internal/cache.DeleteTexture
func forgetTexture(fyne.CanvasObject)

// Surface stands in for the texture of one raster. The zero value is ready.
type Surface struct {
	// copied is the raster, if Copy took its last picture.
	copied fyne.CanvasObject
}

// staging is a texture and its framebuffer, which all the rasters of a window share.
type staging struct {
	texture, framebuffer uint32
	size                 image.Point
}

var stagings = map[fyne.Canvas]*staging{}

// Copy is for a raster's generator, with an opaque picture and the size that Fyne wants. If it
// reports true the picture is in the window, and the generator must return an empty image.
func (s *Surface) Copy(raster fyne.CanvasObject, picture *image.RGBA, wanted image.Point) bool {
	s.copied = nil
	driver := fyne.CurrentApp().Driver()
	_, hasOpenGL := driver.(desktop.Driver)
	canvas, size := driver.CanvasForObject(raster), picture.Rect.Size()
	if !hasOpenGL || canvas == nil || size != wanted || picture.Rect.Empty() || picture.Stride != 4*size.X || !isMesaSoftware() {
		return false
	}
	if stagings[canvas] == nil {
		stagings[canvas] = new(staging)
	}
	var window [4]int32
	gl.GetIntegerv(gl.VIEWPORT, &window[0])
	at, scale := driver.AbsolutePositionForObject(raster), canvas.Scale()
	left, top := int32(math.Round(float64(at.X*scale))), window[3]-int32(math.Round(float64(at.Y*scale)))
	width, height := int32(size.X), int32(size.Y)
	stagings[canvas].load(picture)
	gl.BlitFramebuffer(0, 0, width, height, left, top, left+width, top-height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	s.copied = raster
	return true
}

// Rearm must be called before each painting of the raster, as Fyne has nothing to paint it from.
func (s *Surface) Rearm() {
	if s.copied != nil {
		forgetTexture(s.copied)
	}
}

// isMesaSoftware reports whether the current context is llvmpipe's, and new enough to have framebuffers.
func isMesaSoftware() bool {
	name, version := gl.GetString(gl.RENDERER), gl.GetString(gl.VERSION)
	return name != nil && version != nil && strings.Contains(gl.GoStr(name), "llvmpipe") && *version >= '3'
}

// load makes a picture the framebuffer that is read.
func (s *staging) load(picture *image.RGBA) {
	if s.texture == 0 {
		gl.GenTextures(1, &s.texture)
		gl.GenFramebuffers(1, &s.framebuffer)
	}
	size := picture.Rect.Size()
	gl.BindTexture(gl.TEXTURE_2D, s.texture)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, s.framebuffer)
	if s.size != size {
		s.size = size
		// Mesa takes the window's order of channels from this, and can then copy whole rows.
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, int32(size.X), int32(size.Y), 0, gl.BGRA, gl.UNSIGNED_BYTE, nil)
		gl.FramebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, s.texture, 0)
	}
	pixels := picture.Pix[:4*size.X*size.Y]
	gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, int32(size.X), int32(size.Y), gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&pixels[0]))
}
