package draw

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/spatial"
)

// sunParameters is how many parameters sun.glsl takes for its shadows.
const sunParameters = 2*maxCascades + 1

// drawSunShadow redraws a directional light's map, unless it already holds what the camera needs.
func (r *Renderer) drawSunShadow(p *picture, pass *lightPass, shadow *shadow) error {
	ground := findGround(p.scene.Visuals, pass.frame.Z)
	r.findCasters(p.casting, ground)
	plan := r.planner.plan(r.casters, lightRotation(pass.light), p.camera)
	if plan != shadow.sunPlan || p.casting != shadow.casting {
		if err := r.updateCascades(&plan, shadow, ground, p.casting); err != nil {
			return err
		}
	}
	pass.shadow, pass.plan = &shadow.shadowMap, plan
	pass.describeCascades(&plan, p.view.eye)
	if ground != nil {
		pass.ground, pass.shadedGround = ground, shadowWindow(r.casters, ground, pass.frame.Z, &plan, p)
	}
	return nil
}

// updateCascades redraws only where visuals have changed, if they are few and the map lies as it did.
func (r *Renderer) updateCascades(plan *sunPlan, shadow *shadow, ground *scene.Visual, now casting) (err error) {
	before, changed := shadow.casting, shadow.visuals.update(now.scene.Visuals)
	before.version, shadow.casting = now.version, casting{}
	if *plan == shadow.sunPlan && before == now && ground == shadow.ground && len(changed) < len(r.casters) {
		err = r.patchCascades(plan, &shadow.shadowMap, now, changed)
	} else {
		err = r.drawCascades(plan, &shadow.shadowMap, now)
	}
	if err == nil {
		shadow.sunPlan, shadow.lampCamera, shadow.ground, shadow.casting = *plan, Camera{}, ground, now
	}
	return err
}

func (r *Renderer) patchCascades(plan *sunPlan, depths *shadowMap, now casting, changed []scene.Bounds) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, depths.framebuffer)
	defer gl.Disable(gl.SCISSOR_TEST)
	var left int32
	for _, c := range plan.cascades[:plan.count] {
		camera := plan.camera(c)
		v := r.casterView(now, &camera, left, 0)
		if patch := v.boundsArea(changed).window(&camera).withMargin(&camera); !patch.isEmpty() {
			v.narrow(patch, &camera)
			patch.left += left
			patch.confine()
			gl.Clear(gl.DEPTH_BUFFER_BIT)
			if err := r.drawDepth(r.casters, &v, now.includes); err != nil {
				return err
			}
		}
		left += int32(camera.Width)
	}
	return nil
}

func (r *Renderer) drawCascades(plan *sunPlan, depths *shadowMap, now casting) error {
	var width, height, left int32
	for _, c := range plan.cascades[:plan.count] {
		w, h := c.size()
		width, height = width+w, max(height, h)
	}
	if err := depths.begin(max(width, 1), max(height, 1)); err != nil {
		return err
	}
	for _, c := range plan.cascades[:plan.count] {
		camera := plan.camera(c)
		if err := r.drawCasters(r.casters, now, &camera, left, 0); err != nil {
			return err
		}
		left += int32(camera.Width)
	}
	return nil
}

// findCasters lists the visuals whose shadows could fall on something. It leaves
// out the ground, which would otherwise take most of the map.
func (r *Renderer) findCasters(now casting, ground *scene.Visual) {
	clear(r.casters)
	r.casters = r.casters[:0]
	for _, v := range now.scene.Visuals {
		if v != ground && now.includes(v) {
			r.casters = append(r.casters, v)
		}
	}
}

// camera returns the camera that draws a cascade, with the sun's X to the right and its Y up.
func (plan *sunPlan) camera(c cascade) Camera {
	const near = 1
	width, height := c.size()
	centre := spatial.V((c.minX+c.maxX)/2, (c.minY+c.maxY)/2, plan.top+near)
	return Camera{
		Pose: spatial.Pose{
			Position: plan.frame.ApplyTransposed(centre),
			Rotation: plan.rotation.Mul(sdfToGL.Inverse()),
		},
		Width: int(width), Height: int(height),
		Fx: 1 / c.texel, Fy: 1 / c.texel, Cx: float64(width) / 2, Cy: float64(height) / 2,
		Orthographic: true, Near: near, Far: near + plan.top - plan.bottom,
	}
}

// describeCascades sets the parameters of sun.glsl, whose positions are relative to the eye.
func (pass *lightPass) describeCascades(plan *sunPlan, eye spatial.Vec3) {
	origin := plan.frame.Apply(eye)
	var left int32
	for i, c := range plan.cascades[:plan.count] {
		// The filter may reach past the area that chooses a cascade, but not into its neighbour.
		safe := c.grown(-(mapMargin - 3) * c.texel)
		pass.parameters[2*i] = quad(safe.minX-origin.X, safe.minY-origin.Y, safe.maxX-origin.X, safe.maxY-origin.Y)
		pass.parameters[2*i+1] = quad(float64(left)+(origin.X-c.minX)/c.texel, (origin.Y-c.minY)/c.texel, 1/c.texel, 0)
		width, _ := c.size()
		left += width
	}
	if plan.count > 0 {
		depth := plan.top - plan.bottom
		pass.parameters[2*maxCascades] = quad(1/float64(pass.shadow.width), 1/float64(pass.shadow.height), (origin.Z-plan.bottom)/depth, 1/depth)
	}
}
