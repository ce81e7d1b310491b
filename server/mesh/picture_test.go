package mesh

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"testing"

	"github.com/pergola-sim/pergola/server/spatial"
)

// tgaHeader is for 2 by 2 pixels.
func tgaHeader(kind, depth, flags byte) string {
	return string([]byte{0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, depth, flags})
}

const (
	tgaRed, tgaGreen, tgaBlue, tgaFaint = "\x00\x00\xff\xff", "\x00\xff\x00\xff", "\xff\x00\x00\xff", "\xff\xff\xff\x40"
)

func swatchTGAs() []string {
	return []string{
		tgaHeader(2, 32, 0x08) + tgaBlue + tgaFaint + tgaRed + tgaGreen,
		tgaHeader(2, 32, 0x38) + tgaGreen + tgaRed + tgaFaint + tgaBlue,
		tgaHeader(10, 32, 0x28) + "\x80" + tgaRed + "\x02" + tgaGreen + tgaBlue + tgaFaint,
		"\x01\x01\x01\x05\x00\x04\x00\x20" + tgaHeader(1, 8, 0x28)[8:] + "#" + tgaFaint + tgaBlue + tgaGreen + tgaRed + "\x08\x07\x06\x05",
	}
}

func orangeJPEG(t testing.TB) string {
	t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, 16, 16))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.RGBA{200, 100, 0, 255}), image.Point{}, draw.Src)
	var data bytes.Buffer
	if err := jpeg.Encode(&data, picture, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func pixelsOf(t *testing.T, name, content string) []byte {
	t.Helper()
	texture, err := new(Manager).Texture(write(t, name, content))
	if err != nil {
		t.Fatal(err)
	}
	pixels, err := texture.Image()
	if err != nil {
		t.Fatal(err)
	}
	return pixels.Pix
}

func TestPicturesAreReadByContentWhateverTheirNames(t *testing.T) {
	for _, content := range append(swatchTGAs(), asPNG(t, swatch())) {
		expectEqual(t, "pixels", pixelsOf(t, "a.jpg", content), swatch().Pix)
	}
	expectEqual(t, "a run of grey", pixelsOf(t, "a.tga", tgaHeader(11, 8, 0)+"\x83\x70")[12:], []byte{0x70, 0x70, 0x70, 0xff})
	expectEqual(t, "five bits a colour", pixelsOf(t, "a.tga", tgaHeader(10, 16, 0)+"\x83\x1f\x7c")[:4], []byte{0xff, 0, 0xff, 0xff})
	if got := pixelsOf(t, "a.png", orangeJPEG(t)+"trailing bytes"); got[0] < 198 || got[0] > 202 || got[1] < 98 || got[1] > 102 || got[3] != 255 {
		t.Errorf("orange is %v", got[:4])
	}
	expectSwatch(t, NewTexture(swatch()))
}

func TestDamagedPictureIsFoundWhenItIsOpened(t *testing.T) {
	png, photo := asPNG(t, swatch()), orangeJPEG(t)
	huge := []byte(png)
	copy(huge[16:], "\x00\x01\x00\x00\x00\x01\x00\x00")
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for content, cause := range map[string]string{
		"":                           "damaged",
		png[:len(png)-20]:            "damaged",
		png[:45] + "\xaa" + png[46:]: "damaged",
		photo[:len(photo)-10]:        "damaged",
		swatchTGAs()[0][:30]:         "damaged",
		swatchTGAs()[2][:25]:         "damaged",
		string(huge):                 "65536 by 65536 pixels",
	} {
		_, err := new(Manager).Texture(write(t, "a.png", content))
		expectError(t, err, "a.png: ", cause)
	}
	if _, err := new(Manager).Texture(write(t, "a.dds", "DDS ")); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("another kind of picture gave %v", err)
	}
}

func TestHeightmapHasThePicturesTopTowardsYAndItsBrightestPixelOnTop(t *testing.T) {
	for _, picture := range []image.Image{
		&image.Gray{Rect: image.Rect(0, 0, 3, 2), Stride: 3, Pix: []byte{200, 0, 50, 0, 100, 0}},
		&image.Gray16{Rect: image.Rect(0, 0, 3, 2), Stride: 6, Pix: []byte{0, 4, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0}},
	} {
		h, err := new(Manager).Heightmap(write(t, "a.png", asPNG(t, picture)))
		if err != nil {
			t.Fatal(err)
		}
		size := v(10, 4, 8)
		expectEqual(t, "points", []spatial.Vec3{h.Point(0, 1, size), h.Point(2, 1, size), h.Point(1, 0, size)},
			[]spatial.Vec3{v(-5, 2, 8), v(5, 2, 2), v(0, -2, 4)})
	}
	_, err := new(Manager).Heightmap(write(t, "a.png", asPNG(t, image.NewGray(image.Rect(0, 0, 1, 9)))))
	expectError(t, err, "a.png: the heightmap has 1 by 9 pixels")
}
