package imagedisplay

import (
	"encoding/binary"
	"image/color"
	"image/png"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func camera(t *testing.T, f *plugintest.Fixture, topic string) *transport.Publisher[*msgs.Image] {
	t.Helper()
	publisher, err := transport.Advertise[*msgs.Image](f.Host().Node(), topic)
	if err != nil {
		t.Fatal(err)
	}
	return publisher
}

func dot(r, g, b byte) *msgs.Image {
	return &msgs.Image{Width: 1, Height: 1, PixelFormatType: msgs.PixelFormatType_RGB_INT8, Data: []byte{r, g, b}}
}

func untilColor(f *plugintest.Fixture, want color.RGBA) {
	f.Until("the picture", func() bool {
		return slices.ContainsFunc(uitest.Find[*canvas.Image](f.Window().Content()), func(shown *canvas.Image) bool {
			return shown.Image != nil && shown.Image.At(0, 0) == want
		})
	})
}

func TestTopicsAreFoundPickedAndLost(t *testing.T) {
	f := plugintest.New(t, "")
	instance := f.Load(Register, "")
	f.UntilShown("Cameras need the Sensors system")

	rear := camera(t, f, "/rear")
	f.UntilShown("Waiting for /rear")
	front := camera(t, f, "/front")
	f.Tap("Look for topics")
	rear.Publish(dot(1, 2, 3))
	untilColor(f, color.RGBA{1, 2, 3, 255})
	f.UntilShown("1 × 1  ·  RGB")

	uitest.Find[*widget.Select](instance.Content)[0].SetSelected("/front")
	if saved := f.Parameters(instance, ""); saved.Child("topic").Text() != "/front" {
		t.Errorf("a layout would have %v", saved)
	}
	front.Publish(dot(4, 5, 6))
	if untilColor(f, color.RGBA{4, 5, 6, 255}); rear.HasSubscribers() {
		t.Error("the camera that is not shown is still asked for pictures")
	}
	front.Publish(&msgs.Image{Width: 9, Height: 9, PixelFormatType: msgs.PixelFormatType_L_INT8})
	f.UntilShown("0 bytes do not make")
	front.Close()
	f.UntilShown("No image topic")
}

func TestAConfiguredTopicAndSaving(t *testing.T) {
	f := plugintest.New(t, "")
	camera(t, f, "/a")
	chosen := camera(t, f, "/rover/cam")
	content := f.Load(Register, "<topic>rover/cam</topic><topic_picker>false</topic_picker>").Content
	if len(uitest.Find[*widget.Select](content)) > 0 {
		t.Error("there is a picker")
	}
	chosen.Publish(dot(7, 8, 9))
	untilColor(f, color.RGBA{7, 8, 9, 255})

	f.Tap("Save")
	f.Tap("Save")
	f.Until("two files", func() bool { return len(f.Notices) == 2 })
	file, err := os.Open(f.Notices[0])
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	saved, err := png.Decode(file)
	if err != nil || saved.At(0, 0) != (color.RGBA{7, 8, 9, 255}) || f.Notices[0] == f.Notices[1] {
		t.Errorf("saved as %v, with the error %v", f.Notices, err)
	}
}

func TestTheRateIsFramesOverRealTime(t *testing.T) {
	start := time.Now()
	s := stream{counted: 45, countedSince: start}
	if s.measureRate(start.Add(1500 * time.Millisecond)); s.rate != 30 {
		t.Errorf("the rate is %v", s.rate)
	}
}

func TestFormats(t *testing.T) {
	var depths []byte
	for _, depth := range []float64{1, 2, math.Inf(1), math.NaN()} {
		depths = binary.LittleEndian.AppendUint32(depths, math.Float32bits(float32(depth)))
	}
	greys := func(levels ...byte) (pixels []byte) {
		for _, level := range levels {
			pixels = append(pixels, level, level, level, 255)
		}
		return pixels
	}
	for format, c := range map[msgs.PixelFormatType]struct {
		step       uint32
		data, want []byte
	}{
		msgs.PixelFormatType_L_INT8:      {3, []byte{1, 2, 99, 3, 4}, greys(1, 2, 3, 4)},
		msgs.PixelFormatType_L_INT16:     {0, []byte{0, 1, 51, 1, 102, 1, 255, 1}, greys(0, 51, 102, 255)},
		msgs.PixelFormatType_R_FLOAT32:   {8, depths, greys(140, 25, 0, 0)},
		msgs.PixelFormatType_BGR_INT8:    {6, slices.Repeat([]byte{1, 2, 3}, 4), slices.Repeat([]byte{3, 2, 1, 255}, 4)},
		msgs.PixelFormatType_BAYER_GBRG8: {2, []byte{2, 3, 1, 2}, slices.Repeat([]byte{1, 2, 3, 255}, 4)},
	} {
		picture, _, err := decode(&msgs.Image{Width: 2, Height: 2, Step: c.step, PixelFormatType: format, Data: c.data})
		if err != nil || !slices.Equal(picture.Pix, c.want) {
			t.Errorf("%v gives %v and %v, want %v", format, picture, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(uint32(2), uint32(2), uint32(0), int32(3), make([]byte, 12))
	f.Add(uint32(3), uint32(1), uint32(0), int32(15), make([]byte, 3))
	f.Add(uint32(math.MaxUint32), uint32(math.MaxUint32), uint32(math.MaxUint32), int32(13), make([]byte, 16))
	f.Fuzz(func(t *testing.T, width, height, step uint32, format int32, data []byte) {
		picture, _, err := decode(&msgs.Image{Width: width, Height: height, Step: step, PixelFormatType: msgs.PixelFormatType(format), Data: data})
		if err == nil && (len(picture.Pix) != int(4*width*height) || len(picture.Pix) > 4*len(data)) {
			t.Errorf("%d bytes gave a picture of %v", len(data), picture.Rect)
		}
	})
}
