package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/mesh/internal/tga"
)

const (
	pngSignature  = "\x89PNG\r\n\x1a\n"
	jpegSignature = "\xff\xd8"
)

// pictureFormat reads one kind of picture.
type pictureFormat struct {
	size   func([]byte) (image.Point, error)
	decode func([]byte) (image.Image, error)
	// seemsWhole is far quicker than decode, and finds a file that was cut short.
	seemsWhole func([]byte) bool
}

func standardFormat(config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error), seemsWhole func([]byte) bool) pictureFormat {
	return pictureFormat{
		size: func(data []byte) (image.Point, error) {
			c, err := config(bytes.NewReader(data))
			return image.Pt(c.Width, c.Height), err
		},
		decode:     func(data []byte) (image.Image, error) { return decode(bytes.NewReader(data)) },
		seemsWhole: seemsWhole,
	}
}

var tgaFormat = pictureFormat{
	size:       tga.Size,
	decode:     func(data []byte) (image.Image, error) { return tga.Decode(data) },
	seemsWhole: func([]byte) bool { return false },
}

// formatOf goes by the content, since many pictures have the wrong extension. The
// name only tells a damaged picture from one of another kind.
func formatOf(name string, data []byte) (pictureFormat, error) {
	format := tgaFormat
	switch {
	case bytes.HasPrefix(data, []byte(pngSignature)):
		format = standardFormat(png.DecodeConfig, png.Decode, pngSeemsWhole)
	case bytes.HasPrefix(data, []byte(jpegSignature)):
		format = standardFormat(jpeg.DecodeConfig, jpeg.Decode, jpegSeemsWhole)
	}
	size, err := format.size(data)
	switch {
	case errors.Is(err, tga.ErrFormat) && isOtherPicture(name, data):
		return format, unsupportedError("Pergola reads PNG, JPEG and TGA pictures")
	case errors.Is(err, tga.ErrFormat):
		return format, errors.New("the picture is damaged: it does not start as PNG, JPEG or TGA does")
	case err != nil:
		return format, damaged(err)
	case size.X < 1 || size.Y < 1 || size.X > maxPixels/size.Y:
		return format, fmt.Errorf("the picture has %d by %d pixels, expected from 1 to %d in all", size.X, size.Y, maxPixels)
	}
	return format, nil
}

func isOtherPicture(name string, data []byte) bool {
	starts := func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }
	return slices.ContainsFunc([]string{"BM", "GIF8", "II*", "MM\x00*", "RIFF", "DDS ", "\xabKTX"}, starts) ||
		!slices.Contains([]string{"", ".png", ".jpg", ".jpeg", ".tga"}, strings.ToLower(filepath.Ext(name)))
}

func damaged(err error) error {
	if errors.As(err, new(jpeg.UnsupportedError)) || errors.As(err, new(png.UnsupportedError)) {
		return unsupportedError(err.Error())
	}
	return fmt.Errorf("the picture is damaged: %w", err)
}

func decodePicture(name string, data []byte) (image.Image, error) {
	format, err := formatOf(name, data)
	if err != nil {
		return nil, err
	}
	picture, err := format.decode(data)
	if err != nil {
		return nil, damaged(err)
	}
	return picture, nil
}

func checkPicture(name string, data []byte) error {
	format, err := formatOf(name, data)
	if err == nil && !format.seemsWhole(data) {
		_, err = decodePicture(name, data)
	}
	return err
}

// pngSeemsWhole checks the sum of every chunk, up to the closing one.
func pngSeemsWhole(data []byte) bool {
	const frame = 12 // a chunk's length, type and sum
	for data = data[len(pngSignature):]; len(data) >= frame; {
		length := int64(binary.BigEndian.Uint32(data))
		if length > int64(len(data)-frame) || crc32.ChecksumIEEE(data[4:8+length]) != binary.BigEndian.Uint32(data[8+length:]) {
			return false
		}
		if string(data[4:8]) == "IEND" {
			return true
		}
		data = data[frame+length:]
	}
	return false
}

func jpegSeemsWhole(data []byte) bool { return bytes.HasSuffix(data, []byte("\xff\xd9")) }
