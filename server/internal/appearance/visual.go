package appearance

import (
	"fmt"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
)

func changeVisual(entities *ecs.Store, message *msgs.Visual) (ecs.Entity, error) {
	e, err := find(entities, component.Visual, message, message.GetParentName()+"::"+message.GetName())
	if err != nil {
		if e, err = find(entities, component.Visual, message, message.GetName()); err != nil {
			return ecs.None, err
		}
	}
	if !finite(message.GetTransparency()) {
		return ecs.None, fmt.Errorf("the transparency for the visual %q is not a finite number", message.GetName())
	}
	if message.GetMaterial() != nil {
		if err := paint(entities, e, message.GetMaterial()); err != nil {
			return ecs.None, err
		}
	}
	style := component.Visual.Of(entities, e)
	style.Transparency = min(max(message.GetTransparency(), 0), 1)
	component.Visual.Set(entities, e, style)
	return e, nil
}

// changeColor paints the first visual, or all, whose scoped name ends as the message's does.
func changeColor(entities *ecs.Store, message *msgs.MaterialColor) (painted ecs.Entity, err error) {
	wanted := message.GetEntity()
	worldName := component.Name.Of(entities, component.WorldEntity(entities))
	for e := range component.Visual.All(entities) {
		matches := uint64(e) == wanted.GetId()
		if wanted.GetId() == 0 {
			matches = strings.HasSuffix("::"+worldName+"::"+component.ScopedName(entities, e), "::"+wanted.GetName())
		}
		if !matches {
			continue
		}
		if err := paint(entities, e, message); err != nil || message.GetEntityMatch() == msgs.MaterialColor_FIRST {
			return e, err
		}
		painted = e
	}
	if painted == ecs.None {
		return ecs.None, fmt.Errorf("there is no Visual with the name %q or the id %d", wanted.GetName(), wanted.GetId())
	}
	return painted, nil
}

type colors interface {
	GetAmbient() *msgs.Color
	GetDiffuse() *msgs.Color
	GetSpecular() *msgs.Color
	GetEmissive() *msgs.Color
	GetShininess() float64
}

// paint changes the colours that are given, and leaves the rest of the material.
func paint(entities *ecs.Store, visual ecs.Entity, given colors) error {
	material, ok := component.Material.Get(entities, visual)
	if !ok {
		white := sdf.Color{R: 1, G: 1, B: 1, A: 1}
		material = sdf.Material{Ambient: white, Diffuse: white, Lighting: true}
	}
	setColor(&material.Ambient, given.GetAmbient())
	setColor(&material.Diffuse, given.GetDiffuse())
	setColor(&material.Specular, given.GetSpecular())
	setColor(&material.Emissive, given.GetEmissive())
	if given.GetShininess() != 0 {
		material.Shininess = given.GetShininess()
	}
	if !finite(material.Shininess) || !finiteColors(material.Ambient, material.Diffuse, material.Specular, material.Emissive) {
		return fmt.Errorf("a colour for the visual %q is not a finite number", component.Name.Of(entities, visual))
	}
	component.Material.Set(entities, visual, material)
	return nil
}
