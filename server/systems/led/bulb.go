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
	visual ecs.Entity
	original
	// glow is the emissive colour in a block that has no colour.
	glow             sdf.Color
	darkTransparency float64
}

// original is the look of a visual as it was found.
type original struct {
	own             sdf.Material
	ownTransparency float64
}

// altered is on a visual that a plugin has changed, so that a copy of the model knows its own look.
var altered = ecs.NewComponent[original]("led.Altered")

func originalOf(entities *ecs.Store, visual ecs.Entity) original {
	if before, ok := altered.Get(entities, visual); ok {
		return before
	}
	material, ok := component.Material.Get(entities, visual)
	if !ok {
		material = plastic
	}
	return original{material, component.Visual.Of(entities, visual).Transparency}
}

func (b *bulb) adopt(visual ecs.Entity) {
	b.visual, b.original = visual, originalOf(b.entities, visual)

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
	b.alter(material, 0)
}

func (b *bulb) Dim() {
	b.Setting.Dim()
	material, ok := component.Material.Get(b.entities, b.visual)
	if !ok {
		material = b.own
	}
	material.Emissive = black
	b.alter(material, b.darkTransparency)
}

func (b *bulb) alter(material sdf.Material, transparency float64) {
	altered.Set(b.entities, b.visual, b.original)
	b.publish(material, transparency)
}

// restore sets the components at once, for a plugin that takes over and reads them,
// and also publishes, to follow any message that is still on its way.
func (b *bulb) restore() {
	style := component.Visual.Of(b.entities, b.visual)
	style.Transparency = b.ownTransparency
	component.Visual.Set(b.entities, b.visual, style)
	component.Material.Set(b.entities, b.visual, b.own)
	altered.Unset(b.entities, b.visual)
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
