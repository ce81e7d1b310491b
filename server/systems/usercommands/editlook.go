package usercommands

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// widen undoes what a message's single precision did to a value: one that was not
// changed keeps its digits, and another gets those that the user typed.
func widen(old *float64, given float64) {
	if float32(*old) != float32(given) {
		*old, _ = strconv.ParseFloat(strconv.FormatFloat(given, 'g', -1, 32), 64) // it reads what it wrote
	}
}

func setColor(old *sdf.Color, given sdf.Color) error {
	if !(min(given.R, given.G, given.B, given.A) >= 0 && max(given.R, given.G, given.B, given.A) <= 1) {
		return errors.New("each part of a colour must be from 0 to 1")
	}
	widen(&old.R, given.R)
	widen(&old.G, given.G)
	widen(&old.B, given.B)
	widen(&old.A, given.A)
	return nil
}

func (ed *editor) paint(e ecs.Entity, change *msgs.Edit) error {
	visuals, err := partsOf(ed, e, component.Visual, "visual")
	for _, visual := range visuals {
		material, ok := component.Material.Get(ed.entities, visual)
		if !ok {
			white, black := sdf.Color{R: 1, G: 1, B: 1, A: 1}, sdf.Color{A: 1}
			material = sdf.Material{Ambient: white, Diffuse: white, Specular: black, Emissive: black, Lighting: true}
		}
		switch {
		case change.GetSpecular() != nil:
			err = setColor(&material.Specular, change.GetSpecular().SDF())
		case change.GetEmissive() != nil:
			err = setColor(&material.Emissive, change.GetEmissive().SDF())
		default:
			err = setColor(&material.Diffuse, change.GetColor().SDF())
			material.Ambient = material.Diffuse
		}
		if err != nil {
			return err
		}
		setPart(ed, visual, component.Material, material)
	}
	return err
}

func (ed *editor) setTransparency(e ecs.Entity, transparency float64) error {
	if !(transparency >= 0 && transparency <= 1) {
		return fmt.Errorf("transparency cannot be %g; give from 0 to 1", transparency)
	}
	visuals, err := partsOf(ed, e, component.Visual, "visual")
	for _, visual := range visuals {
		style := component.Visual.Of(ed.entities, visual)
		style.Transparency = transparency
		setPart(ed, visual, component.Visual, style)
	}
	return err
}

func (ed *editor) setLight(e ecs.Entity, given sdf.Light) error {
	light, ok := component.Light.Get(ed.entities, e)
	if !ok {
		return fmt.Errorf("%q is not a light", ed.name(e))
	}
	if !given.Direction.IsFinite() || given.Direction == (spatial.Vec3{}) {
		return errors.New("a light's direction needs finite numbers that are not all zero")
	}
	light.On, light.Visualize, light.CastShadows, light.Direction = given.On, given.Visualize, given.CastShadows, given.Direction
	const huge = 1e9
	for _, setting := range []struct {
		name        string
		old         *float64
		given, most float64
	}{
		{"intensity", &light.Intensity, given.Intensity, huge},
		{"range", &light.Attenuation.Range, given.Attenuation.Range, huge},
		{"constant attenuation", &light.Attenuation.Constant, given.Attenuation.Constant, 1},
		{"linear attenuation", &light.Attenuation.Linear, given.Attenuation.Linear, 1},
		{"quadratic attenuation", &light.Attenuation.Quadratic, given.Attenuation.Quadratic, huge},
		{"inner angle", &light.Spot.InnerAngle, given.Spot.InnerAngle, 2 * math.Pi},
		{"outer angle", &light.Spot.OuterAngle, given.Spot.OuterAngle, 2 * math.Pi},
		{"falloff", &light.Spot.Falloff, given.Spot.Falloff, huge},
	} {
		old := *setting.old
		if widen(setting.old, setting.given); *setting.old != old && !(setting.given >= 0 && setting.given <= setting.most) {
			return fmt.Errorf("the %s cannot be %g; give from 0 to %.3g", setting.name, *setting.old, setting.most)
		}
	}
	for _, err := range []error{setColor(&light.Diffuse, given.Diffuse), setColor(&light.Specular, given.Specular)} {
		if err != nil {
			return err
		}
	}
	setPart(ed, e, component.Light, light)
	return nil
}
