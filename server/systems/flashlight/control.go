package flashlight

import (
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

// Setting returns the setting of a light of a link. An empty link means the first
// light of that name. If the plugin has no such light, it reports that and returns
// nil, and so the other methods that name a light return false.
func (p *Plugin) Setting(light, link string) *Setting {
	for _, setting := range p.settings {
		if setting.Name() == light && (link == "" || isCalled(p.setup.Entities, setting.Link(), link)) {
			return setting
		}
	}
	p.setup.Report(problem.Place{}.Errorf("this <plugin> has no <light> %q", strings.TrimPrefix(link+"/"+light, "/")))
	return nil
}

// TurnOn lets a light follow its pattern.
func (p *Plugin) TurnOn(light, link string) bool { return p.turn(light, link, true) }

// TurnOff keeps a light dark.
func (p *Plugin) TurnOff(light, link string) bool { return p.turn(light, link, false) }

// TurnOnAll turns on every light. It returns false if there are none.
func (p *Plugin) TurnOnAll() bool { return p.turnAll(true) }

// TurnOffAll turns off every light. It returns false if there are none.
func (p *Plugin) TurnOffAll() bool { return p.turnAll(false) }

// ChangeDuration calls [Setting.SetDuration] on a light.
func (p *Plugin) ChangeDuration(light, link string, duration time.Duration, block int) bool {
	setting := p.Setting(light, link)
	return setting != nil && setting.SetDuration(duration, block)
}

// ChangeInterval calls [Setting.SetInterval] on a light.
func (p *Plugin) ChangeInterval(light, link string, interval time.Duration, block int) bool {
	setting := p.Setting(light, link)
	return setting != nil && setting.SetInterval(interval, block)
}

// ChangeColor calls [Setting.SetColor] on a light.
func (p *Plugin) ChangeColor(light, link string, color sdf.Color, block int) bool {
	setting := p.Setting(light, link)
	return setting != nil && setting.SetColor(color, block)
}

func (p *Plugin) turn(light, link string, on bool) bool {
	setting := p.Setting(light, link)
	if setting != nil {
		setting.on = on
	}
	return setting != nil
}

func (p *Plugin) turnAll(on bool) bool {
	for _, setting := range p.settings {
		setting.on = on
	}
	return len(p.settings) > 0
}
