package optics

import (
	"encoding/binary"
	"math"

	"github.com/pergola-sim/pergola/server/msgs"
)

const (
	floatSize = 4
	// pointSize holds x, y and z, then blue, green, red and a spare byte.
	pointSize = 4 * floatSize
)

// clipDepths marks what is too near as -Inf and what is too far as +Inf. As in
// Gazebo, the camera's far limit is on the distance along the ray, not on depth.
func (c *Camera) clipDepths(depths []float32) {
	near := float32(max(c.clip.near, c.depthClip.near))
	for row := range c.height {
		for column := range c.width {
			depth := &depths[row*c.width+column]
			ray, d := c.projection.ray(pixelCenter(column, row)), float64(*depth)
			switch stretch := 1 + float64(ray.x*ray.x) + float64(ray.y*ray.y); {
			case *depth < near:
				*depth = float32(math.Inf(-1))
			case d > c.depthClip.far || d*d*stretch > c.clip.far*c.clip.far:
				*depth = float32(math.Inf(1))
			}
		}
	}
}

func appendFloat(data []byte, value float32) []byte {
	return binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
}

func encodeDepths(depths []float32) []byte {
	data := make([]byte, 0, floatSize*len(depths))
	for _, depth := range depths {
		data = appendFloat(data, depth)
	}
	return data
}

func isFinite(depth float32) bool { return !math.IsInf(float64(depth), 0) }

// shade returns depths as RGB greys: white at the camera, black at the farthest and where there is none.
func shade(depths []float32) []byte {
	var farthest float32
	for _, depth := range depths {
		if isFinite(depth) {
			farthest = max(farthest, depth)
		}
	}
	pixels := make([]byte, 3*len(depths))
	for i, depth := range depths {
		if isFinite(depth) {
			grey := byte(255 * (1 - depth/farthest))
			pixels[3*i], pixels[3*i+1], pixels[3*i+2] = grey, grey, grey
		}
	}
	return pixels
}

// cloud returns a point for each pixel, in the sensor's frame: x ahead, y to the left and z up.
func (c *Camera) cloud(depths []float32, colors []byte) *msgs.PointCloudPacked {
	data := make([]byte, 0, pointSize*len(depths))
	for i, depth := range depths {
		left, up := depth, depth
		if isFinite(depth) {
			ray := c.projection.ray(pixelCenter(i%c.width, i/c.width))
			left, up = depth*float32(-ray.x), depth*float32(-ray.y)
		}
		data = appendFloat(appendFloat(appendFloat(data, depth), left), up)
		data = append(data, colors[3*i+2], colors[3*i+1], colors[3*i], 0)
	}
	cloud := &msgs.PointCloudPacked{
		Width: uint32(c.width), Height: uint32(c.height),
		PointStep: pointSize, RowStep: uint32(pointSize * c.width),
		Data: data, IsDense: true,
	}
	for i, name := range []string{"x", "y", "z", "rgb"} {
		cloud.Field = append(cloud.Field, &msgs.PointCloudPacked_Field{
			Name: name, Offset: uint32(floatSize * i), Datatype: msgs.PointCloudPacked_Field_FLOAT32, Count: 1,
		})
	}
	return cloud
}
