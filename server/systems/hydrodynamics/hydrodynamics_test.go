package hydrodynamics_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/spatial"
)

func sinker(t *testing.T, gravity string, params ...string) *bodytest.World {
	t.Helper()
	return bodytest.Start(t, gravity, bodytest.Model("m", "0 0 0 0 0 1", bodytest.Link("l", 10),
		bodytest.Plugin("hydrodynamics", "Hydrodynamics", append(params, "link_name=l")...)))
}

func TestSinksAtTerminalSpeed(t *testing.T) {
	for _, c := range []struct {
		term  string
		speed float64
	}{{"zW=-98", 1}, {"zWabsW=-24.5", 2}, {"zWW=392", 0.5}} {
		w := sinker(t, "", c.term)
		w.Step(2000)
		w.NearVec("the velocity with "+c.term, w.Velocity("m::l").Linear, spatial.V(0, 0, -c.speed), 1e-6)
		w.ExpectNoAllocation()
		w.Expect()
	}
}

func TestAddedMassSlowsAFall(t *testing.T) {
	w := sinker(t, "", "zDotW=-4")
	w.Step(1000)
	w.Near("the speed", w.Velocity("m::l").Linear.Z, -9.8*10/14, 3e-3)
	w = sinker(t, "", "zDotW=-4", "disable_added_mass=true")
	w.Step(1000)
	w.Near("the speed without it", w.Velocity("m::l").Linear.Z, -9.8, 1e-9)
}

func TestDriftsWithTheCurrent(t *testing.T) {
	w := sinker(t, bodytest.Weightless, "xU=-10", "yV=-10", "namespace=m", "default_current=1 0 0")
	w.ExpectCleanReset("m::l", "/model/m/ocean_current", "y: 2")
	w.Publish("/model/m/ocean_current", "y: 2")
	w.Publish("/model/m/ocean_current", "y: nan")
	w.Step(1000)
	w.NearVec("the velocity", w.Velocity("m::l").Linear, spatial.V(0, 2*(1-1/math.E), 0), 1e-3)
	w.Expect("not finite")
}

func TestTakesTheCurrentFromTheEnvironment(t *testing.T) {
	table, file := "t,x,y,z,north\n", filepath.Join(t.TempDir(), "sea.csv")
	for corner := range 16 {
		x := 20*(corner&1) - 10
		table += fmt.Sprintf("%d,%d,%d,%d,%d\n", corner&8, x, 10*(corner&2)-10, 5*(corner&4)-10, x+2)
	}
	if err := os.WriteFile(file, []byte(table), 0o600); err != nil {
		t.Fatal(err)
	}
	w := sinker(t, bodytest.Weightless+bodytest.Plugin("environment-preload", "EnvironmentPreload", "data="+file), "xU=-10", "yV=-10", "lookup_current_y=north")
	w.Step(1000)
	w.NearVec("the velocity", w.Velocity("m::l").Linear, spatial.V(0, 2*(1-1/math.E), 0), 1e-3)
	w.ExpectNoAllocation()
	w.Expect()
}

func TestWhatCannotWorkIsReported(t *testing.T) {
	sinker(t, "", "yDotV=-11", "water_density=1").Expect("<yDotV> exceeds the model's mass", "<water_density> has no effect")
	w := sinker(t, "", "lookup_current_x=u")
	w.Step(5)
	w.Expect("feels no current, because the world has no data")
}
