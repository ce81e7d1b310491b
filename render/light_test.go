package render_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// headOn is the share of light that a white matte surface sends straight back:
// Burley's energy factor at a roughness of 0.5, less the 3% that is mirrored.
const headOn = (1 + 1/1.51) / 2 * 0.97

func lampAt(position spatial.Vec3, reach float64) sdf.Light {
	return sdf.Light{
		Type: sdf.PointLight, Pose: spatial.At(position.X, position.Y, position.Z),
		On: true, Intensity: 1, Diffuse: stage.Grey(0.25), Attenuation: sdf.Attenuation{Range: reach, Constant: 1},
	}
}

func spotAt(position, direction spatial.Vec3, cone sdf.Spot) sdf.Light {
	light := lampAt(position, 20)
	light.Type, light.Direction, light.Spot = sdf.SpotLight, direction, cone
	return light
}

func TestAmbientAndDirectionalLightsAddUp(t *testing.T) {
	s := newStudio(t)
	s.AddGround(stage.Matte(sdf.Color{R: 0.8, G: 0.4, B: 0.1, A: 1}))
	s.editScene(func(scene *sdf.Scene) { scene.Ambient = stage.Grey(0.6) })
	light := 0.6 / math.Pi
	for suns := range 3 {
		wantLight(t, fmt.Sprint("the ground under ", suns, " suns"), s.shoot(overhead(5)).pixel(100, 75), 0.8*light, 0.4*light, 0.1*light)
		sun := stage.Sun(down)
		sun.Intensity = 0.4
		s.AddLight(sun)
		light += 0.4 * headOn
	}
}

func TestLampFadesAsInGazebo(t *testing.T) {
	s := newStudio(t)
	s.AddGround(white)
	lamp := s.AddLight(lampAt(spatial.Vec3{}, 5))
	for _, castShadows := range []bool{false, true} {
		change(s.Stage, component.Light, lamp, func(l *sdf.Light) {
			l.CastShadows, l.Intensity, l.Attenuation.Linear, l.Attenuation.Quadratic = castShadows, 2, 0.3, 0.1
		})
		for _, height := range []float64{1, 2, 4.5, 5.1} {
			component.Pose.Set(&s.Store, lamp, spatial.At(0, 0, height))
			want := 2 * 0.25 * headOn / (0.5 + 0.3*height + 0.1*height*height)
			if height > 5 {
				want = 0
			} else if !castShadows {
				want *= 1 - height/5
			}
			wantGrey(t, fmt.Sprintf("the ground %g m below (shadows %t)", height, castShadows), s.shoot(overhead(2)).pixel(100, 75), want)
		}
	}
}

func TestSpotLightFallsOffBetweenItsCones(t *testing.T) {
	const height = 3
	cone := sdf.Spot{InnerAngle: 0.6, OuterAngle: 1.4, Falloff: 1.5}
	s := newStudio(t)
	s.AddGround(white)
	lamp := s.AddLight(lampAt(spatial.V(0, 0, height), 20))
	bare := s.shoot(overhead(5))
	component.Light.Set(&s.Store, lamp, spotAt(spatial.V(0, 0, height), down, cone))
	shaded := s.shoot(overhead(5))
	for x := 100; x < 180; x += 4 {
		point := shaded.pointAt(x, 75, 5)
		cosine, inner, outer := height/math.Hypot(math.Hypot(point.X, point.Y), height), math.Cos(0.3), math.Cos(0.7)
		want := math.Pow(min(max((cosine-outer)/(inner-outer), 0), 1), cone.Falloff)
		wantNear(t, fmt.Sprint("the share of light in column ", x), shaded.brightness(point)/bare.brightness(point), want, 0.02)
	}
}

func TestLightMovesAndTurnsWithItsLink(t *testing.T) {
	s := newStudio(t)
	s.AddGround(white)
	torch := s.Add(sdf.Geometry{Shape: sdf.Empty}, spatial.At(0, 0, 2), white)
	beam := spotAt(spatial.V(0.5, 0, 0), spatial.V(1, 0, -1), sdf.Spot{InnerAngle: 0.2, OuterAngle: 0.3, Falloff: 1})
	component.CreateLight(&s.Store, torch.Link, &beam)
	ahead, aside := spatial.V(2.5, 0, 0), spatial.V(-1, 2.5, 0)
	before := s.shoot(overhead(6))
	component.Pose.Set(&s.Store, torch.Model, posed(-1, 0, 2, 0, math.Pi/2))
	after := s.shoot(overhead(6))
	if before.brightness(ahead) < 0.2 {
		t.Errorf("the beam gives %v where it points", before.seeing(ahead))
	}
	wantNear(t, "the light where the beam now points", after.brightness(aside), before.brightness(ahead), 0.01)
	wantGrey(t, "where it had not pointed", before.seeing(aside), 0)
	wantGrey(t, "where it no longer points", after.seeing(ahead), 0)
}

func TestLightSwitchesAndChangesColour(t *testing.T) {
	s := newStudio(t)
	s.AddGround(white)
	sun := s.AddLight(stage.Sun(down))
	change(s.Stage, component.Light, sun, func(l *sdf.Light) { l.On = false })
	wantGrey(t, "the ground with the light off", s.shoot(overhead(5)).pixel(100, 75), 0)
	change(s.Stage, component.Light, sun, func(l *sdf.Light) { l.On, l.Diffuse = true, red })
	wantLight(t, "the ground with the light on", s.shoot(overhead(5)).pixel(100, 75), headOn, 0, 0)
	s.Remove(sun)
	wantGrey(t, "the ground with the light gone", s.shoot(overhead(5)).pixel(100, 75), 0)
}

func TestEachOfManyLightsShines(t *testing.T) {
	s := newStudio(t)
	s.AddGround(white)
	var places []spatial.Vec3
	for i := range 144 {
		place := spatial.V(float64(i%12)-5.5, float64(i/12)-5.5, 0)
		light := spotAt(place.Add(spatial.V(0, 0, 1)), down, sdf.Spot{InnerAngle: 0.6, OuterAngle: 0.8, Falloff: 1})
		light.Attenuation.Range, light.CastShadows = 1000, i%4 == 0
		s.AddLight(light)
		places = append(places, place)
	}
	p := s.shoot(overhead(9))
	for _, place := range places {
		wantNear(t, fmt.Sprint("the light at ", place), p.brightness(place), 0.25*headOn/0.5, 0.02)
	}
}
