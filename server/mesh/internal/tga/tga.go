// Package tga decodes Truevision TGA pictures: grey, mapped and true colour, plain
// and run-length encoded.
package tga

import (
	"encoding/binary"
	"errors"
	"image"
	"io"
)

const (
	headerSize = 18

	mapped, trueColor, grey = 1, 2, 3
	runLengths              = 8

	alphaBits, rightToLeft, topToBottom = 0x0f, 0x10, 0x20

	longestRun = 128
)

// ErrFormat means that the data does not start as a TGA file does.
var ErrFormat = errors.New("not a TGA picture")

type header struct {
	IDLength, HasMap, Type uint8
	MapStart, MapLength    uint16
	MapDepth               uint8
	X, Y, Width, Height    uint16
	Depth, Flags           uint8
}

func readHeader(data []byte) (header, error) {
	var h header
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, ErrFormat
	}
	isColor := func(depth uint8) bool { return depth == 15 || depth == 16 || depth == 24 || depth == 32 }
	var valid bool
	switch h.Type &^ runLengths {
	case mapped:
		valid = h.HasMap == 1 && h.Depth == 8 && isColor(h.MapDepth)
	case trueColor:
		valid = h.HasMap <= 1 && isColor(h.Depth)
	case grey:
		valid = h.HasMap <= 1 && (h.Depth == 8 || h.Depth == 16)
	}
	if !valid || h.Width == 0 || h.Height == 0 {
		return h, ErrFormat
	}
	return h, nil
}

// Size returns a picture's width and height without decoding it.
func Size(data []byte) (image.Point, error) {
	h, err := readHeader(data)
	return image.Pt(int(h.Width), int(h.Height)), err
}

// Decode returns a picture's pixels.
func Decode(data []byte) (*image.NRGBA, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	mapAt := headerSize + int(h.IDLength)
	pixelsAt := mapAt + int(h.HasMap)*int(h.MapLength)*bytesFor(h.MapDepth)
	if pixelsAt > len(data) {
		return nil, io.ErrUnexpectedEOF
	}
	width, height, size := int(h.Width), int(h.Height), bytesFor(h.Depth)
	pixels := data[pixelsAt:]
	if h.Type&runLengths != 0 {
		pixels = expand(pixels, width*height*size, size)
	}
	if len(pixels) < width*height*size {
		return nil, io.ErrUnexpectedEOF
	}
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		x, y := i%width, height-1-i/width
		if h.Flags&rightToLeft != 0 {
			x = width - 1 - x
		}
		if h.Flags&topToBottom != 0 {
			y = height - 1 - y
		}
		color, err := h.color(pixels[i*size:][:size], data[mapAt:pixelsAt])
		if err != nil {
			return nil, err
		}
		copy(picture.Pix[picture.PixOffset(x, y):], color[:])
	}
	return picture, nil
}

func bytesFor(depth uint8) int { return (int(depth) + 7) / 8 }

// expand undoes run-length encoding, until it has length bytes or the packets end.
func expand(packets []byte, length, pixelSize int) []byte {
	var pixels []byte
	for len(pixels) < length && len(packets) > pixelSize {
		count, repeats := int(packets[0]%longestRun)+1, packets[0] >= longestRun
		packets = packets[1:]
		if repeats {
			for range count {
				pixels = append(pixels, packets[:pixelSize]...)
			}
			packets = packets[pixelSize:]
		} else {
			n := min(count*pixelSize, len(packets))
			pixels, packets = append(pixels, packets[:n]...), packets[n:]
		}
	}
	return pixels
}

func (h header) color(pixel, palette []byte) ([4]byte, error) {
	switch h.Type &^ runLengths {
	case grey:
		color := [4]byte{pixel[0], pixel[0], pixel[0], 0xff}
		copy(color[3:], pixel[1:])
		return color, nil
	case mapped:
		entry, size := int(pixel[0])-int(h.MapStart), bytesFor(h.MapDepth)
		if entry < 0 || entry >= int(h.MapLength) {
			return [4]byte{}, errors.New("a pixel is outside the colour map")
		}
		pixel = palette[entry*size:][:size]
	}
	switch {
	case len(pixel) == 2:
		bits := binary.LittleEndian.Uint16(pixel)
		widen := func(shift int) byte { return byte(bits >> shift & 31 * 255 / 31) }
		return [4]byte{widen(10), widen(5), widen(0), 0xff}, nil
	case len(pixel) == 4 && h.Flags&alphaBits != 0:
		return [4]byte{pixel[2], pixel[1], pixel[0], pixel[3]}, nil
	}
	return [4]byte{pixel[2], pixel[1], pixel[0], 0xff}, nil
}
