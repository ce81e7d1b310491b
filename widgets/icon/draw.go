package icon

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"sync"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

const (
	grid   = 24.0
	header = `<svg viewBox="0 0 24 24"><g fill="none" stroke="#000" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round">`
	footer = `</g></svg>`
)

type maskKey struct {
	icon Icon
	size int
}

var masks = struct {
	sync.Mutex
	drawn map[maskKey]*image.Alpha
}{drawn: map[maskKey]*image.Alpha{}}

// Draw returns the icon in one colour on a clear square of size by size pixels.
// An icon that is not valid SVG is blank.
func (i Icon) Draw(size int, ink color.Color) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	draw.DrawMask(picture, picture.Rect, image.NewUniform(ink), image.Point{}, i.mask(size), image.Point{}, draw.Src)
	return picture
}

func (i Icon) mask(size int) *image.Alpha {
	masks.Lock()
	defer masks.Unlock()
	key := maskKey{i, size}
	if masks.drawn[key] == nil {
		masks.drawn[key] = i.rasterize(size)
	}
	return masks.drawn[key]
}

// rasterize does not go through Fyne, which keeps a stroke's width in pixels
// whatever the scale, so that outlines come out thin on HiDPI screens.
func (i Icon) rasterize(size int) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, size, size))
	svg, err := oksvg.ReadIconStream(strings.NewReader(header+string(i)+footer), oksvg.StrictErrorMode)
	if err != nil {
		return mask
	}
	svg.SetTarget(0, 0, float64(size), float64(size))
	for n := range svg.SVGPaths {
		svg.SVGPaths[n].LineWidth *= float64(size) / grid
	}
	svg.Draw(rasterx.NewDasher(size, size, rasterx.NewScannerGV(size, size, mask, mask.Rect)), 1)
	return mask
}
