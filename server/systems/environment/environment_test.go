package environment_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

// start loads a world beside a file of data, with a sensor on /s that is turned to face +Y.
func start(t *testing.T, data, dimensions, position, settings string) *servertest.Fixture {
	t.Helper()
	folder := t.TempDir()
	world := servertest.World(`<spherical_coordinates><latitude_deg>1</latitude_deg><longitude_deg>2</longitude_deg></spherical_coordinates>
		<plugin filename="gz-sim-environmental-sensor-system" name="gz::sim::systems::EnvironmentalSystem"/>
		<plugin filename="gz-sim-environment-preload-system"><data>data.csv</data><dimensions>` + dimensions + `</dimensions></plugin>
		<model name="m"><pose>` + position + ` 0 0 1.5707963267949</pose><link name="l">
		<sensor name="s" type="custom" gz:type="environmental_sensor/heat"><topic>s</topic>` + settings + `</sensor></link></model>`)
	for name, text := range map[string]string{"data.csv": data, "world.sdf": world} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return servertest.Start(t, server.Config{File: filepath.Join(folder, "world.sdf")})
}

// heat is linear along each axis, so blending gives it exactly.
func heat(t, x, y, z float64) float64 { return 7 + 3*t*z + x*y - 2*z }

func grid() string {
	text := "heat, t, x, y, z\n"
	for i := range 24 {
		t, x, y, z := []float64{0, 0.4}[i%2], []float64{-1, 0.5, 4}[i/2%3], []float64{-3, 3}[i/6%2], []float64{-2, 1}[i/12]
		text += fmt.Sprintf("%v, %v, %v, %v, %v\n", heat(t, x, y, z), t, x, y, z)
	}
	return text
}

func TestAFallingSensorFollowsTheDataUntilItLeavesIt(t *testing.T) {
	f := start(t, grid(), "", "1 2 0", "")
	messages := servertest.Listen[*msgs.Double](t, f, "/s")
	for range 6 {
		f.Step(100)
		want := heat(min(f.SimTime().Seconds(), 0.4), 1, 2, f.Pose("m").Position.Z)
		if got := sensortest.Last(t, messages()).GetData(); math.Abs(got-want) > 1e-9 {
			t.Errorf("at %v got %v, want %v", f.SimTime(), got, want)
		}
	}
	f.Expect()
	f.Step(100)
	messages()
	if f.Step(100); len(messages()) > 0 {
		t.Error("there are readings below the data")
	}
	f.Expect("where the data has no values")
	f.Reset()
	if f.Step(5); len(messages()) != 5 {
		t.Error("the data is lost in a reset")
	}
}

func TestAVectorByLatitudeAndLongitude(t *testing.T) {
	const data = "t,lat,lon,z,east\n0,0,0,0,0\n0,0,4,0,8\n0,4,0,0,4\n0,4,4,0,12\n"
	for transform, want := range map[string]spatial.Vec3{"GLOBAL": {X: 5}, "LOCAL": {Y: -5}, "ADD_VELOCITY_LOCAL": {Y: -5, Z: 0.98}} {
		f := start(t, data, `<space reference="spherical" units="degrees"><x>lat</x><y>lon</y></space>`, "0 0 0",
			"<output_format>vector3</output_format><environment_variable_x>east</environment_variable_x><transform_type>"+transform+"</transform_type>")
		messages := servertest.Listen[*msgs.Vector3D](t, f, "/s")
		f.Step(100)
		if got := sensortest.Last(t, messages()).Vec3(); got.Sub(want).Length() > 1e-9 {
			t.Errorf("%s gives %v, want %v", transform, got, want)
		}
		f.Expect()
	}
}

func TestBadDataIsReportedWithItsLine(t *testing.T) {
	for data, want := range map[string]string{
		"":                               "data.csv:1: error",
		"heat,x,y,z\n":                   `no column "t"`,
		"heat,t,x,y,z\n":                 "no data",
		"heat,t,x,y,z\n1,0,0,0,0\n1,0\n": "data.csv:3: error",
		"heat,t,x,y,z\n1,0,0,0,0\n1,0,0,0,0\n2,0,0,0,0\n": "data.csv:4: error",
		"heat,t,x,y,z\n\n1,0,NaN,0,0\n":                   "data.csv:3: error",
	} {
		start(t, data, "", "0 0 0", "").Expect(want)
	}
	f := start(t, "cold,t,x,y,z\n1,0,0,0,0\n", "", "0 0 0", "")
	servertest.Listen[*msgs.Double](t, f, "/s")
	f.Step(3)
	f.Expect("no column heat; it has cold")
}
