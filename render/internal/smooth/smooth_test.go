package smooth_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/smooth"
)

const size = 60

// paint returns a picture that is white where the middle of a pixel is inside.
func paint(inside func(x, y float64) bool) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		shade := color.Black
		if inside(float64(i%size)+0.5, float64(i/size)+0.5) {
			shade = color.White
		}
		picture.Set(i%size, i/size, shade)
	}
	return picture
}

func TestSlantedEdgesComeCloseToTheirTrueCoverage(t *testing.T) {
	var smoother smooth.Smoother
	for _, slope := range []float64{0.1, -0.25, 0.4} {
		edge := func(along float64) float64 { return size/2 + slope*(along-size/2) }
		flat, steep := paint(func(x, y float64) bool { return y < edge(x) }), paint(func(x, y float64) bool { return x < edge(y) })
		smoother.Smooth(flat.Pix, size)
		smoother.Smooth(steep.Pix, size)
		for along := 12; along < size-12; along++ {
			var flatLight, steepLight float64
			for across := range size {
				flatLight += math.Pow(float64(flat.RGBAAt(along, across).R)/255, 2)
				steepLight += math.Pow(float64(steep.RGBAAt(across, along).R)/255, 2)
			}
			if want := edge(float64(along) + 0.5); max(math.Abs(flatLight-want), math.Abs(steepLight-want)) > 0.2 {
				t.Errorf("slope %g at %d: the edges lie at %.2f and %.2f, want %.2f", slope, along, flatLight, steepLight, want)
			}
		}
	}
}

func TestUprightRectangleKeepsItsCorners(t *testing.T) {
	picture := paint(func(x, y float64) bool { return x > 10 && x < 40 && y > 20 && y < 30 })
	want := bytes.Clone(picture.Pix)
	if new(smooth.Smoother).Smooth(picture.Pix, size); !bytes.Equal(picture.Pix, want) {
		t.Error("the rectangle changed")
	}
}

func TestPixelsThatAreNotOpaqueAreOnlyMadeSo(t *testing.T) {
	picture := paint(func(x, y float64) bool { return math.Abs(y-0.3*x) < 1 })
	want := bytes.Clone(picture.Pix)
	for i := 0; i < len(picture.Pix); i += 4 {
		picture.Pix[i+3] -= picture.Pix[i] / 2
	}
	if new(smooth.Smoother).Smooth(picture.Pix, size); !bytes.Equal(picture.Pix, want) {
		t.Error("the line changed")
	}
}

func TestNoiseOfAnySizeDoesNotAffectTheNextPicture(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	var used smooth.Smoother
	for width := 1; width < 9; width++ {
		for height := 1; height < 9; height++ {
			for range 2 {
				pixels := make([]byte, 4*width*height)
				_, _ = random.Read(pixels)
				for i := 3; i < len(pixels); i += 4 {
					pixels[i] = 255
				}
				want := bytes.Clone(pixels)
				new(smooth.Smoother).Smooth(want, width)
				if used.Smooth(pixels, width); !bytes.Equal(pixels, want) {
					t.Fatalf("a used smoother gave another result at %dx%d", width, height)
				}
			}
		}
	}
}
