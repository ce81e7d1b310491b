package optics

import (
	"fmt"
	"image"
	"slices"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
)

// blindFraction of the near distance is where a depth camera stops seeing, as in
// Gazebo. What lies between the two reads as too near; a housing that is nearer still is not seen.
const blindFraction = 0.9

// Outputs is a set of the things that a camera can make of a frame.
type Outputs uint8

// The outputs.
const (
	Image Outputs = 1 << iota
	DepthImage
	Points
	// File is the picture to save.
	File
)

// Pictures holds the outputs that were asked for. The messages have no headers yet.
type Pictures struct {
	Image, DepthImage *msgs.Image
	Points            *msgs.PointCloudPacked
	File              image.Image
}

// View returns what an engine must draw for some outputs, from a pose in the world.
func (c *Camera) View(pose spatial.Pose, wanted Outputs) rendering.Camera {
	p := c.projection
	view := rendering.Camera{
		Pose: pose, Width: c.width, Height: c.height,
		Fx: p.fx, Fy: p.fy, Cx: p.cx, Cy: p.cy, Skew: p.skew,
		Near: c.clip.near, Far: c.clip.far,
		VisibilityMask: c.visibilityMask, AntiAliasing: c.antiAliasing,
		Color: c.Kind != DepthCamera && wanted&(Image|Points|File) != 0,
		Depth: c.Kind == DepthCamera || wanted&(DepthImage|Points) != 0,
	}
	if c.Kind != ColorCamera {
		view.Near *= blindFraction
	}
	if c.warp != nil {
		source := c.warp().source
		view.Width, view.Height = source.Dx(), source.Dy()
		view.Cx -= float64(source.Min.X)
		view.Cy -= float64(source.Min.Y)
	}
	return view
}

// Develop makes the outputs from the frame that was drawn for a view. It uses up the frame.
func (c *Camera) Develop(view rendering.Camera, frame rendering.Frame, wanted Outputs, seed Seed) (Pictures, error) {
	pixels := view.Width * view.Height
	if view.Color && len(frame.Color) != 3*pixels || view.Depth && len(frame.Depth) != pixels {
		return Pictures{}, fmt.Errorf("the render engine's frame is not %d by %d", view.Width, view.Height)
	}
	colors, depths := frame.Color, frame.Depth
	if view.Color {
		if c.warp != nil {
			colors = c.warp().apply(colors)
		}
		c.noise.addToColor(colors, seed)
	}
	if view.Depth {
		c.noise.addToDepth(depths, seed)
		c.clipDepths(depths)
	}
	if c.Kind == DepthCamera && wanted&(Points|File) != 0 {
		colors = shade(depths)
	}

	var pictures Pictures
	if wanted&DepthImage != 0 {
		pictures.DepthImage = c.message(msgs.PixelFormatType_R_FLOAT32, encodeDepths(depths))
	}
	if wanted&Points != 0 {
		pictures.Points = c.cloud(depths, colors)
	}
	if wanted&(Image|File) != 0 {
		picture := c.message(c.format.kind, c.format.encode(colors, c.width))
		if wanted&Image != 0 {
			pictures.Image = picture
		}
		if wanted&File != 0 {
			pictures.File = toImage(picture)
		}
	}
	return pictures, nil
}

func (c *Camera) message(kind msgs.PixelFormatType, data []byte) *msgs.Image {
	return &msgs.Image{
		Width: uint32(c.width), Height: uint32(c.height), Step: uint32(len(data) / c.height),
		PixelFormatType: kind, Data: data,
	}
}

// toImage returns a picture in one of the formats as an image with the same values. A mosaic becomes grey.
func toImage(picture *msgs.Image) image.Image {
	data, bounds := picture.GetData(), image.Rect(0, 0, int(picture.GetWidth()), int(picture.GetHeight()))
	switch picture.GetPixelFormatType() {
	case bgr.kind:
		return toRGBA(swapRedAndBlue(slices.Clone(data)), bounds)
	case rgb.kind:
		return toRGBA(data, bounds)
	case grey16.kind:
		grey := image.NewGray16(bounds)
		for i := 0; i < len(data); i += 2 {
			grey.Pix[i], grey.Pix[i+1] = data[i+1], data[i]
		}
		return grey
	default:
		return &image.Gray{Pix: data, Stride: bounds.Dx(), Rect: bounds}
	}
}

func toRGBA(pixels []byte, bounds image.Rectangle) *image.RGBA {
	rgba := image.NewRGBA(bounds)
	for i := range len(pixels) / 3 {
		copy(rgba.Pix[4*i:], pixels[3*i:3*i+3])
		rgba.Pix[4*i+3] = 255
	}
	return rgba
}
