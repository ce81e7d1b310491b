package draw

import (
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Look is how a colour picture is drawn, beyond what the scene says.
type Look struct {
	Ambient, Background sdf.Color
	Sky, Grid           bool
	// Overlays shows the ghost and the lights' markers.
	Overlays bool
	// Samples is the samples to a pixel wanted for smooth edges.
	Samples int
}

// picture is what the passes of one colour picture share.
type picture struct {
	scene   *scene.Scene
	camera  *Camera
	look    Look
	view    view
	sun     *scene.Light
	surface variant
}

// Color fills pixels, row by row from the top left, with opaque sRGB and alpha bytes.
func (r *Renderer) Color(s *scene.Scene, camera Camera, look Look, pixels []byte) error {
	return r.guard(&camera, func() error {
		p := picture{scene: s, camera: &camera, look: look, view: r.lens.reversedView(&camera), sun: findSun(s.Lights)}
		if err := r.prepareLights(&p); err != nil {
			return err
		}
		wanted := format{width: int32(camera.Width), height: int32(camera.Height), color: true, depth: true}
		if look.Samples > 1 {
			wanted.samples = int32(min(look.Samples, int(r.mostSamples)))
		}
		target, err := r.framebuffers.bind(wanted)
		if err != nil {
			return err
		}
		if err := r.drawPicture(&p); err != nil {
			return err
		}
		return r.readColor(target, pixels)
	})
}

// prepareLights chooses the surface shader and brings the shadow maps up to date.
func (r *Renderer) prepareLights(p *picture) error {
	s := p.scene
	r.lamps.choose(s.Lights, p.sun, r.batcher.frustum.SetFromMatrix(&p.view.culling), p.view.eye)
	p.surface = variant{
		name:        "surface",
		sunShadow:   p.sun != nil && p.sun.Description.CastShadows && s.Settings.Shadows,
		lamps:       r.lamps.any,
		lampShadows: r.lampShadows.allot(s, p.sun),
		fog:         hasFog(s.Settings.Fog),
	}
	if p.surface.sunShadow {
		if err := r.drawSunShadow(s, p.camera, p.sun); err != nil {
			return err
		}
	}
	return r.drawLampShadows(castingFor(s, p.camera), p.view.eye)
}

func (r *Renderer) drawPicture(p *picture) error {
	r.beginPicture()
	background := scene.Linear(p.look.Background)
	gl.ClearColor(background.R, background.G, background.B, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	r.batcher.gather(p.scene.Visuals, &p.view, func(v *scene.Visual) bool {
		return v.Flags&p.camera.Mask != 0 && (p.look.Overlays || !v.Overlay)
	})
	opaque := r.batcher.firstTranslucent()
	if err := r.drawSurfaces(p, 0, opaque); err != nil {
		return err
	}
	if p.look.Sky {
		if err := r.drawSky(p.camera); err != nil {
			return err
		}
	}
	if p.look.Grid {
		if err := r.drawGrid(p.camera, &p.view); err != nil {
			return err
		}
	}
	return r.drawSurfaces(p, opaque, len(r.batcher.items))
}

func (r *Renderer) drawSurfaces(p *picture, from, to int) error {
	if from == to {
		return nil
	}
	if err := r.programs.use(p.surface); err != nil {
		return err
	}
	r.programs.setView(&p.view)
	toEye, w := p.camera.toEye()
	r.programs.setQuad("ToEye", toEye, w)
	r.programs.setColor("Ambient", scene.Linear(p.look.Ambient))
	setSun(r.programs, p.sun)
	if p.surface.sunShadow {
		r.sun.setUniforms(r.programs, p.view.eye)
	}
	if p.surface.lamps {
		r.lamps.setUniforms(r.programs)
	}
	if p.surface.lampShadows {
		r.lampShadows.setUniforms(r.programs)
	}
	if p.surface.fog {
		setFog(r.programs, p.scene.Settings.Fog)
	}
	r.batcher.drawShaded(from, to)
	return nil
}

func setSun(p *programs, sun *scene.Light) {
	var diffuse, specular math32.Color
	toSun := spatial.V(0, 0, 1)
	if sun != nil {
		diffuse, specular = colors(sun)
		toSun = sun.Aim.Neg()
	}
	p.setVector("ToSun", toSun)
	p.setColor("SunDiffuse", diffuse)
	p.setColor("SunSpecular", specular)
}

func hasFog(fog sdf.Fog) bool { return fog.Type != "" && fog.Type != sdf.NoFog }

func setFog(p *programs, fog sdf.Fog) {
	var growth, density, squaredDensity float64
	switch fog.Type {
	case sdf.LinearFog:
		growth = 1 / max(fog.End-fog.Start, 1e-6)
	case sdf.ConstantFog:
		density = fog.Density
	default:
		squaredDensity = fog.Density * fog.Density
	}
	p.setColor("FogColor", scene.Linear(fog.Color))
	p.setPair("FogRamp", fog.Start, growth)
	p.setPair("FogDensity", density, squaredDensity)
}

// readColor averages the samples of each pixel, if there are several, and reads the picture back.
func (r *Renderer) readColor(drawn *framebuffer, pixels []byte) error {
	if drawn.samples > 0 {
		resolved, err := r.framebuffers.bind(format{width: drawn.width, height: drawn.height, color: true})
		if err != nil {
			return err
		}
		gl.BindFramebuffer(gl.READ_FRAMEBUFFER, drawn.handle)
		gl.BlitFramebuffer(0, 0, drawn.width, drawn.height, 0, 0, drawn.width, drawn.height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
		drawn = resolved
	}
	read(drawn, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
	return nil
}
