package draw

import (
	"math"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	lampMapUnit = 1
	// widestSpot is the half angle beyond which a spot light needs a point light's six views.
	widestSpot = math.Pi / 3
	// lampNear is how close to a lamp things start to cast shadows, in metres.
	lampNear = 0.02
)

// cubeFaces are in the order of cubeFace in lamps.glsl.
var cubeFaces = [...]spatial.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}

// lampShadows holds a layer for each view from a lamp that casts shadows. A lamp
// keeps its layers while it is off or out of view.
type lampShadows struct {
	depths shadowMap
	layers [maxShadowViews]shadowLayer
	// owners says whose each layer is.
	owners []*scene.Light
}

// shadowLayer is what a layer was drawn from.
type shadowLayer struct {
	camera  Camera
	casting casting
	view    view
}

func viewCount(light *scene.Light) int {
	described := &light.Description
	if isDirectional(light) || described.Type == sdf.SpotLight && halfAngle(described.Spot.OuterAngle) <= widestSpot {
		return 1
	}
	return len(cubeFaces)
}

// allot gives out the layers, first come first served, and reports whether any was wanted.
func (shadows *lampShadows) allot(s *scene.Scene, sun *scene.Light) bool {
	clear(shadows.owners)
	shadows.owners = shadows.owners[:0]
	for _, light := range s.Lights {
		count := viewCount(light)
		if s.Settings.Shadows && light != sun && light.Description.CastShadows && len(shadows.owners)+count <= maxShadowViews {
			for range count {
				shadows.owners = append(shadows.owners, light)
			}
		}
	}
	count := int32(len(shadows.owners))
	if count == 0 {
		shadows.depths.free()
		return false
	}
	size := int32(1024)
	if count > 8 {
		size = 512
	}
	if shadows.depths.resize(size, size, count) {
		clear(shadows.layers[:])
	}
	return true
}

// drawLampShadows redraws the stale layers of the lamps in view, and links the lamps to them.
func (r *Renderer) drawLampShadows(now casting, eye spatial.Vec3) error {
	shadows, block := &r.lampShadows, r.lamps.block
	for i, light := range r.lamps.inView {
		first, count := slices.Index(shadows.owners, light), viewCount(light)
		if first < 0 {
			continue
		}
		for face := range count {
			camera := lampCamera(light, face, int(shadows.depths.width), now)
			if err := r.drawLayer(first+face, camera, now); err != nil {
				return err
			}
			// The shader's positions are relative to the camera's eye, and not the lamp's.
			v := &shadows.layers[first+face].view
			var shift math32.Matrix4
			offset := vector(eye.Sub(v.eye))
			block.shadowViews[first+face].MultiplyMatrices(&v.viewProjection, shift.MakeTranslation(offset.X, offset.Y, offset.Z))
			block.lamps[i].shadowTexel = float32(1 / camera.Fx)
		}
		block.lamps[i].firstShadow, block.lamps[i].shadowCount = float32(first), float32(count)
	}
	return nil
}

func (r *Renderer) drawLayer(index int, camera Camera, now casting) error {
	layer := &r.lampShadows.layers[index]
	if layer.camera == camera && layer.casting == now {
		return nil
	}
	if err := r.beginShadow(&r.lampShadows.depths, int32(index)); err != nil {
		return err
	}
	*layer = shadowLayer{camera, now, r.lens.view(&camera)}
	r.drawCasters(now.scene.Visuals, &layer.view, now)
	return nil
}

// lampCamera returns the camera for one of a lamp's views.
func lampCamera(light *scene.Light, face, size int, now casting) Camera {
	half := float64(size) / 2
	camera := Camera{Width: size, Height: size, Cx: half, Cy: half, Near: lampNear}
	// spread is what half of the picture, less a margin for the filter, is to take in.
	aim, spread := light.Aim, 1.0
	camera.Pose.Position, camera.Far = light.Origin, min(max(light.Description.Attenuation.Range, 2*lampNear), math.MaxFloat32/4)
	switch {
	case isDirectional(light):
		centre, radius := sphereOfCasters(now, aim.Neg())
		camera.Pose.Position, camera.Far = centre.AddScaled(aim, -radius-lampNear), 2*(radius+lampNear)
		camera.Orthographic, spread = true, radius
	case viewCount(light) == 1:
		spread = math.Tan(max(halfAngle(light.Description.Spot.OuterAngle), 0.01))
	default:
		aim = cubeFaces[face]
	}
	camera.Pose.Rotation = spatial.Between(spatial.V(1, 0, 0), aim)
	camera.Fx = (half - cascadeMargin) / spread
	camera.Fy = camera.Fx
	return camera
}

// sphereOfCasters returns a sphere that holds all that casts a directional light's shadows.
func sphereOfCasters(now casting, toLight spatial.Vec3) (centre spatial.Vec3, radius float64) {
	ground := findGround(now.scene.Visuals, toLight)
	box := math32.Box3{}
	box.MakeEmpty()
	for _, v := range now.scene.Visuals {
		if v != ground && now.includes(v) {
			size := spatial.V(v.Bounds.Radius, v.Bounds.Radius, v.Bounds.Radius)
			box.Union(&math32.Box3{Min: vector(v.Bounds.Centre.Sub(size)), Max: vector(v.Bounds.Centre.Add(size))})
		}
	}
	if box.Empty() {
		return spatial.Vec3{}, 1
	}
	low := spatial.V(float64(box.Min.X), float64(box.Min.Y), float64(box.Min.Z))
	high := spatial.V(float64(box.Max.X), float64(box.Max.Y), float64(box.Max.Z))
	return low.Add(high).Scale(0.5), high.Sub(low).Length() / 2
}

func (shadows *lampShadows) setUniforms(p *programs) {
	shadows.depths.bind(lampMapUnit)
	p.setInt("LampMaps", lampMapUnit)
	p.setFloat("LampMapSize", float64(shadows.depths.width))
}
