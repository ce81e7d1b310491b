package draw

import (
	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/spatial"
)

// findGround returns the largest plane if the light is above it and nothing is below it, or else nil.
func findGround(visuals []*scene.Visual, toLight spatial.Vec3) (ground *scene.Visual) {
	for _, v := range visuals {
		if v.Shape.Mesh.IsPlane() && v.Drawable() && (ground == nil || v.Bounds.Radius > ground.Bounds.Radius) {
			ground = v
		}
	}
	if ground == nil {
		return nil
	}
	up := planeNormal(ground)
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

func planeNormal(plane *scene.Visual) spatial.Vec3 {
	return plane.Bounds.HalfAxes[0].Cross(plane.Bounds.HalfAxes[1]).Normalized()
}

// shadowWindow returns a part of the picture that holds all the shadows on the
// ground. The ground fills most pictures, and looking up a shadow doubles the
// cost of a pixel.
func shadowWindow(casters []*scene.Visual, ground *scene.Visual, toSun spatial.Vec3, plan *sunPlan, p *picture) window {
	if plan.count == 0 {
		return window{}
	}
	up := planeNormal(ground)
	slant, blur := 1/up.Dot(toSun), plan.blur()
	seen := nowhere
	for _, caster := range casters {
		height := caster.Bounds.Centre.Sub(ground.Bounds.Centre).Dot(up)
		centre := caster.Bounds.Centre.AddScaled(toSun, -height*slant)
		seen = seen.union(p.view.sphereArea(centre, (caster.Bounds.Radius+blur)*slant))
	}
	return seen.window(p.camera).snapped(p.camera)
}
