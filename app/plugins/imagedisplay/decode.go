package imagedisplay

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"github.com/pergola-sim/pergola/server/msgs"
)

// format says how to show one kind of image message.
type format struct {
	name      string
	pixelSize int
	// colors returns the colour of each pixel of a picture.
	colors func(source) func(x, y int) (r, g, b uint8)
}

var formats = map[msgs.PixelFormatType]format{
	msgs.PixelFormatType_RGB_INT8:    {"RGB", 3, channels(0, 1, 2)},
	msgs.PixelFormatType_RGBA_INT8:   {"RGBA", 4, channels(0, 1, 2)},
	msgs.PixelFormatType_BGR_INT8:    {"BGR", 3, channels(2, 1, 0)},
	msgs.PixelFormatType_BGRA_INT8:   {"BGRA", 4, channels(2, 1, 0)},
	msgs.PixelFormatType_L_INT8:      {"grey", 1, channels(0, 0, 0)},
	msgs.PixelFormatType_L_INT16:     {"16-bit grey", 2, stretchedGrey},
	msgs.PixelFormatType_R_FLOAT32:   {"depth", 4, depthGrey},
	msgs.PixelFormatType_BAYER_RGGB8: {"Bayer", 1, bayer(0, 0)},
	msgs.PixelFormatType_BAYER_GRBG8: {"Bayer", 1, bayer(1, 0)},
	msgs.PixelFormatType_BAYER_GBRG8: {"Bayer", 1, bayer(0, 1)},
	msgs.PixelFormatType_BAYER_BGGR8: {"Bayer", 1, bayer(1, 1)},
}

// source is a message's pixels, known to be all there.
type source struct {
	data                             []byte
	width, height, stride, pixelSize int
}

func (s source) at(x, y int) []byte { return s.data[y*s.stride+x*s.pixelSize:] }

// decode returns a message as a picture for the screen, and the name of its format.
func decode(message *msgs.Image) (*image.RGBA, string, error) {
	f, known := formats[message.GetPixelFormatType()]
	if !known {
		return nil, "", fmt.Errorf("pictures in the format %v cannot be shown", message.GetPixelFormatType())
	}
	s := source{data: message.GetData(), width: int(message.GetWidth()), height: int(message.GetHeight()), pixelSize: f.pixelSize}
	s.stride = max(int(message.GetStep()), s.width*s.pixelSize)
	if spare := len(s.data) - s.width*s.pixelSize; s.width <= 0 || s.height <= 0 || spare < 0 || s.height-1 > spare/s.stride {
		return nil, "", fmt.Errorf("%d bytes do not make a %s picture of %d by %d pixels", len(s.data), f.name, s.width, s.height)
	}
	picture, colorAt := image.NewRGBA(image.Rect(0, 0, s.width, s.height)), f.colors(s)
	for y := range s.height {
		for x := range s.width {
			pixel := picture.Pix[y*picture.Stride+4*x:]
			pixel[0], pixel[1], pixel[2] = colorAt(x, y)
			pixel[3] = math.MaxUint8
		}
	}
	return picture, f.name, nil
}

func channels(red, green, blue int) func(source) func(x, y int) (r, g, b uint8) {
	return func(s source) func(x, y int) (r, g, b uint8) {
		return func(x, y int) (r, g, b uint8) {
			pixel := s.at(x, y)
			return pixel[red], pixel[green], pixel[blue]
		}
	}
}

// bayer gives each square of four pixels one colour. Its red one is at redX, redY.
func bayer(redX, redY int) func(source) func(x, y int) (r, g, b uint8) {
	return func(s source) func(x, y int) (r, g, b uint8) {
		return func(x, y int) (r, g, b uint8) {
			sample := func(dx, dy int) uint8 { return s.at(min(x&^1+dx, s.width-1), min(y&^1+dy, s.height-1))[0] }
			return sample(redX, redY), sample(1-redX, redY), sample(1-redX, 1-redY)
		}
	}
}

// stretchedGrey spreads the picture's range from black to white, since a 16-bit
// sensor often uses a sliver of its scale.
func stretchedGrey(s source) func(x, y int) (r, g, b uint8) {
	value := func(x, y int) float64 { return float64(binary.LittleEndian.Uint16(s.at(x, y))) }
	low, high := s.extent(value)
	if low == high {
		low, high = 0, math.MaxUint16
	}
	return func(x, y int) (r, g, b uint8) { return grey((value(x, y) - low) / (high - low)) }
}

// depthGrey runs from white at the camera to dark grey at the farthest thing seen.
// Black is where nothing is in range.
func depthGrey(s source) func(x, y int) (r, g, b uint8) {
	const darkest = 0.1
	value := func(x, y int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(s.at(x, y)))) }
	_, farthest := s.extent(value)
	return func(x, y int) (r, g, b uint8) { return grey(1 - (1-darkest)*value(x, y)/math.Abs(farthest)) }
}

// extent returns the least and greatest finite values.
func (s source) extent(value func(x, y int) float64) (low, high float64) {
	low, high = math.MaxFloat32, -math.MaxFloat32
	for y := range s.height {
		for x := range s.width {
			if v := value(x, y); !math.IsInf(v, 0) && !math.IsNaN(v) {
				low, high = min(low, v), max(high, v)
			}
		}
	}
	return low, high
}

func grey(brightness float64) (r, g, b uint8) {
	if !(brightness > 0) {
		return 0, 0, 0
	}
	level := uint8(math.Round(min(brightness, 1) * math.MaxUint8))
	return level, level, level
}
