package server_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
)

func TestModelOpensOnTheGroundOfTheDefaultWorld(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: `<sdf version="1.11"><model name="ball"><pose>0 0 1 0 0 0</pose><link name="l">
		<collision name="c"><geometry><sphere><radius>0.25</radius></sphere></geometry></collision></link></model></sdf>`})
	f.Step(1000)
	if z := f.Pose("ball").Position.Z; math.Abs(z-0.25) > 1e-3 || f.World().Name != "default" {
		t.Errorf("the ball rests at %v in the world %q", z, f.World().Name)
	}
	if !component.Light.Has(f.View(), f.Entity("sun")) {
		t.Error("the sun is no light")
	}
}

func TestActorOpensInTheDefaultWorld(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: `<sdf version="1.11"><actor name="a"><link name="l"/></actor></sdf>`})
	if !component.Actor.Has(f.View(), f.Entity("a")) {
		t.Error("a is no actor")
	}
}

func TestAJointOfTheWorldGoesWithEitherModel(t *testing.T) {
	world := ""
	for _, name := range []string{"a", "b", "c"} {
		world += `<model name="` + name + `"><link name="l"/></model>`
	}
	f := servertest.Start(t, server.Config{SDF: servertest.World(world + `
		<joint name="held" type="fixed"><parent>world</parent><child>a::l</child></joint>
		<joint name="ab" type="ball"><parent>a::l</parent><child>b::l</child></joint>
		<joint name="bc" type="ball"><parent>b::l</parent><child>c::l</child></joint>`)})
	f.Request("/world/w/remove", &msgs.Entity{Name: "b"})
	f.Step(100)
	var left []string
	for joint := range component.Joint.All(f.View()) {
		left = append(left, component.Name.Of(f.View(), joint))
	}
	if a, c := f.Pose("a").Position.Z, f.Pose("c").Position.Z; len(left) != 1 || left[0] != "held" || a != 0 || c > -0.04 {
		t.Errorf("the joints %q are left; a is at the height %v, and c at %v", left, a, c)
	}
	f.Expect()
}

func TestRefusals(t *testing.T) {
	for want, config := range map[string]server.Config{
		"the built-in examples are": {File: "nowhere.sdf"},
		"(SDF text):2: error":       {SDF: servertest.World("\n<gravity>0 0</gravity>")},
		"both File and SDF":         {File: "demo", SDF: "<sdf/>"},
		"update rate is NaN":        {UpdateRate: math.NaN()},
		"initial simulated time":    {InitialSimTime: -1},
	} {
		_, err := server.New(config)
		var problems problem.List
		if !errors.As(err, &problems) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a list of problems with %q", err, want)
		}
	}
}

func TestExamplesLoadWithNoErrors(t *testing.T) {
	for _, name := range assets.Worlds() {
		f := servertest.Start(t, server.Config{File: name})
		for _, p := range f.Problems() {
			// This package has no renderer to offer, and downloads nothing.
			if !strings.Contains(p.Error(), "camera") && !strings.Contains(p.Error(), "render") && !strings.Contains(p.Message, "stand-in") {
				t.Errorf("%s: %v", name, p)
			}
		}
	}
}

func TestWorldNameWithASpaceHasTopics(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: `<sdf version="1.11"><world name="my lab"/></sdf>`})
	if !f.Bus().HasService("/world/my_lab/control") || !f.Bus().HasService("/world/my_lab/create") {
		t.Error("the services are not under /world/my_lab")
	}
}

func TestMessagesChangeLightsWithNoSystemAtAll(t *testing.T) {
	f := servertest.Start(t, withScripts(server.Config{SDF: servertest.World(ownSystemsOnly + `<model name="m"><link name="l">
		<light name="lamp" type="point"><attenuation><range>8</range></attenuation></light>
		<visual name="bulb"><geometry><sphere><radius>1</radius></sphere></geometry></visual></link></model>`)}, scripted{}))
	send := func(topic, text string) sdf.Light {
		f.Publish(topic, text)
		f.Step(1)
		return component.Light.Of(f.View(), f.Entity("m::l::lamp"))
	}
	red := sdf.Color{R: 1, A: 1}
	if light := send("/world/w/light_config", `name: "lamp" diffuse {r: 1 a: 1}`); light.Diffuse != red || light.Attenuation.Range != 8 || light.Intensity != 1 {
		t.Errorf("a colour alone gave %+v", light)
	}
	if light := send("/gazebo/w/light/modify", `name: "m::l::lamp" range: 0`); light.Diffuse != red || light.Attenuation.Range != 0 {
		t.Errorf("a range of zero gave %+v", light)
	}
	if light := send("/world/w/light_config", `name: "lamp" type: SPOT intensity: 2 range: 4`); light.Type != sdf.SpotLight || light.Intensity != 2 {
		t.Errorf("a whole light gave %+v", light)
	}
	if light := send("/world/w/light_config", `name: "lamp" intensity: nan`); light.Intensity != 2 {
		t.Errorf("a NaN gave %+v", light)
	}
	send("/world/w/light_config", `name: "lantern"`)
	send("/gazebo/w/visual", `name: "bulb" parent_name: "m::l" transparency: 0.5 material {emissive {r: 1 a: 1}}`)
	bulb := f.Entity("m::l::bulb")
	if component.Material.Of(f.View(), bulb).Emissive != red || component.Visual.Of(f.View(), bulb).Transparency != 0.5 {
		t.Errorf("the visual has %+v", component.Material.Of(f.View(), bulb))
	}
	f.Expect("not a finite number", `no Light with the name "lantern"`)
}

func TestLoadingCanBeCancelledWhileTheSystemsStart(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	config := withScripts(server.Config{SDF: servertest.World(ownSystemsOnly)}, scripted{configure: func(*system.Setup) error { cancel(); return nil }})
	if s, err := server.Load(ctx, config); !errors.Is(err, context.Canceled) {
		s.Close()
		t.Errorf("got the error %v and a server that can never download", err)
	}
}
