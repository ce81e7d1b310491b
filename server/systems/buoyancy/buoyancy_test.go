package buoyancy_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

func fluid(params ...string) string { return bodytest.Plugin("buoyancy", "Buoyancy", params...) }

func sea() string {
	return fluid("graded_buoyancy=" + bodytest.Elements("density_change="+bodytest.Elements("above_depth=0", "density=0")))
}

func body(name, pose string, mass float64, shape string, params ...string) string {
	return bodytest.Model(name, pose, bodytest.Link("l", mass, bodytest.Collision(shape, params...)))
}

func TestEveryShapeDisplacesItsVolume(t *testing.T) {
	file := filepath.Join(t.TempDir(), "wedge.obj")
	if err := os.WriteFile(file, []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		shape  string
		params []string
		volume float64
		centre spatial.Vec3
	}{
		{"box", []string{"size=1 2 3"}, 6, spatial.Vec3{}},
		{"ellipsoid", []string{"radii=1 2 3"}, 8 * math.Pi, spatial.Vec3{}},
		{"cylinder", []string{"radius=2", "length=1"}, 4 * math.Pi, spatial.Vec3{}},
		{"cone", []string{"radius=3", "length=1"}, 3 * math.Pi, spatial.Vec3{}},
		{"capsule", []string{"radius=1", "length=2"}, 10 * math.Pi / 3, spatial.Vec3{}},
		{"mesh", []string{"uri=" + file, "scale=2 -3 1"}, 1, spatial.V(0.5, -0.75, 0.25)},
	} {
		w := bodytest.Start(t, fluid("uniform_fluid_density=2"), body("m", "0 0 0", 10, c.shape, c.params...))
		w.Step(1)
		lift := spatial.V(0, 0, 2*c.volume*9.8)
		w.Near("the acceleration of a "+c.shape, w.Velocity("m::l").Linear.Z*1000, lift.Z/10-9.8, 1e-6)
		w.NearVec("the torque on a "+c.shape, w.Velocity("m::l").Angular.Scale(1000), c.centre.Cross(lift), 1e-6)
		w.Expect()
	}
}

func TestARaftBobsAboutItsDraught(t *testing.T) {
	// It draws 0.25 m, so it floats with its centre 0.25 m up and bobs as a pendulum of that length.
	w := bodytest.Start(t, sea(), body("m", "0 0 0.35", 1000, "box", "size=2 2 1"))
	for range 8 {
		w.Step(150)
		w.Near("the height", w.Pose("m").Position.Z, 0.25+0.1*math.Cos(math.Sqrt(9.8/0.25)*w.SimTime().Seconds()), 1e-3)
	}
	w.ExpectNoAllocation()
}

func TestAHeeledRaftRightsItselfByItsMetacentre(t *testing.T) {
	const heel, beam, draught = 0.01, 2.0, 0.25
	w := bodytest.Start(t, sea(), body("m", "0 0 0.25 0.01 0 0", 1000, "box", "size=2 2 1"))
	w.Step(1)
	metacentricHeight := draught/2 + beam*beam/(12*draught) - 0.5
	w.Near("the righting moment", w.Velocity("m::l").Angular.X*1000, -1000*9.8*metacentricHeight*heel, 0.05)
}

func TestEnableChoosesModelsAndLinksAlsoAmongNewcomers(t *testing.T) {
	w := bodytest.Start(t, fluid("enable=a", "enable=b::l", "enable=late"),
		body("a", "0 0 0", 1000, "box"), body("b", "5 0 0", 1000, "box"), body("c", "10 0 0", 1000, "box"))
	w.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: `<sdf version="1.11">` + body("late", "15 0 0", 1000, "box") + "</sdf>"}})
	w.Step(99)
	for link, speed := range map[string]float64{"a::l": 0, "b::l": 0, "c::l": -0.98, "late::l": 0} {
		w.Near("the speed of "+link, w.Velocity(link).Linear.Z, speed, 1e-9)
	}
	w.Expect()
}

func TestANameInEnableThatMatchesNothingIsNoted(t *testing.T) {
	var said problem.List
	s, err := server.New(server.Config{
		SDF:    servertest.World(fluid("enable=a", "enable=a::l", "enable=baot") + body("a", "0 0 0", 1000, "box")),
		Getenv: servertest.Env(map[string]string{"HOME": t.TempDir()}), Report: func(p problem.Problem) { said.Add(p) },
	})
	if err != nil {
		t.Fatal(err)
	}
	s.Close()
	if text := said.Error(); strings.Count(text, "to float yet") != 1 || !strings.Contains(text, `no "baot"`) {
		t.Errorf("got %s", text)
	}
}

func TestABladderFillsAtItsRateUpToItsLimit(t *testing.T) {
	diver := func(height string) *bodytest.World {
		return bodytest.Start(t, fluid(), bodytest.Model("m", "0 0 "+height, bodytest.Link("l", 1000, bodytest.Collision("box")),
			bodytest.Plugin("buoyancy-engine", "BuoyancyEngine", "link_name=l", "namespace=m", "default_volume=0.1", "neutral_volume=0.1",
				"max_volume=0.2", "max_inflation_rate=0.1", "surface=0")))
	}
	w := diver("-10")
	w.ExpectCleanReset("m::l", "/model/m/buoyancy_engine", "data: 5")
	volumes := servertest.Listen[*msgs.Double](t, w, "/model/m/buoyancy_engine/current_volume")
	w.Publish("/model/m/buoyancy_engine", "data: 5")
	w.Step(2000)
	w.Near("the speed", w.Velocity("m::l").Linear.Z, 0.98*1.5, 1e-3)
	w.Near("the volume", sensortest.Last(t, volumes()).GetData(), 0.2, 1e-12)
	w = diver("10")
	w.Step(100)
	w.Near("the speed above the surface", w.Velocity("m::l").Linear.Z, -0.098, 1e-9)
}
