package draw

import (
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const sunMapUnit = 0

// sunShadow is the sun's shadow map, with what it was drawn from.
type sunShadow struct {
	planner
	depths  shadowMap
	drawn   sunPlan
	casting casting
	// casters is spare room, and areas and grids are room for uniforms.
	casters []*scene.Visual
	areas   [maxCascades]math32.Vector4
	grids   [maxCascades]math32.Vector3
}

// casting says which visuals a shadow map was drawn from.
type casting struct {
	scene   *scene.Scene
	version uint64
	mask    uint32
}

func castingFor(s *scene.Scene, camera *Camera) casting {
	return casting{s, s.ShadowVersion, camera.Mask}
}

func (c casting) includes(v *scene.Visual) bool {
	return v.CastShadows && v.Flags&c.mask != 0 && v.Drawable()
}

// findSun returns the directional light that gets cascaded shadows and a place
// outside the shader's loop: the first that casts shadows, or else the first.
func findSun(lights []*scene.Light) (sun *scene.Light) {
	for _, light := range lights {
		if light.Description.Type != sdf.DirectionalLight || !light.Shines() {
			continue
		}
		if light.Description.CastShadows {
			return light
		}
		if sun == nil {
			sun = light
		}
	}
	return sun
}

// drawSunShadow redraws the map, unless it already holds what the camera needs.
func (r *Renderer) drawSunShadow(s *scene.Scene, camera *Camera, sun *scene.Light) error {
	shadow, now := &r.sun, castingFor(s, camera)
	shadow.findCasters(now, sun.Aim.Neg())
	plan := shadow.plan(shadow.casters, sun.Aim.Neg(), camera)
	if plan == shadow.drawn && now == shadow.casting {
		return nil
	}
	shadow.casting = casting{}
	var width, height int32
	for _, c := range plan.cascades[:plan.count] {
		w, h := c.size()
		width, height = width+w, max(height, h)
	}
	shadow.depths.resize(max(width, 1), max(height, 1), 0)
	if err := r.beginShadow(&shadow.depths, 0); err != nil {
		return err
	}
	var left int32
	for _, c := range plan.cascades[:plan.count] {
		w, h := c.size()
		gl.Viewport(left, 0, w, h)
		v := r.lens.view(plan.camera(c))
		r.drawCasters(shadow.casters, &v, now)
		left += w
	}
	shadow.drawn, shadow.casting = plan, now
	return nil
}

// findCasters lists the visuals whose shadows could fall on something. It leaves
// out the ground, which would otherwise take most of the map.
func (shadow *sunShadow) findCasters(now casting, toSun spatial.Vec3) {
	ground := findGround(now.scene.Visuals, toSun)
	clear(shadow.casters)
	shadow.casters = shadow.casters[:0]
	for _, v := range now.scene.Visuals {
		if v != ground && now.includes(v) {
			shadow.casters = append(shadow.casters, v)
		}
	}
}

// findGround returns the largest plane if the light is above it and nothing is below it, or else nil.
func findGround(visuals []*scene.Visual, toLight spatial.Vec3) (ground *scene.Visual) {
	for _, v := range visuals {
		if v.Shape.Mesh.HalfSize.Z == 0 && v.Drawable() && (ground == nil || v.Bounds.Radius > ground.Bounds.Radius) {
			ground = v
		}
	}
	if ground == nil {
		return nil
	}
	up := ground.Bounds.HalfAxes[0].Cross(ground.Bounds.HalfAxes[1]).Normalized()
	if up.Dot(toLight) <= 0 {
		return nil
	}
	// A body that is sunk in the ground is not below it.
	const tolerance = 1e-3
	for _, v := range visuals {
		if !v.Overlay && v.Bounds.Centre.Sub(ground.Bounds.Centre).Dot(up)+v.Bounds.Reach(up) < -tolerance {
			return nil
		}
	}
	return ground
}

// camera returns the camera that draws a cascade, with the sun's X to the right and its Y up.
func (plan *sunPlan) camera(c cascade) *Camera {
	const near = 1
	width, height := c.size()
	centre := spatial.V((c.minX+c.maxX)/2, (c.minY+c.maxY)/2, plan.top+near)
	return &Camera{
		Pose: spatial.Pose{
			Position: plan.frame.ApplyTransposed(centre),
			Rotation: spatial.Between(spatial.V(0, 0, 1), plan.frame.Z).Mul(sdfToGL.Inverse()),
		},
		Width: int(width), Height: int(height),
		Fx: 1 / c.texel, Fy: 1 / c.texel, Cx: float64(width) / 2, Cy: float64(height) / 2,
		Orthographic: true, Near: near, Far: near + plan.top - plan.bottom,
	}
}

// setUniforms describes the map to the surface shader, whose positions are relative to the eye.
func (shadow *sunShadow) setUniforms(p *programs, eye spatial.Vec3) {
	plan := &shadow.drawn
	origin := plan.frame.Apply(eye)
	clear(shadow.areas[:])
	var left int32
	for i, c := range plan.cascades[:plan.count] {
		// The filter may reach past the area that chooses a cascade, but not into its neighbour.
		safe := c.grown(-(cascadeMargin - 2) * c.texel)
		shadow.areas[i].Set(float32(safe.minX-origin.X), float32(safe.minY-origin.Y), float32(safe.maxX-origin.X), float32(safe.maxY-origin.Y))
		shadow.grids[i] = vector(spatial.V(float64(left)+(origin.X-c.minX)/c.texel, (origin.Y-c.minY)/c.texel, 1/c.texel))
		width, _ := c.size()
		left += width
	}
	shadow.depths.bind(sunMapUnit)
	p.setInt("SunMap", sunMapUnit)
	p.setPair("SunTexelSize", 1/float64(shadow.depths.width), 1/float64(shadow.depths.height))
	p.setMatrix3("SunFrame", plan.frame)
	p.setPair("SunDepth", (plan.top-origin.Z)/(plan.top-plan.bottom), -1/(plan.top-plan.bottom))
	p.gls.Uniform4fv(p.location("CascadeArea"), maxCascades, &shadow.areas[0].X)
	p.gls.Uniform3fv(p.location("CascadeGrid"), maxCascades, &shadow.grids[0].X)
}
