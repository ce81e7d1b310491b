// Package flashlight blinks a model's lights, as Gazebo Classic's FlashLightPlugin
// does, and is the base for plugins that drive lights in their own way.
//
// To switch lights from your own events, embed a [Plugin] and call its methods. To
// act at the moments when a light flashes and dims, configure it with [Extend].
package flashlight

import (
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the plugin as libFlashLightPlugin.so, under any name.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "libFlashLightPlugin.so",
		New:      func() system.System { return new(Plugin) },
	})
}

// Plugin is the system. Its zero value is ready to be configured.
type Plugin struct {
	setup    *system.Setup
	modify   *transport.Publisher[*msgs.Light]
	settings []*Setting
}

// Hooks are what a light does when it comes on and goes dark. [*Setting] has the
// plain ones: embed it, override either, and call the embedded method too.
type Hooks interface {
	Flash()
	Dim()
}

// Extension gives a plugin settings of its own type. For each <light> that is
// found, its methods are called once, in this order, before <enable> is applied.
type Extension[S Hooks] interface {
	// CreateSetting wraps the plain setting. It may read its own parameters from the <light>.
	CreateSetting(base *Setting, params *xmlfile.Reader) S
	// InitSetting hands the new setting whatever else it needs.
	InitSetting(S)
}

type plain struct{}

func (plain) CreateSetting(base *Setting, _ *xmlfile.Reader) *Setting { return base }
func (plain) InitSetting(*Setting)                                    {}

// Configure reads the <light> entries. A bad one is reported, and the others go on.
func (p *Plugin) Configure(setup *system.Setup) error { return Extend(p, setup, plain{}) }

// Extend configures a plugin as [Plugin.Configure] does, with an extension's settings.
func Extend[S Hooks](p *Plugin, setup *system.Setup, extension Extension[S]) error {
	modify, err := transport.Advertise[*msgs.Light](setup.Node, "/gazebo/"+setup.WorldName+"/light/modify")
	if err != nil {
		return err
	}
	p.setup, p.modify = setup, modify
	enable := setup.Params.Bool("enable", true)
	// The entries get readers of their own, since an error in Params would unload the plugin.
	setup.Params.Skip("light")
	for _, entry := range setup.Params.Element().Children("light") {
		params := xmlfile.NewReader(entry).About(component.ScopedName(setup.Entities, setup.Entity))
		if setting := p.newSetting(params); setting != nil {
			extended := extension.CreateSetting(setting, params)
			setting.hooks = extended
			extension.InitSetting(extended)
			setting.on = params.Bool("enable", enable)
			setting.configured = setting.clone()
			p.settings = append(p.settings, setting)
			setup.Report.All(params.Unread())
		}
		setup.Report.All(params.Problems())
	}
	return nil
}

// newSetting returns nil, having reported why, if an entry names no light.
func (p *Plugin) newSetting(params *xmlfile.Reader) *Setting {
	id, place := params.String("id", ""), params.Place("id")
	slash := strings.LastIndex(id, "/")
	if slash < 0 {
		params.Report(place.Errorf("<light> is skipped: it needs an <id> of the form LINK/LIGHT, found %q", id))
		return nil
	}
	entities, model := p.setup.Entities, p.setup.Entity
	lights := lightsBelow(entities, model)
	for _, light := range lights {
		if component.Name.Of(entities, light) == id[slash+1:] && isCalled(entities, entities.Parent(light), id[:slash]) {
			return &Setting{plugin: p, light: light, original: originalOf(entities, light), pattern: newPattern(readBlocks(params), p.setup.SimTime)}
		}
	}
	params.Report(place.Errorf("<light> is skipped: its <id> %q names no light of this model", id).
		Advise("%s", listIDs(entities, lights)))
	return nil
}

// PreUpdate flashes and dims the lights.
func (p *Plugin) PreUpdate(step system.Step, _ *ecs.Store) {
	if step.Paused {
		return
	}
	for _, setting := range p.settings {
		setting.Update(step.SimTime)
	}
}

// Reset takes every light back to its first block, and undoes the changes made since
// it was configured.
func (p *Plugin) Reset(step system.Step, _ *ecs.Store) {
	for _, setting := range p.settings {
		setting.pattern = setting.configured.clone()
		setting.start = step.SimTime
	}
}

// Close gives the lights their own range and colours back.
func (p *Plugin) Close() {
	for _, setting := range p.settings {
		setting.restore()
	}
}
