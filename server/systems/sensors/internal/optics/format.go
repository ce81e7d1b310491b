package optics

import (
	"encoding/binary"
	"math"
	"strings"
	"sync"

	"github.com/pergola-sim/pergola/server/msgs"
)

// format is a layout of a colour camera's pixels.
type format struct {
	kind msgs.PixelFormatType
	// encode converts rows of sRGB pixels. It may reuse their memory.
	encode func(pixels []byte, width int) []byte
}

var (
	rgb    = format{msgs.PixelFormatType_RGB_INT8, func(pixels []byte, _ int) []byte { return pixels }}
	bgr    = format{msgs.PixelFormatType_BGR_INT8, func(pixels []byte, _ int) []byte { return swapRedAndBlue(pixels) }}
	grey8  = format{msgs.PixelFormatType_L_INT8, encodeGrey8}
	grey16 = format{msgs.PixelFormatType_L_INT16, encodeGrey16}
)

// formats holds the spellings of <format> that SDF accepts.
var formats = map[string]format{
	"R8G8B8": rgb, "RGB_INT8": rgb,
	"B8G8R8": bgr, "BGR_INT8": bgr,
	"L8": grey8, "L_INT8": grey8,
	"L16": grey16, "L_INT16": grey16,
	"BAYER_RGGB8": bayer(msgs.PixelFormatType_BAYER_RGGB8, "RGGB"),
	"BAYER_BGGR8": bayer(msgs.PixelFormatType_BAYER_BGGR8, "BGGR"),
	"BAYER_GBRG8": bayer(msgs.PixelFormatType_BAYER_GBRG8, "GBRG"),
	"BAYER_GRBG8": bayer(msgs.PixelFormatType_BAYER_GRBG8, "GRBG"),
}

func swapRedAndBlue(pixels []byte) []byte {
	for i := 0; i < len(pixels); i += 3 {
		pixels[i], pixels[i+2] = pixels[i+2], pixels[i]
	}
	return pixels
}

// linearLight maps an sRGB channel to the light that it stands for, from 0 to 1.
var linearLight = sync.OnceValue(func() *[256]float64 {
	var table [256]float64
	for i := range table {
		table[i] = float64(i) / 255 / 12.92
		if i > 10 {
			table[i] = math.Pow((float64(i)/255+0.055)/1.055, 2.4)
		}
	}
	return &table
})

// luminance weighs a pixel by Rec. 709, from 0 to white. It is linear in light, as Gazebo's grey pictures are.
func luminance(light *[256]float64, pixel []byte, white float64) uint16 {
	sum := float64(0.2126*light[pixel[0]]) + float64(0.7152*light[pixel[1]]) + float64(0.0722*light[pixel[2]])
	return uint16(float64(sum*white) + 0.5)
}

func encodeGrey8(pixels []byte, _ int) []byte {
	light, grey := linearLight(), make([]byte, len(pixels)/3)
	for i := range grey {
		grey[i] = byte(luminance(light, pixels[3*i:], math.MaxUint8))
	}
	return grey
}

func encodeGrey16(pixels []byte, _ int) []byte {
	light, grey := linearLight(), make([]byte, 0, len(pixels)/3*2)
	for i := 0; i < len(pixels); i += 3 {
		grey = binary.LittleEndian.AppendUint16(grey, luminance(light, pixels[i:], math.MaxUint16))
	}
	return grey
}

// bayer returns a mosaic whose pattern gives the colours of the top left two by two pixels, row by row.
func bayer(kind msgs.PixelFormatType, pattern string) format {
	var channels [4]int
	for i, letter := range pattern {
		channels[i] = strings.IndexRune("RGB", letter)
	}
	return format{kind, func(pixels []byte, width int) []byte {
		mosaic := make([]byte, len(pixels)/3)
		for i := range mosaic {
			mosaic[i] = pixels[3*i+channels[2*(i/width%2)+i%width%2]]
		}
		return mosaic
	}}
}
