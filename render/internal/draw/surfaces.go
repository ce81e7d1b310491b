package draw

import (
	"errors"
	"slices"

	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
)

// drawSurfaces draws items with the first light, and then adds each further one where it reaches.
func (r *Renderer) drawSurfaces(p *picture, items []item) error {
	if len(items) == 0 {
		return nil
	}
	if err := r.drawFirstLight(p, items); err != nil {
		return err
	}
	for i := range r.passes[1:] {
		if err := r.addLight(p, &r.passes[1+i], items); err != nil {
			return err
		}
	}
	return nil
}

// drawFirstLight spares the ground the search for shadows where none can fall.
func (r *Renderer) drawFirstLight(p *picture, items []item) error {
	pass := r.passes[0]
	at := slices.IndexFunc(items, func(it item) bool { return it.visual == pass.ground && it.layer != translucent })
	if at < 0 {
		return r.drawLit(p, &pass, items, firstLight)
	}
	err := r.drawLit(p, &pass, items[:at], firstLight)
	ground, sunny := items[at:at+1], pass
	if p.confine(pass.shadedGround) {
		err = errors.Join(err, r.drawLit(p, &pass, ground, firstLight))
	}
	sunny.shadow = nil
	for _, w := range pass.shadedGround.surround(p.camera) {
		if p.confine(w) {
			err = errors.Join(err, r.drawLit(p, &sunny, ground, firstLight))
		}
	}
	p.confine(p.drawn)
	return errors.Join(err, r.drawLit(p, &pass, items[at+1:], firstLight))
}

// drawTranslucent draws items that are in order from far to near. Each must have
// all its light before the next covers it.
func (r *Renderer) drawTranslucent(p *picture, items []item) error {
	if len(r.passes) == 1 {
		return r.drawSurfaces(p, items)
	}
	for i := range items {
		if err := r.drawSurfaces(p, items[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Renderer) addLight(p *picture, pass *lightPass, items []item) error {
	clear(r.lit)
	r.lit = r.lit[:0]
	for _, it := range items {
		if !pass.isLamp() || lampReaches(pass.light, &it.visual.Bounds) {
			r.lit = append(r.lit, it)
		}
	}
	if pass.isLamp() {
		p.confine(lampWindow(pass.light, p))
		defer p.confine(p.drawn)
	}
	return r.drawLit(p, pass, r.lit, furtherLight)
}

func (r *Renderer) drawLit(p *picture, pass *lightPass, items []item, why purpose) error {
	return r.batcher.draw(items, why, func(needed needs) error { return r.useLight(p, pass, why, needed) })
}

func (r *Renderer) useLight(p *picture, pass *lightPass, why purpose, needed needs) error {
	fog := p.scene.Settings.Fog
	foggy := fog.Type != "" && fog.Type != sdf.NoFog
	wanted := variant{name: "surface", lamp: pass.isLamp(), shadow: pass.shadow != nil, fog: foggy, needs: needed}
	wanted.soft = wanted.shadow && p.look.SoftShadows
	if err := r.programs.use(wanted); err != nil {
		return err
	}
	r.programs.setView(&p.view)
	pass.setUniforms(r.programs, p.view.eye)
	var ambient math32.Vector4
	var fogColor math32.Color
	if why == firstLight {
		color := scene.Linear(p.look.Ambient)
		ambient.Set(color.R, color.G, color.B, 1)
		fogColor = scene.Linear(fog.Color)
	}
	r.programs.setQuad("Ambient", ambient)
	if foggy {
		r.programs.setColor("FogColor", fogColor)
		r.programs.setQuad("Fog", fogUniform(fog))
	}
	return nil
}

func fogUniform(fog sdf.Fog) math32.Vector4 {
	switch fog.Type {
	case sdf.LinearFog:
		return quad(fog.Start, 1/max(fog.End-fog.Start, 1e-6), 0, 0)
	case sdf.ConstantFog:
		return quad(0, 0, fog.Density, 0)
	default:
		return quad(0, 0, 0, fog.Density*fog.Density)
	}
}
