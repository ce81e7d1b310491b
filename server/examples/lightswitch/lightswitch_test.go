package lightswitch_test

import (
	"fmt"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/examples/lightswitch"
	"github.com/pergola-sim/pergola/server/internal/servertest"
)

func TestCommandsSwitchTheLights(t *testing.T) {
	f := servertest.Start(t, server.Config{Register: lightswitch.Register, SDF: servertest.World(`
		<model name="cart"><static>true</static>
			<link name="body"><light name="left"/><light name="right"/></link>
			<plugin filename="libLightSwitch.so">
				<light><id>body/left</id><duration>1</duration><interval>0</interval></light>
				<light><id>body/right</id><duration>1</duration><interval>0</interval></light>
			</plugin>
		</model>
		<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>`)})
	shines := func(name string) bool {
		return component.Light.Of(f.View(), f.Entity("cart::body::"+name)).Attenuation.Range > 0
	}
	for _, c := range []struct {
		command     string
		left, right bool
	}{
		{"off", false, false}, {"on left", true, false}, {"on", true, true}, {"off body/right", true, false},
		{"off middle", true, false}, {"blink", true, false},
	} {
		f.Publish("/model/cart/lights", fmt.Sprintf("data: %q", c.command))
		f.Step(2)
		if shines("left") != c.left || shines("right") != c.right {
			t.Errorf("after %q: left %v, right %v", c.command, shines("left"), shines("right"))
		}
	}
	f.Expect(`no <light> "middle"`, `the command "blink" is ignored`)
}
