package led_test

import (
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
)

var (
	black = sdf.Color{A: 1}
	white = sdf.Color{R: 1, G: 1, B: 1, A: 1}
	red   = sdf.Color{R: 1, A: 1}
	green = sdf.Color{G: 1, A: 1}
	blue  = sdf.Color{B: 1, A: 1}
)

// start runs an LED that is red for 10 ms, dark for 10, its own colour for 10 and dark for 10.
func start(t *testing.T, visual string) *servertest.Fixture {
	t.Helper()
	const times = "<duration>0.01</duration><interval>0.01</interval>"
	return servertest.Start(t, server.Config{SDF: servertest.World(`<model name="m"><static>true</static>
		<link name="other"><visual name="led"><geometry><box/></geometry></visual></link>
		<link name="l"><light name="led"/>` + visual + `</link>
		<plugin name="any" filename="libLedPlugin.so">
			<light><id>l/led</id><block>` + times + `<color>1 0 0</color></block><block>` + times + `</block></light>
		</plugin></model><plugin filename="gz-sim-user-commands-system"/>
		<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>`)})
}

type looks struct {
	diffuse, emissive sdf.Color
	transparency      float64
	shines            bool
}

func look(f *servertest.Fixture) looks { return lookOf(f, "m") }

func lookOf(f *servertest.Fixture, model string) looks {
	view, link := f.View(), f.Entity(model+"::l")
	visual, light := component.Find(view, link, component.Visual, "led"), component.Find(view, link, component.Light, "led")
	material := component.Material.Of(view, visual)
	return looks{
		material.Diffuse, material.Emissive, component.Visual.Of(view, visual).Transparency,
		component.Light.Of(view, light).Attenuation.Range > 0,
	}
}

func TestVisualBlinksWithItsLight(t *testing.T) {
	for name, c := range map[string]struct {
		visual string
		want   [4]looks
	}{
		"own emissive and transparency": {
			`<transparency>0.5</transparency><material><diffuse>0 0 1</diffuse><emissive>0 1 0</emissive></material>`,
			[4]looks{{red, red, 0, true}, {red, black, 0.5, false}, {blue, green, 0, true}, {blue, black, 0.5, false}},
		},
		"written defaults": {
			`<transparency>0</transparency><material><diffuse>0 0 1</diffuse><emissive>0 0 0</emissive></material>`,
			[4]looks{{red, red, 0, true}, {red, black, 0, false}, {blue, black, 0, true}, {blue, black, 0, false}},
		},
		"nothing of its own": {
			"", [4]looks{{red, red, 0, true}, {red, black, 0.2, false}, {white, white, 0, true}, {white, black, 0.2, false}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, `<visual name="led"><geometry><sphere/></geometry>`+c.visual+`</visual>`)
			for range 2 {
				for _, want := range c.want {
					f.Step(5)
					if got := look(f); got != want {
						t.Errorf("at %v: got %v, want %v", f.SimTime(), got, want)
					}
					f.Step(5)
				}
				f.Reset()
			}
			f.Expect()
		})
	}
}

func TestACloneThatIsMadeInTheDarkBlinksAsTheOriginalDoes(t *testing.T) {
	f := start(t, `<visual name="led"><geometry><sphere/></geometry><material><diffuse>0 0 1</diffuse><emissive>0 1 0</emissive></material></visual>`)
	f.Step(14)
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_CloneName{CloneName: "m"}, Name: "twin"})
	for _, want := range []looks{{red, red, 0, true}, {red, black, 0.2, false}, {blue, green, 0, true}} {
		f.Step(5)
		if got := lookOf(f, "twin"); got != want {
			t.Errorf("at %v: got %v, want %v", f.SimTime(), got, want)
		}
		f.Step(5)
	}
	f.Expect()
}

func TestWithoutAVisualInItsLinkOnlyTheLightBlinks(t *testing.T) {
	f := start(t, "")
	f.Step(15)
	if look(f).shines || component.Material.Has(f.View(), f.Entity("m::other::led")) {
		t.Error("the light is not dark, or the other link's visual has changed")
	}
	f.Expect()
}

func TestClosingGivesTheVisualBack(t *testing.T) {
	f := start(t, `<visual name="led"><geometry><sphere/></geometry><material><diffuse>0 0 1</diffuse></material></visual>`)
	before := look(f)
	f.Step(15)
	f.Close()
	if got := look(f); got != before {
		t.Errorf("got %v, want %v", got, before)
	}
}
