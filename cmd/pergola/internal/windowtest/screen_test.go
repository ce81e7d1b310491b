package windowtest

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"os"
)

// screen is a copy of the X server's pixels, four bytes each, blue first.
type screen struct {
	pixels []byte
	stride int
	bounds image.Rectangle
}

// screen reads the framebuffer, which Xvfb keeps in a file of xwd's format.
func (d *desktop) screen() screen {
	d.Helper()
	file, err := os.ReadFile(d.framebuffer)
	d.must(err)
	field := func(n int) int { return int(binary.BigEndian.Uint32(file[4*n:])) }
	const headerSize, width, height, stride, colors, colorSize = 0, 4, 5, 12, 19, 12
	return screen{file[field(headerSize)+colorSize*field(colors):], field(stride), image.Rect(0, 0, field(width), field(height))}
}

// keepScreen saves the screen where it outlasts the test.
func (d *desktop) keepScreen() string {
	file, err := os.CreateTemp("", "pergola-screen-*.png")
	d.must(err)
	defer file.Close()
	d.must(png.Encode(file, d.screen()))
	return file.Name()
}

func (s screen) ColorModel() color.Model { return color.RGBAModel }
func (s screen) Bounds() image.Rectangle { return s.bounds }

func (s screen) At(x, y int) color.Color {
	r, g, b := s.rgb(x, y)
	return color.RGBA{uint8(r), uint8(g), uint8(b), 0xff}
}

func (s screen) rgb(x, y int) (r, g, b int) {
	pixel := s.pixels[y*s.stride+4*x:]
	return int(pixel[2]), int(pixel[1]), int(pixel[0])
}

// hue tells whether a pixel is of some colour.
type hue func(r, g, b int) bool

func exactly(hex int) hue { return func(r, g, b int) bool { return r<<16|g<<8|b == hex } }

var (
	primary    = exactly(0x1b7f6b)
	white      = exactly(0xffffff)
	titleBar   = exactly(0xf0f2f4)
	warningInk = hue(func(r, g, b int) bool { return r > 150 && r < 190 && g > 85 && g < 130 && b < 60 })
	errorInk   = hue(func(r, g, b int) bool { return r > 190 && g < 80 && g == b })

	red   = hue(func(r, g, b int) bool { return r > 40+max(g, b) })
	blue  = hue(func(r, g, b int) bool { return b > 40+max(r, g) })
	grey  = hue(func(r, g, b int) bool { return max(r, g, b)-min(r, g, b) <= 3 })
	ghost = hue(func(r, g, b int) bool { return r > g && g > b && r > b+8 })
	// orange is the inserted box, lit or shaded. Its ghost is paler.
	orange = hue(func(r, g, b int) bool { return ghost(r, g, b) && 100*(r-b) > 45*r })
)

// find returns the smallest rectangle round the pixels of a colour in an area, and their number.
func (s screen) find(is hue, area image.Rectangle) (found image.Rectangle, count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if is(s.rgb(x, y)) {
				found, count = found.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	return found, count
}

func (s screen) outline(is hue, area image.Rectangle) image.Rectangle {
	found, _ := s.find(is, area)
	return found
}

func (s screen) shows(is hue, area image.Rectangle) bool {
	_, count := s.find(is, area)
	return count >= 5
}

// fills reports whether most of an area is of one colour.
func (s screen) fills(is hue, area image.Rectangle) bool {
	_, count := s.find(is, area)
	return 2*count > area.Dx()*area.Dy()
}

// edges counts the pixels of an area that differ clearly from the next on their right.
func (s screen) edges(area image.Rectangle) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			_, here, _ := s.rgb(x, y)
			if _, next, _ := s.rgb(x+1, y); max(here-next, next-here) > 12 {
				count++
			}
		}
	}
	return count
}

func (s screen) differs(other screen, area image.Rectangle) bool {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		from, to := y*s.stride+4*area.Min.X, y*s.stride+4*area.Max.X
		if string(s.pixels[from:to]) != string(other.pixels[from:to]) {
			return true
		}
	}
	return false
}
