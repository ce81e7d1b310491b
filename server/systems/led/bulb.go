package led

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/systems/flashlight"
	"github.com/pergola-sim/pergola/server/transport"
)

// defaultTransparency is that of a dark visual that gives none of its own.
const defaultTransparency = 0.2

var (
	black = sdf.Color{A: 1}
	white = sdf.Color{R: 1, G: 1, B: 1, A: 1}
	// plastic is the look of a visual that has no material.
	plastic = sdf.Material{Ambient: white, Diffuse: white, Specular: black, Emissive: black, Lighting: true}
)

// bulb is a light and the visual that goes with it.
type bulb struct {
	*flashlight.Setting
	entities *ecs.Store
	visuals  *transport.Publisher[*msgs.Visual]

	// visual is [ecs.None] if there is none, and then only the light blinks.
	visual          ecs.Entity
	own             sdf.Material
	ownTransparency float64
	// glow is the emissive colour in a block that has no colour.
	glow             sdf.Color
	darkTransparency float64
}

func (b *bulb) adopt(visual ecs.Entity) {
	b.visual, b.own = visual, plastic
	if material, ok := component.Material.Get(b.entities, visual); ok {
		b.own = material
	}
	b.ownTransparency = component.Visual.Of(b.entities, visual).Transparency

	// A value that is written counts even if it is the default.
	element := component.Element.Of(b.entities, visual)
	b.glow, b.darkTransparency = white, defaultTransparency
	if b.own.Emissive != black || element.Child("material").Child("emissive") != nil {
		b.glow = b.own.Emissive
	}
	if b.ownTransparency != 0 || element.Child("transparency") != nil {
		b.darkTransparency = b.ownTransparency
	}
}

func (b *bulb) Flash() {
	b.Setting.Flash()
	material := b.own
	material.Emissive = b.glow
	if color, ok := b.CurrentColor(); ok {
		material.Ambient, material.Diffuse, material.Specular, material.Emissive = color, color, color, color
	}
	b.publish(material, 0)
}

func (b *bulb) Dim() {
	b.Setting.Dim()
	material, ok := component.Material.Get(b.entities, b.visual)
	if !ok {
		material = b.own
	}
	material.Emissive = black
	b.publish(material, b.darkTransparency)
}

// restore sets the components at once, for a plugin that takes over and reads them,
// and also publishes, to follow any message that is still on its way.
func (b *bulb) restore() {
	style := component.Visual.Of(b.entities, b.visual)
	style.Transparency = b.ownTransparency
	component.Visual.Set(b.entities, b.visual, style)
	component.Material.Set(b.entities, b.visual, b.own)
	b.publish(b.own, b.ownTransparency)
}

func (b *bulb) publish(material sdf.Material, transparency float64) {
	style, ok := component.Visual.Get(b.entities, b.visual)
	if !ok {
		return
	}
	link := b.entities.Parent(b.visual)
	b.visuals.Publish(&msgs.Visual{
		Name:         component.ScopedName(b.entities, b.visual),
		Id:           uint32(b.visual),
		ParentName:   component.ScopedName(b.entities, link),
		ParentId:     uint32(link),
		Visible:      true,
		CastShadows:  style.CastShadows,
		Transparency: transparency,
		Material: &msgs.Material{
			Ambient:     msgs.NewColor(material.Ambient),
			Diffuse:     msgs.NewColor(material.Diffuse),
			Specular:    msgs.NewColor(material.Specular),
			Emissive:    msgs.NewColor(material.Emissive),
			Lighting:    material.Lighting,
			DoubleSided: material.DoubleSided,
			Shininess:   material.Shininess,
		},
	})
}
