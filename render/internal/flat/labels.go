package flat

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// longestText is the bytes of a label that are shown, which is more than a picture has room for.
	longestText = 4000
	tallestText = 100
)

// Labels writes text on pictures. The zero value is ready.
type Labels struct {
	font *opentype.Font
	// faces are by their size in pixels.
	faces map[float64]font.Face
	taken plates
}

// Begin starts a new picture.
func (l *Labels) Begin() { l.taken = l.taken[:0] }

// Write adds a label to an RGBA picture, centred on a point of the world.
func (l *Labels) Write(pixels []byte, lens Lens, text overlay.Text, at spatial.Vec3, ink sdf.Color) error {
	seen := lens.Pose.Inverse().Apply(at)
	if _, _, visible := lens.visible(seen, seen, lens.Width/2); !visible || text.Text == "" {
		return nil
	}
	size := math.Ceil(Size(text.Size, 13, tallestText) * lens.Scale)
	face, err := l.face(size)
	if err != nil {
		return err
	}
	picture := &image.RGBA{Pix: pixels, Stride: 4 * int(lens.Width), Rect: image.Rect(0, 0, int(lens.Width), int(lens.Height))}
	lines := strings.Split(text.Text[:min(len(text.Text), longestText)], "\n")
	width, leading := 0, int(math.Ceil(1.25*size))
	for _, line := range lines {
		width = max(width, font.MeasureString(face, line).Ceil())
	}
	centre := lens.spot(seen)
	if rise := text.Rise * lens.Scale; math.Abs(rise) < 2*lens.Height {
		centre.y += rise
	}
	x, top := int(lens.Width/2+centre.x), int(lens.Height/2-centre.y)-leading*len(lines)/2
	if text.Background.A > 0 {
		across, down := int(0.5*size), int(0.2*size)
		wanted := image.Rect(x-width/2-across, top-down, x+(width+1)/2+across, top+leading*len(lines)+down)
		bounds := l.taken.place(wanted, picture.Rect, text.Rise < 0)
		top = bounds.Min.Y + down
		draw.DrawMask(picture, bounds, uniform(text.Background), image.Point{}, plate{bounds, 0.4 * size}, bounds.Min, draw.Over)
	}
	pen := font.Drawer{Dst: picture, Src: uniform(ink), Face: face}
	for i, line := range lines {
		pen.Dot = fixed.P(x-font.MeasureString(face, line).Ceil()/2, top+i*leading+int(size))
		pen.DrawString(line)
	}
	return nil
}

func (l *Labels) face(size float64) (face font.Face, err error) {
	if l.font == nil {
		if l.font, err = opentype.Parse(gomedium.TTF); err != nil {
			return nil, err
		}
		l.faces = make(map[float64]font.Face)
	}
	if l.faces[size] == nil {
		l.faces[size], err = opentype.NewFace(l.font, &opentype.FaceOptions{Size: size, DPI: 72})
	}
	return l.faces[size], err
}

func uniform(linear sdf.Color) *image.Uniform {
	p := paintOf(linear)
	return image.NewUniform(color.NRGBA{R: sRGB(p[0]), G: sRGB(p[1]), B: sRGB(p[2]), A: uint8(255*p[3] + 0.5)})
}

func sRGB(linear float32) uint8 {
	if linear < 0.0031308 {
		return uint8(255*12.92*linear + 0.5)
	}
	return uint8(255*(1.055*math.Pow(float64(linear), 1/2.4)-0.055) + 0.5)
}
