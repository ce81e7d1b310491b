package start

import (
	"image"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	pictureWidth, pictureHeight = 352, 220
	// focalLength, in pixels, gives a view some 42 degrees wide.
	focalLength = 1.3 * pictureWidth
)

// easel draws one world after another with one engine, which is slow to start.
type easel struct {
	factory rendering.Factory
	engine  rendering.Engine
	failure error
}

func (e *easel) close() {
	if e.engine != nil {
		e.engine.Close()
	}
}

func (e *easel) draw(world *sdf.World) (image.Image, error) {
	if e.engine == nil && e.failure == nil {
		if engine, err := e.factory(rendering.Options{}); err != nil {
			e.failure = err
		} else {
			e.engine = engine
		}
	}
	if e.failure != nil {
		return nil, e.failure
	}
	var store ecs.Store
	component.CreateWorld(&store, world)
	e.engine.Apply(store.View().Snapshot())
	pose, distance := viewpoint(subjects(store.View()))
	frame, err := e.engine.Render(rendering.Camera{
		Pose: pose, Width: pictureWidth, Height: pictureHeight, Near: distance / 100, Far: distance * 100,
		Fx: focalLength, Fy: focalLength, Cx: pictureWidth / 2, Cy: pictureHeight / 2,
		VisibilityMask: math.MaxUint32, AntiAliasing: 4, Color: true,
	})
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, pictureWidth, pictureHeight))
	for i := range pictureWidth * pictureHeight {
		copy(picture.Pix[4*i:], frame.Color[3*i:3*i+3])
		picture.Pix[4*i+3] = 0xff
	}
	return picture, nil
}

// subjects returns the corners of the visuals' boxes. Floors, seas and the like are left out.
func subjects(entities ecs.View) (corners []spatial.Vec3) {
	const scenery = 12 // metres from the middle to a corner
	var large []spatial.Vec3
	for e, geometry := range component.Geometry.All(entities) {
		if geometry.Shape == sdf.Plane || !component.Visual.Has(entities, e) {
			continue
		}
		middle, half := extent(geometry)
		pose, into := component.WorldPose(entities, e), &corners
		if half.Length() > scenery {
			into = &large
		}
		for n := range 8 {
			sign := func(bit int) float64 { return float64(n>>bit&1)*2 - 1 }
			*into = append(*into, pose.Apply(middle.Add(spatial.V(sign(0)*half.X, sign(1)*half.Y, sign(2)*half.Z))))
		}
	}
	if len(corners) == 0 {
		corners = large
	}
	return slices.DeleteFunc(corners, func(corner spatial.Vec3) bool { return !corner.IsFinite() })
}

func extent(g sdf.Geometry) (middle, half spatial.Vec3) {
	if g.Mesh != nil {
		low, high := g.Mesh.Bounds()
		scaled := func(v spatial.Vec3) spatial.Vec3 {
			return spatial.V(v.X*g.Scale.X, v.Y*g.Scale.Y, v.Z*g.Scale.Z).Scale(0.5)
		}
		return scaled(low.Add(high)), scaled(high.Sub(low))
	}
	return middle, g.Size.Scale(0.5).Add(g.Radii).Add(spatial.V(g.Radius, g.Radius, max(g.Radius, g.Length/2)))
}

// viewpoint looks at some points from a corner, from as near as keeps them all in the picture.
func viewpoint(points []spatial.Vec3) (pose spatial.Pose, distance float64) {
	const pitch, yaw, room = 0.42, 0.6, 1.12
	pose.Rotation = spatial.RPY(0, pitch, yaw)
	if len(points) == 0 {
		return spatial.Pose{Position: spatial.V(0, 0, 2), Rotation: spatial.RPY(0, 0.15, yaw)}, 10
	}
	// Each side of the view is a plane, pushed in until it touches a point.
	across, up := pictureWidth/2/focalLength/room, pictureHeight/2/focalLength/room
	left, right, top, bottom, deepest := math.Inf(-1), math.Inf(-1), math.Inf(-1), math.Inf(-1), math.Inf(-1)
	for _, point := range points {
		p := pose.Rotation.Inverse().Rotate(point)
		left, right = max(left, p.Y-across*p.X), max(right, -p.Y-across*p.X)
		top, bottom, deepest = max(top, p.Z-up*p.X), max(bottom, -p.Z-up*p.X), max(deepest, p.X)
	}
	back := max((left+right)/(2*across), (top+bottom)/(2*up))
	pose.Position = pose.Rotation.Rotate(spatial.V(-back, (left-right)/2, (top-bottom)/2))
	return pose, max(back+deepest, 0.01)
}
