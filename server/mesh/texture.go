package mesh

import (
	"image"
	"image/draw"
	"sync"

	"github.com/pergola-sim/pergola/server/problem"
)

// Texture is a picture that is decoded when it is first needed, so that a run
// without a renderer pays little for it.
type Texture struct {
	path  string
	image func() (*image.NRGBA, error)
}

// NewTexture returns a texture of a picture in memory, which must not change afterwards.
func NewTexture(picture image.Image) *Texture {
	return lazyTexture("", func() (image.Image, error) { return picture, nil })
}

// Path returns the picture's file, or "" if it has none of its own.
func (t *Texture) Path() string { return t.path }

// Image returns the pixels, top row first. Any goroutine may call it. Its error
// names the file.
func (t *Texture) Image() (*image.NRGBA, error) { return t.image() }

func lazyTexture(path string, decode func() (image.Image, error)) *Texture {
	return &Texture{path: path, image: sync.OnceValues(func() (*image.NRGBA, error) {
		picture, err := decode()
		if err != nil {
			return nil, err
		}
		return toNRGBA(picture), nil
	})}
}

// openTexture checks a file now, and reads it again when its pixels are needed.
func openTexture(path string, data []byte) (*Texture, error) {
	if err := checkPicture(path, data); err != nil {
		return nil, err
	}
	return lazyTexture(path, func() (image.Image, error) {
		data, err := readFile(path)
		if err != nil {
			return nil, err
		}
		picture, err := decodePicture(path, data)
		return picture, locate(problem.Place{File: path}, err)
	}), nil
}

// embeddedTexture is for a picture inside a mesh's file.
func (r *reading) embeddedTexture(data []byte) *Texture {
	place := r.line(0)
	if err := checkPicture("", data); err != nil {
		r.reportTexture(place, locate(place, err))
		return nil
	}
	return lazyTexture("", func() (image.Image, error) {
		picture, err := decodePicture("", data)
		return picture, locate(place, err)
	})
}

func toNRGBA(picture image.Image) *image.NRGBA {
	bounds := image.Rectangle{Max: picture.Bounds().Size()}
	if pixels, ok := picture.(*image.NRGBA); ok && pixels.Rect == bounds && pixels.Stride == 4*bounds.Dx() {
		return pixels
	}
	// Without transparency the two layouts agree, and drawing into RGBA is far quicker.
	if solid, ok := picture.(interface{ Opaque() bool }); ok && solid.Opaque() {
		pixels := image.NewRGBA(bounds)
		draw.Draw(pixels, bounds, picture, picture.Bounds().Min, draw.Src)
		return (*image.NRGBA)(pixels)
	}
	pixels := image.NewNRGBA(bounds)
	draw.Draw(pixels, bounds, picture, picture.Bounds().Min, draw.Src)
	return pixels
}
