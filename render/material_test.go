package render_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestEmissiveAndUnlitSurfaces(t *testing.T) {
	s := newStudio(t)
	lamp := lampAt(spatial.V(0, 0, 1), 1000)
	s.AddLight(lamp)
	ground := s.AddGround(unlit(sdf.Color{R: 0.1, G: 0.2, B: 0.3, A: 1}))
	wantLight(t, "an unlit surface", s.shoot(overhead(2)).pixel(100, 75), 0.1, 0.2, 0.3)

	glowing := white
	glowing.Emissive = sdf.Color{R: 0.3, A: 1}
	component.Material.Set(&s.Store, ground.Visual, glowing)
	const lit = 0.25 * headOn / 0.5
	wantLight(t, "a glowing surface", s.shoot(overhead(2)).pixel(100, 75), lit+0.3, lit, lit)
}

func TestHighlightOfAMetal(t *testing.T) {
	const roughness = 0.8
	s := newStudio(t)
	sun := stage.Sun(down)
	sun.Specular = stage.Grey(1)
	s.AddLight(sun)
	s.AddGround(sdf.Material{
		Diffuse: sdf.Color{R: 0.9, G: 0.6, B: 0.2, A: 1}, Specular: stage.Grey(1),
		Lighting: true, PBR: true, Metalness: 1, Roughness: roughness,
	})
	peak := 1 / (4 * math.Pow(roughness, 4))
	wantLight(t, "the highlight", s.shoot(overhead(2)).pixel(100, 75), 0.9*peak, 0.6*peak, 0.2*peak)
}

func TestTransparentLayersBlendFromFarToNear(t *testing.T) {
	s := newStudio(t)
	s.editScene(func(scene *sdf.Scene) { scene.Background = sdf.Color{B: 1, A: 1} })
	pane := func(height float64, glow sdf.Color) stage.Prop {
		return s.Add(stage.Box(4, 4, 0.1), spatial.At(0, 0, height), sdf.Material{Diffuse: sdf.Color{A: 0.5}, Emissive: glow, Lighting: true})
	}
	upper := pane(2, sdf.Color{R: 0.4})
	pane(1, sdf.Color{G: 0.4})
	wantLight(t, "two panes", s.shoot(overhead(4)).pixel(100, 75), 0.4, 0.2, 0.25)
	change(s.Stage, component.Visual, upper.Visual, func(style *component.VisualStyle) { style.Transparency = 1 })
	wantLight(t, "the lower pane alone", s.shoot(overhead(4)).pixel(100, 75), 0, 0.4, 0.5)
}

func TestLampLightsWhatIsBehindGlass(t *testing.T) {
	s := newStudio(t)
	s.AddLight(lampAt(spatial.V(0, 0, 1), 1e5))
	s.AddGround(stage.Matte(sdf.Color{R: 1, G: 1, B: 1, A: 0.999}))
	s.Add(stage.Box(4, 4, 0.1), spatial.At(0, 0, 2), stage.Matte(sdf.Color{A: 0.5}))
	wantGrey(t, "a translucent floor through a pane", s.shoot(overhead(4)).pixel(100, 75), 0.5*0.25*headOn/0.5)
}

func TestBackOfAPlaneShowsOnlyIfDoubleSided(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(down.Neg()))
	ground := s.AddGround(white)
	below := cameraAt(posed(0, 0, -2, -math.Pi/2, 0))
	wantGrey(t, "the back of a plane", s.shoot(below).pixel(100, 75), 0)
	change(s.Stage, component.Material, ground.Visual, func(m *sdf.Material) { m.DoubleSided = true })
	wantGrey(t, "the back of a double-sided plane", s.shoot(below).pixel(100, 75), headOn)
}

func TestFogThickensWithDistance(t *testing.T) {
	const distance = 4
	s := newStudio(t)
	s.AddLight(lampAt(spatial.V(0, 0, 1), 1e5))
	s.AddGround(white)
	for kind, visible := range map[sdf.FogType]float64{
		sdf.NoFog:        1,
		sdf.LinearFog:    1 - (distance-1)/(11.0-1),
		sdf.ConstantFog:  math.Exp(-0.2 * distance),
		sdf.QuadraticFog: math.Exp(-0.2 * distance * 0.2 * distance),
	} {
		s.editScene(func(scene *sdf.Scene) { scene.Fog = sdf.Fog{Type: kind, Color: red, Start: 1, End: 11, Density: 0.2} })
		ground := visible * 0.25 * headOn / 0.5
		wantLight(t, string(kind), s.shoot(overhead(distance)).pixel(100, 75), ground+1-visible, ground, ground)
	}
}

func TestSkyIsBehindEverythingAndTurnsWithTheWorld(t *testing.T) {
	s := newStudio(t)
	s.editScene(func(scene *sdf.Scene) { scene.Sky = true })
	s.Add(ball(20), spatial.At(99, 0, 0), unlit(red))
	level, turned := s.shoot(cameraAt(spatial.Identity())), s.shoot(cameraAt(posed(0, 0, 0, -0.4, 0.3)))
	wantLight(t, "a distant ball", level.pixel(100, 75), 1, 0, 0)
	overheadSky := spatial.V(10, 2, 6)
	sky := level.seeing(overheadSky)
	if sky[2] <= sky[0] || sky[0] < 100 {
		t.Errorf("the sky is %v, want a light blue", sky)
	}
	wantNear(t, "the same sky from a turned camera", turned.brightness(overheadSky), level.brightness(overheadSky), 0.04)
}
