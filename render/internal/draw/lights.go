package draw

import (
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// maxShadows is how many lights can cast shadows in one picture. Any further ones shine without.
const maxShadows = 32

// lightPass draws what one light adds to a picture. Lights are data and not
// code, so any number work, and one that blinks compiles nothing.
type lightPass struct {
	// light is nil in a first pass that has only ambient and emitted light.
	light *scene.Light
	// frame has the light's axes as its rows. The light shines along -Z.
	frame spatial.Mat3
	// shadow is nil if the light casts none.
	shadow *shadowMap
	// plan is that of a directional light's shadow.
	plan sunPlan
	// ground, if not nil, has no shadows outside the window shadedGround.
	ground       *scene.Visual
	shadedGround window
	// parameters go to sun.glsl or lamp.glsl.
	parameters [sunParameters]math32.Vector4
}

func (pass *lightPass) isLamp() bool { return pass.light != nil && !isDirectional(pass.light) }

func isDirectional(light *scene.Light) bool { return light.Description.Type == sdf.DirectionalLight }

// lightRotation returns the rotation of a light's frame in the world.
func lightRotation(light *scene.Light) spatial.Quat {
	if light.Description.Type == sdf.PointLight {
		return spatial.NoRotation()
	}
	return spatial.Between(spatial.V(0, 0, 1), light.Aim.Neg())
}

// planLights lists a pass for each light that may be seen, and brings their
// shadow maps up to date. The first pass is a directional light's, or nobody's.
func (r *Renderer) planLights(p *picture) error {
	r.shadows.forgetRemoved(p.scene)
	r.choosePasses(p)
	casting := 0
	for i := range r.passes {
		pass := &r.passes[i]
		if pass.isLamp() {
			pass.describeLamp()
		}
		if pass.light == nil || !pass.light.Description.CastShadows || !p.scene.Settings.Shadows || casting == maxShadows {
			continue
		}
		casting++
		drawShadow := r.drawSunShadow
		if pass.isLamp() {
			drawShadow = r.drawLampShadow
		}
		if err := drawShadow(p, pass, r.shadows.of(pass.light)); err != nil {
			return err
		}
	}
	return nil
}

func (r *Renderer) choosePasses(p *picture) {
	frustum := r.batcher.frustum.SetFromMatrix(&p.view.culling)
	clear(r.passes)
	r.passes = append(r.passes[:0], lightPass{frame: spatial.NoRotation().Matrix()})
	for _, light := range p.scene.Lights {
		if !light.Shines() {
			continue
		}
		pass := lightPass{light: light, frame: lightRotation(light).Matrix().Transposed()}
		reach := math32.Sphere{Center: vector(light.Origin.Sub(p.view.eye)), Radius: float32(light.Description.Attenuation.Range)}
		switch {
		case isDirectional(light) && r.passes[0].light == nil:
			r.passes[0] = pass
		case isDirectional(light) || reach.Radius > 0 && frustum.IntersectsSphere(&reach):
			r.passes = append(r.passes, pass)
		}
	}
}

// setUniforms describes the light to the surface shader.
func (pass *lightPass) setUniforms(p *programs, eye spatial.Vec3) {
	var origin spatial.Vec3
	var diffuse, specular math32.Color
	if light := pass.light; light != nil {
		diffuse, specular = light.Color(), scene.Linear(light.Description.Specular)
		diffuse.MultiplyScalar(light.Intensity())
		specular.MultiplyScalar(light.Intensity())
	}
	if pass.isLamp() {
		origin = pass.light.Origin.Sub(eye)
	}
	p.setMatrix3("LightFrame", pass.frame)
	p.setVector("LightOrigin", origin)
	p.setColor("LightDiffuse", diffuse)
	p.setColor("LightSpecular", specular)
	if count := p.variant.parameters(); count > 0 {
		p.gls.Uniform4fv(p.location("Parameters"), int32(count), &pass.parameters[0].X)
	}
	if pass.shadow != nil {
		pass.shadow.bind(p)
	}
}

// shadow is a light's shadow map, with what it was drawn from.
type shadow struct {
	shadowMap
	owner   ecs.Entity
	casting casting
	sunPlan sunPlan
	// ground and visuals are those of the sun's last map.
	ground  *scene.Visual
	visuals ledger
	// lampCamera has the pose of the lamp's frame.
	lampCamera Camera
}

// casting says which visuals a shadow map is drawn from.
type casting struct {
	scene   *scene.Scene
	version uint64
	mask    uint32
	traced  bool
}

func (c casting) includes(v *scene.Visual) bool {
	return v.CastShadows && v.Flags&c.mask != 0 && v.Drawable()
}

// shadows holds the maps last used, newest last. A light keeps its map while it
// is off or out of view.
type shadows []*shadow

func (all *shadows) of(light *scene.Light) *shadow {
	if at := slices.IndexFunc(*all, func(s *shadow) bool { return s.owner == light.Entity }); at >= 0 {
		found := (*all)[at]
		*all = append(slices.Delete(*all, at, at+1), found)
		return found
	}
	if len(*all) == maxShadows {
		(*all)[0].free()
		*all = slices.Delete(*all, 0, 1)
	}
	*all = append(*all, &shadow{owner: light.Entity})
	return (*all)[len(*all)-1]
}

func (all *shadows) forgetRemoved(s *scene.Scene) {
	*all = slices.DeleteFunc(*all, func(kept *shadow) bool {
		gone := !s.HasLight(kept.owner)
		if gone {
			kept.free()
		}
		return gone
	})
}
