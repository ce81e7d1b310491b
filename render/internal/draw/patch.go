package draw

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/spatial"
)

// patchMargin is the pixels round a patch that allow for facets, samples and rounding.
const patchMargin = 2

// standpoint is all that a picture depends on, but for what single visuals do.
type standpoint struct {
	scene   *scene.Scene
	setting uint64
	camera  Camera
	look    Look
	traced  bool
}

// still is the last picture from a standpoint. The next need only be drawn where it can differ.
type still struct {
	standpoint
	// pixels are as they were read, bottom row first. There are none until the standpoint is used a second time.
	pixels  []byte
	visuals ledger
	passes  []lightPass
}

// stills keeps the standpoints last used, newest last.
type stills struct {
	kept []*still
	room int
}

// of returns the still of a picture's standpoint. It is nil for a camera that may be moving.
func (all *stills) of(p *picture) *still {
	if !p.look.Patch || len(p.figures()) > 0 {
		return nil
	}
	wanted := standpoint{p.scene, p.scene.SettingVersion(), *p.camera, p.look, p.casting.traced}
	if at := slices.IndexFunc(all.kept, func(s *still) bool { return s.standpoint == wanted }); at >= 0 {
		found := all.kept[at]
		all.kept = append(slices.Delete(all.kept, at, at+1), found)
		return found
	}
	if len(all.kept) == all.room {
		all.kept = slices.Delete(all.kept, 0, 1)
	}
	all.kept = append(all.kept, &still{standpoint: wanted})
	return nil
}

// outdated returns a part of the picture outside which the still is what drawing
// would give, to the byte. The caller must then bring that part up to date.
func (s *still) outdated(p *picture, passes []lightPass) window {
	changed, seen := s.visuals.update(p.scene.Visuals), wholePicture
	if s.pixels == nil {
		s.pixels = make([]byte, 4*p.camera.Width*p.camera.Height)
	} else if slices.EqualFunc(s.passes, passes, func(a, b lightPass) bool { return a.light == b.light && a.ground == b.ground }) {
		seen = p.view.boundsArea(changed)
		for i := range passes {
			seen = seen.union(reshaded(p, &s.passes[i], &passes[i], changed))
		}
	}
	s.passes = append(s.passes[:0], passes...)
	return seen.window(p.camera).withMargin(p.camera)
}

// copyTo fills pixels, top row first.
func (s *still) copyTo(pixels []byte) {
	stride := 4 * s.camera.Width
	for top, bottom := 0, len(s.pixels)-stride; bottom >= 0; top, bottom = top+stride, bottom-stride {
		copy(pixels[top:top+stride], s.pixels[bottom:])
	}
}

// reshaded returns an area of the picture that holds all that has changed in a light's shadows.
func reshaded(p *picture, before, now *lightPass, changed []scene.Bounds) area {
	if now.shadow == nil || len(changed) == 0 {
		return nowhere
	}
	if now.isLamp() {
		// A lamp's filter reaches some texels beyond a shadow, and so beyond the lamp's cone.
		if slices.ContainsFunc(changed, func(b scene.Bounds) bool { return b.Distance(now.light.Origin) < 2*lampRange(now.light) }) {
			return lampWindow(now.light, p).area(p.camera)
		}
		return nowhere
	}
	seen := nowhere
	if before.shadedGround != now.shadedGround {
		seen = before.shadedGround.area(p.camera).union(now.shadedGround.area(p.camera))
	}
	rays := newSunRays(p.scene.Visuals, now.light.Aim, max(before.plan.blur(), now.plan.blur()))
	for i := range changed {
		seen = seen.union(rays.shadowArea(&changed[i], &p.view))
	}
	if before.plan != now.plan { // Every shadow now lies on other texels.
		for _, v := range p.scene.Visuals {
			if v != now.ground && p.casting.includes(v) {
				seen = seen.union(rays.shadowArea(&v.Bounds, &p.view))
			}
		}
	}
	return seen
}

// sunRays tells how far the shadows of a directional light can fall.
type sunRays struct {
	aim spatial.Vec3
	// exits holds, for each of the world's axes, a plane beyond which the rays meet nothing.
	exits [3]float64
	// blur is how far a shadow may spread, in metres.
	blur float64
}

var worldAxes = [...]spatial.Vec3{{X: 1}, {Y: 1}, {Z: 1}}

func newSunRays(visuals []*scene.Visual, aim spatial.Vec3, blur float64) sunRays {
	rays := sunRays{aim: aim, blur: blur}
	for i, axis := range worldAxes {
		onward := axis.Scale(math.Copysign(1, axis.Dot(aim)))
		rays.exits[i] = math.Inf(-1)
		for _, v := range visuals {
			if v.Drawable() {
				rays.exits[i] = max(rays.exits[i], v.Bounds.Centre.Dot(onward)+v.Bounds.Reach(onward))
			}
		}
	}
	return rays
}

// shadowArea returns an area of the picture that holds a box's shadow, whatever that falls on.
func (rays *sunRays) shadowArea(caster *scene.Bounds, v *view) area {
	radius, length := caster.Radius+rays.blur, math.Inf(1)
	for i, axis := range worldAxes {
		if speed := axis.Dot(rays.aim); speed != 0 {
			length = min(length, (rays.exits[i]+radius-math.Copysign(1, speed)*caster.Centre.Dot(axis))/math.Abs(speed))
		}
	}
	return v.sweptArea(caster.Centre, caster.Centre.AddScaled(rays.aim, max(length, 0)), radius)
}
