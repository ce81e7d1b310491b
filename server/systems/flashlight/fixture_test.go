package flashlight_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/flashlight"
)

var (
	red        = sdf.Color{R: 1, A: 1}
	green      = sdf.Color{G: 1, A: 1}
	colorNames = map[sdf.Color]string{
		red: "red", green: "green", {B: 1, A: 1}: "blue", {R: 1, G: 1, A: 1}: "yellow",
		{G: 1, B: 1, A: 1}: "cyan", {R: 1, G: 1, B: 1, A: 1}: "white",
	}
)

// lamps is a world with no other system, in which the plugin's parameters start on line 1.
func lamps(params string) string {
	return servertest.World(`<model name="m"><plugin name="light_control" filename="libFlashLightPlugin.so">` + params + `</plugin>
		<static>true</static>
		<model name="nested"><link name="box"><light name="three"/><light name="five"/></link></model>
		<link name="cylinder"><light name="one" type="spot"/><light name="two" type="spot"/><light name="sun" type="directional"/></link>
		<link name="box"><light name="three" type="spot"/><light name="four" type="spot"/><light name="one"/></link>
		</model><gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>`)
}

func entry(id string, duration, interval float64, more string) string {
	return fmt.Sprintf("<light><id>%s</id><duration>%g</duration><interval>%g</interval>%s</light>", id, duration, interval, more)
}

func block(duration, interval float64, color string) string {
	return fmt.Sprintf("<block><duration>%g</duration><interval>%g</interval><color>%s</color></block>", duration, interval, color)
}

func start(t *testing.T, params string) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: lamps(params)})
}

// startWith runs the given system in place of the built-in one.
func startWith(t *testing.T, params string, plugin system.System) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: lamps(params), Register: func(registry *system.Registry) {
		registry.AddSystem(system.Definition{Filename: "libFlashLightPlugin.so", New: func() system.System { return plugin }})
	}})
}

// control starts a plugin that the test can call between steps.
func control(t *testing.T, params string) (*servertest.Fixture, *flashlight.Plugin) {
	t.Helper()
	plugin := new(flashlight.Plugin)
	return startWith(t, params, plugin), plugin
}

func look(f *servertest.Fixture, name string) string {
	light := component.Light.Of(f.View(), f.Entity("m::"+name))
	if !light.On || light.Attenuation.Range == 0 {
		return "dark"
	}
	return colorNames[light.Diffuse]
}

// expectChanges takes steps of 1 ms. It expects each light to change as listed, with
// the millisecond at which the plugin decided it; the change acts one step later.
func expectChanges(t *testing.T, f *servertest.Fixture, steps int, want map[string]string) {
	t.Helper()
	got, last := map[string][]string{}, map[string]string{}
	for name := range want {
		last[name] = look(f, name)
	}
	for range steps {
		decided := f.SimTime().Milliseconds()
		f.Step(1)
		for name := range want {
			if now := look(f, name); now != last[name] {
				got[name], last[name] = append(got[name], fmt.Sprint(now, "@", decided)), now
			}
		}
	}
	for name, changes := range want {
		if joined := strings.Join(got[name], " "); joined != changes {
			t.Errorf("%s:\ngot  %s\nwant %s", name, joined, changes)
		}
	}
}
