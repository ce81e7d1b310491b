// Package led is Gazebo Classic's LedPlugin: a flashing light that also lights up
// the visual of the same name in the same link. It is written on the flashlight
// package's extension API alone.
package led

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/flashlight"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the plugin as libLedPlugin.so, under any name.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "libLedPlugin.so",
		New:      func() system.System { return new(Plugin) },
	})
}

// Plugin is the system. It has the parameters and methods of the one it embeds.
type Plugin struct {
	flashlight.Plugin
	bulbs bulbs
}

// Configure reads the <light> entries and finds their visuals.
func (p *Plugin) Configure(setup *system.Setup) error {
	visuals, err := transport.Advertise[*msgs.Visual](setup.Node, "/gazebo/"+setup.WorldName+"/visual")
	if err != nil {
		return err
	}
	p.bulbs = bulbs{entities: setup.Entities, visuals: visuals}
	return flashlight.Extend(&p.Plugin, setup, &p.bulbs)
}

// Close gives the lights and the visuals their own looks back.
func (p *Plugin) Close() {
	p.Plugin.Close()
	for _, bulb := range p.bulbs.all {
		bulb.restore()
	}
}

// bulbs is the [flashlight.Extension].
type bulbs struct {
	entities *ecs.Store
	visuals  *transport.Publisher[*msgs.Visual]
	all      []*bulb
}

func (*bulbs) CreateSetting(base *flashlight.Setting, _ *xmlfile.Reader) *bulb {
	return &bulb{Setting: base}
}

func (b *bulbs) InitSetting(setting *bulb) {
	setting.entities, setting.visuals = b.entities, b.visuals
	setting.adopt(component.Find(b.entities, setting.Link(), component.Visual, setting.Name()))
	b.all = append(b.all, setting)
}
