package draw

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
)

var errNoRoom = errors.New("OpenGL has no room for a picture of this size")

// format is the size of a framebuffer and what it holds.
type format struct {
	width, height int32
	// samples is 0 for one to a pixel.
	samples      int32
	color, depth bool
}

// framebuffer is something to draw a picture on. g3n has none.
type framebuffer struct {
	format
	handle  uint32
	buffers [2]uint32
}

// framebuffers keeps the framebuffers last used, newest last, so that cameras of
// several sizes can take turns.
type framebuffers struct {
	kept []*framebuffer
	// room is how many to keep. A picture in colour and depth takes three.
	room int
}

// bind makes a framebuffer of the wanted format the one drawn on.
func (all *framebuffers) bind(wanted format) (f *framebuffer, err error) {
	if at := slices.IndexFunc(all.kept, func(f *framebuffer) bool { return f.format == wanted }); at >= 0 {
		f = all.kept[at]
		all.kept = slices.Delete(all.kept, at, at+1)
	} else {
		if len(all.kept) == all.room {
			all.kept[0].free()
			all.kept = slices.Delete(all.kept, 0, 1)
		}
		if f, err = newFramebuffer(wanted); err != nil {
			return nil, err
		}
	}
	all.kept = append(all.kept, f)
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.handle)
	gl.Viewport(0, 0, f.width, f.height)
	return f, nil
}

func newFramebuffer(wanted format) (*framebuffer, error) {
	f := &framebuffer{format: wanted}
	gl.GenFramebuffers(1, &f.handle)
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.handle)
	if f.color {
		f.attach(&f.buffers[0], gl.COLOR_ATTACHMENT0, gl.SRGB8_ALPHA8)
	} else {
		withoutColor()
	}
	if f.depth {
		f.attach(&f.buffers[1], gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F)
	}
	if err := checkFramebuffer(); err != nil {
		f.free()
		return nil, err
	}
	return f, nil
}

func (f *framebuffer) attach(buffer *uint32, attachment, storage uint32) {
	gl.GenRenderbuffers(1, buffer)
	gl.BindRenderbuffer(gl.RENDERBUFFER, *buffer)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, f.samples, storage, f.width, f.height)
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, *buffer)
}

func (f *framebuffer) free() {
	gl.DeleteFramebuffers(1, &f.handle)
	gl.DeleteRenderbuffers(int32(len(f.buffers)), &f.buffers[0])
}

func withoutColor() {
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
}

func checkFramebuffer() error {
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		return errNoRoom
	}
	return nil
}

// readPart copies a window of the colours to its place in a whole picture, whose bottom row is first.
func (f *framebuffer) readPart(w window, pixels []byte) {
	pixels = pixels[:4*int(f.width)*int(f.height)]
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, f.handle)
	gl.PixelStorei(gl.PACK_ROW_LENGTH, f.width)
	gl.ReadPixels(w.left, w.bottom, w.width, w.height, gl.RGBA, gl.UNSIGNED_BYTE, unsafe.Pointer(&pixels[4*(int(w.bottom)*int(f.width)+int(w.left))]))
	gl.PixelStorei(gl.PACK_ROW_LENGTH, 0)
}

// read copies the picture into pixels, top row first.
func read[T byte | float32](f *framebuffer, channels, channelType uint32, perPixel int, pixels []T) {
	stride := perPixel * int(f.width)
	pixels = pixels[:stride*int(f.height)] // Better a panic than a driver that writes past the end.
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, f.handle)
	gl.ReadPixels(0, 0, f.width, f.height, channels, channelType, unsafe.Pointer(&pixels[0]))
	var spare [1024]T
	for top, bottom := 0, len(pixels)-stride; top < bottom; top, bottom = top+stride, bottom-stride {
		for done := 0; done < stride; {
			n := copy(spare[:], pixels[top+done:top+stride])
			copy(pixels[top+done:], pixels[bottom+done:bottom+done+n])
			done += copy(pixels[bottom+done:], spare[:n])
		}
	}
}
