package flashlight

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

// AllBlocks stands for every block of a light, as any negative number does.
const AllBlocks = -1

// Setting is one light and its pattern. Changes to it act from the next step.
type Setting struct {
	plugin *Plugin
	hooks  Hooks
	light  ecs.Entity
	original
	pattern
	configured pattern
}

// original is what it takes to undo Flash and Dim.
type original struct {
	// own is the light as it was found.
	own sdf.Light
	// tinted means that the light has a block's colour.
	tinted bool
}

// altered is on a light that a plugin has changed. A copy of the model has it too, so
// one that is made while the light is dark does not take the darkness for its own.
var altered = ecs.NewComponent[original]("flashlight.Altered")

func originalOf(entities *ecs.Store, light ecs.Entity) original {
	if before, ok := altered.Get(entities, light); ok {
		return before
	}
	return original{own: component.Light.Of(entities, light)}
}

// Name returns the name of the light.
func (s *Setting) Name() string { return component.Name.Of(s.plugin.setup.Entities, s.light) }

// Link returns the link that holds the light.
func (s *Setting) Link() ecs.Entity { return s.plugin.setup.Entities.Parent(s.light) }

// SwitchOn lets the light follow its pattern, which has run on meanwhile.
func (s *Setting) SwitchOn() { s.on = true }

// SwitchOff keeps the light dark.
func (s *Setting) SwitchOff() { s.on = false }

// SetDuration sets how long a block, or [AllBlocks], is lit. If the time is negative
// or there is no such block, it reports that and returns false.
func (s *Setting) SetDuration(duration time.Duration, block int) bool {
	return s.checkTime("duration", duration) && s.edit(block, func(b *Block) { b.Duration = duration })
}

// SetInterval sets how long a block is dark, as [Setting.SetDuration] does how long it is lit.
func (s *Setting) SetInterval(interval time.Duration, block int) bool {
	return s.checkTime("interval", interval) && s.edit(block, func(b *Block) { b.Interval = interval })
}

// SetColor sets the colour of a block, or of [AllBlocks]. It shows at the next flash.
// If there is no such block, it reports that and returns false.
func (s *Setting) SetColor(color sdf.Color, block int) bool {
	return s.edit(block, func(b *Block) { b.Color = color })
}

// BlockCount returns the number of blocks.
func (s *Setting) BlockCount() int { return len(s.blocks) }

// InsertBlock puts a block before the nth, or last if there is no nth. If one of its
// times is negative, it reports that and returns false.
func (s *Setting) InsertBlock(block Block, n int) bool {
	if !s.checkTime("duration", block.Duration) || !s.checkTime("interval", block.Interval) {
		return false
	}
	s.insert(block, n)
	return true
}

// RemoveBlock removes the nth block, and reports whether there was one.
func (s *Setting) RemoveBlock(n int) bool {
	if n < 0 || n >= len(s.blocks) {
		return false
	}
	s.remove(n)
	return true
}

// CurrentColor returns the colour of the block that is playing, and whether it has one.
func (s *Setting) CurrentColor() (sdf.Color, bool) {
	color := s.current().Color
	color.A = 1
	return color, color != sdf.Color{A: 1}
}

// Update moves the pattern to a simulated time, and calls Flash or Dim if one is due.
// The plugin calls it at every step.
func (s *Setting) Update(now time.Duration) {
	switch flash, dim := s.advance(now); {
	case flash:
		s.hooks.Flash()
	case dim:
		s.hooks.Dim()
	}
}

// Flash gives the light its range back, and the current block's colour or its own.
func (s *Setting) Flash() {
	light := s.ownLight()
	color, tinted := s.CurrentColor()
	if tinted {
		light.Diffuse, light.Specular = color, color
	}
	s.tinted = tinted
	s.alter(light)
}

// Dim sets the light's range to zero.
func (s *Setting) Dim() {
	light := component.Light.Of(s.plugin.setup.Entities, s.light)
	light.Attenuation.Range = 0
	// Range means nothing to a directional light.
	light.On = light.On && light.Type != sdf.DirectionalLight
	s.alter(light)
}

func (s *Setting) alter(light sdf.Light) {
	altered.Set(s.plugin.setup.Entities, s.light, s.original)
	s.publish(light)
}

// ownLight returns the light as it now is, less what Flash and Dim have done to it.
func (s *Setting) ownLight() sdf.Light {
	light := component.Light.Of(s.plugin.setup.Entities, s.light)
	light.Attenuation.Range = s.own.Attenuation.Range
	if light.Type == sdf.DirectionalLight {
		light.On = s.own.On
	}
	if s.tinted {
		light.Diffuse, light.Specular = s.own.Diffuse, s.own.Specular
	}
	return light
}

// restore sets the component at once, for a plugin that takes over and reads it, and
// also publishes, to follow any message that is still on its way.
func (s *Setting) restore() {
	light := s.ownLight()
	component.Light.Set(s.plugin.setup.Entities, s.light, light)
	altered.Unset(s.plugin.setup.Entities, s.light)
	s.publish(light)
}

func (s *Setting) publish(light sdf.Light) {
	entities := s.plugin.setup.Entities
	if !entities.Exists(s.light) {
		return
	}
	message := msgs.NewLight(light)
	message.Name, message.Pose = component.ScopedName(entities, s.light), nil
	message.Id, message.ParentId = uint32(s.light), uint32(s.Link())
	s.plugin.modify.Publish(message)
}

func (s *Setting) edit(block int, change func(*Block)) bool {
	if block >= len(s.blocks) {
		s.plugin.setup.Report(problem.Place{}.Errorf("the light %q has no block %d: it has %d, counted from 0", s.Name(), block, len(s.blocks)))
		return false
	}
	for i := range s.blocks {
		if block < 0 || block == i {
			change(&s.blocks[i])
		}
	}
	return true
}

func (s *Setting) checkTime(what string, value time.Duration) bool {
	if value < 0 {
		s.plugin.setup.Report(problem.Place{}.Errorf("the %s of the light %q must be 0 or more, not %v", what, s.Name(), value))
	}
	return value >= 0
}
