package mesh

import (
	"image"
	"image/draw"
	"sync"
)

// Texture is a picture that is decoded when it is first needed, so that a run
// without a renderer pays nothing for it.
type Texture struct {
	path  string
	image func() (*image.NRGBA, error)
}

// NewTexture returns a texture of a picture in memory, which must not change afterwards.
func NewTexture(picture image.Image) *Texture {
	return &Texture{image: sync.OnceValues(func() (*image.NRGBA, error) { return toNRGBA(picture), nil })}
}

// Path returns the file that holds the picture, or "" if there is none.
func (t *Texture) Path() string { return t.path }

// Image returns the pixels, top row first. Any goroutine may call it. Its error
// names the file.
func (t *Texture) Image() (*image.NRGBA, error) { return t.image() }

func toNRGBA(picture image.Image) *image.NRGBA {
	pixels := image.NewNRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(pixels, pixels.Rect, picture, picture.Bounds().Min, draw.Src)
	return pixels
}
