// Package lightswitch is an example plugin that switches a model's flashing lights
// from a topic. It has the parameters of libLedPlugin.so, and <topic>, by default
// /model/MODEL/lights. A gz.msgs.StringMsg there says "on" or "off", alone for
// all the lights or followed by LIGHT or LINK/LIGHT for one.
package lightswitch

import (
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/led"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the plugin as libLightSwitch.so.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "libLightSwitch.so",
		New:      func() system.System { return new(lightSwitch) },
	})
}

// The embedded plugin brings PreUpdate, Reset and Close.
type lightSwitch struct {
	led.Plugin
	report problem.Reporter
}

func (s *lightSwitch) Configure(setup *system.Setup) error {
	if err := s.Plugin.Configure(setup); err != nil {
		return err
	}
	s.report = setup.Report
	topic, _ := transport.RepairName("/model/" + component.Name.Of(setup.Entities, setup.Entity) + "/lights")
	_, err := transport.Subscribe(setup.Node, setup.Params.String("topic", topic), s.obey)
	return err
}

// obey runs between steps, so it needs no lock.
func (s *lightSwitch) obey(command *msgs.StringMsg) {
	verb, id, _ := strings.Cut(command.GetData(), " ")
	link, light, hasLink := strings.Cut(id, "/")
	if !hasLink {
		link, light = "", id
	}
	switch {
	case verb == "on" && id == "":
		s.TurnOnAll()
	case verb == "off" && id == "":
		s.TurnOffAll()
	case verb == "on":
		s.TurnOn(light, link)
	case verb == "off":
		s.TurnOff(light, link)
	default:
		s.report(problem.Place{}.Warningf("the command %q is ignored", command.GetData()).Advise(`send "on" or "off"`))
	}
}
