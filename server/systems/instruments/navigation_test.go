package instruments_test

import (
	"math"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

const weightless = "<gravity>0 0 0</gravity>"

func globe(latitude, longitude, elevation, heading string) string {
	return "<spherical_coordinates><latitude_deg>" + latitude + "</latitude_deg><longitude_deg>" + longitude + "</longitude_deg><elevation>" +
		elevation + "</elevation><heading_deg>" + heading + "</heading_deg></spherical_coordinates>"
}

func TestAltimeterFollowsAFall(t *testing.T) {
	f := start(t, plugin("altimeter", "")+body("0 0 10 0 0 0", sensor("alt", "altimeter", "0 0 1 1 1 1", ""), ""))
	m := after[*msgs.Altimeter](t, f, 1000, "/alt")
	near(t, "the reference", m.GetVerticalReference(), 11, 1e-12)
	near(t, "the height", m.GetVerticalPosition(), -gravity/2, gravity*0.001)
	near(t, "the climb", m.GetVerticalVelocity(), -gravity, 1e-9)
}

func TestAirPressureIsThatOfTheStandardAtmosphere(t *testing.T) {
	// From the tables of 1976, by geometric height.
	for altitude, want := range map[string]float64{"-500": 101325, "500": 89876, "4500": 54048, "1e6": 0} {
		f := start(t, plugin("air-pressure", "")+
			body("0 0 500 0 0 0", sensor("p", "air_pressure", origin, "<reference_altitude>"+altitude+"</reference_altitude>"), static))
		near(t, "the pressure 500 m above "+altitude, after[*msgs.FluidPressure](t, f, 1, "/p").GetPressure(), want, 1)
	}
}

func TestAirSpeedIsTheDynamicPressureAlongTheTube(t *testing.T) {
	f := throw(t, weightless+"<wind><linear_velocity>7 -5 0</linear_velocity></wind>"+plugin("air-speed", "")+
		body("0 0 1000 0 0 1.5707963267949", sensor("ahead", "air_speed", origin, "")+sensor("back", "air_speed", "0 0 0 0 0 3.14159265359", ""), ""),
		spatial.Twist{Linear: spatial.V(0, 15, 0)})
	const density = 1.1116 // at 1000 m
	m := after[*msgs.AirSpeed](t, f, 10, "/ahead")
	near(t, "the pressure", m.GetDiffPressure(), density*20*20/2, 0.02)
	near(t, "the temperature", m.GetTemperature(), 281.65, 1e-9)
	near(t, "the pressure from behind", after[*msgs.AirSpeed](t, f, 1, "/back").GetDiffPressure(), -density*20*20/2, 0.02)
}

func TestNavSatOnTheEquator(t *testing.T) {
	// With a heading of 90° the world's X is north and its Y is west. The radii of curvature are those of WGS 84.
	const across, along, degrees = 6378137.0, 6335439.327, 180 / math.Pi
	f := throw(t, weightless+globe("0", "10", "0", "90")+plugin("navsat", "")+body("99 -200 30 0 0 0", sensor("fix", "navsat", origin, ""), ""),
		spatial.Twist{Linear: spatial.V(10, 0, 0)})
	m := after[*msgs.NavSat](t, f, 100, "/fix")
	near(t, "the latitude", m.GetLatitudeDeg(), 100/(along+30)*degrees, 1e-10)
	near(t, "the longitude", m.GetLongitudeDeg(), 10+200/(across+30)*degrees, 1e-10)
	near(t, "the altitude", m.GetAltitude(), 30+100*100/(2*along)+200*200/(2*across), 1e-6)
	nearVector(t, "the velocity", &msgs.Vector3D{X: m.GetVelocityEast(), Y: m.GetVelocityNorth(), Z: m.GetVelocityUp()},
		spatial.V(0, 10, 10*100/along), 1e-6)
	f.Expect()
}

func TestNavSatFindsWhereAModelWasPut(t *testing.T) {
	f := start(t, plugin("navsat", "")+body(origin, sensor("fix", "navsat", origin, ""), static))
	f.Expect("has no fix")
	messages := servertest.Listen[*msgs.NavSat](t, f, "/fix")
	if f.Step(1); len(messages()) > 0 {
		t.Error("there is a fix with no globe")
	}
	const service = "/world/w/set_spherical_coordinates"
	f.Request(service, &msgs.SphericalCoordinates{LatitudeDeg: -33.9, LongitudeDeg: 179.9, Elevation: 50, HeadingDeg: 20})
	for _, place := range [][3]float64{{-34.2, -179.5, 9000}, {89.99, 3, -100}} {
		f.Request(service, &msgs.SphericalCoordinates{
			LatitudeDeg: place[0], LongitudeDeg: place[1], Elevation: place[2], Entity: &msgs.Entity{Name: "m", Type: msgs.Entity_MODEL},
		})
		m := after[*msgs.NavSat](t, f, 1, "/fix")
		near(t, "the latitude", m.GetLatitudeDeg(), place[0], 1e-10)
		near(t, "the longitude", m.GetLongitudeDeg(), place[1], 1e-8)
		near(t, "the altitude", m.GetAltitude(), place[2], 1e-6)
	}
}

func TestMagnetometerReadsTheWorldsFieldInItsOwnFrame(t *testing.T) {
	f := start(t, "<magnetic_field>1e-5 2e-5 3e-5</magnetic_field>"+plugin("magnetometer", "")+
		body("0 0 0 0 0 1.5707963267949", sensor("b", "magnetometer", origin, ""), static))
	nearVector(t, "the field", after[*msgs.Magnetometer](t, f, 1, "/b").GetFieldTesla(), spatial.V(2e-5, -1e-5, 3e-5), 1e-15)
}

func TestBeforeSDF16TheFieldIsThatOfThePhysics(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: `<sdf version="1.5"><world name="w"><physics type="ode"><magnetic_field>1e-5 2e-5 3e-5</magnetic_field></physics>` +
		plugin("magnetometer", "") + body(origin, sensor("b", "magnetometer", origin, ""), static) + `</world></sdf>`})
	nearVector(t, "the field", after[*msgs.Magnetometer](t, f, 1, "/b").GetFieldTesla(), spatial.V(1e-5, 2e-5, 3e-5), 1e-15)
}

func TestMagnetometerReadsTheEarthsField(t *testing.T) {
	// The test values that NOAA gives with the model, in nanoteslas to the north, east and down.
	for place, field := range map[[3]string]spatial.Vec3{
		{"80", "0", "0"}:       spatial.V(6570.4, -146.3, 54606.0),
		{"0", "120", "0"}:      spatial.V(39624.3, 109.9, -10932.5),
		{"-80", "240", "0"}:    spatial.V(5940.6, 15772.1, -52480.8),
		{"0", "120", "100000"}: spatial.V(37636.7, 104.9, -10474.8),
	} {
		for params, want := range map[string]spatial.Vec3{
			"": field.Scale(1e-5),
			"<use_units_gauss>0</use_units_gauss><use_earth_frame_ned>0</use_earth_frame_ned>": spatial.V(field.Y, field.X, -field.Z).Scale(1e-9),
		} {
			f := start(t, globe(place[0], place[1], place[2], "0")+plugin("magnetometer", params)+body(origin, sensor("b", "magnetometer", origin, ""), static))
			nearVector(t, "the field at "+place[0], after[*msgs.Magnetometer](t, f, 1, "/b").GetFieldTesla(), want, 0.01*want.Length())
			f.Expect()
		}
	}
}

func TestMagnetometerKeepsItsUnitsWhenTheSystemInChargeComesBack(t *testing.T) {
	f := start(t, globe("0", "120", "0", "0")+`<model name="first">`+static+plugin("magnetometer", "")+"</model>"+
		body(origin, sensor("b", "magnetometer", origin, ""), static+plugin("magnetometer", "")))
	first := after[*msgs.Magnetometer](t, f, 1, "/b").GetFieldTesla().Vec3()
	f.Request("/world/w/remove", &msgs.Entity{Name: "first"})
	f.Step(1)
	f.Reset()
	nearVector(t, "the field", after[*msgs.Magnetometer](t, f, 1, "/b").GetFieldTesla(), first, 0)
	f.Expect()
}

func TestLogicalCameraListsTheModelsInItsFrustum(t *testing.T) {
	// The camera stands at Z = 1 and looks along the world's +Y. At 4 m it sees 4 m to each side, and 2 m up and down.
	world := plugin("logical-camera", "") + body("0 0 1 0 0 1.5707963267949", sensor("eye", "logical_camera", origin,
		"<near>1</near><far>5</far><horizontal_fov>1.5707963</horizontal_fov><aspect_ratio>2</aspect_ratio>"), static)
	for _, model := range [][2]string{
		{"left", "-3.9 4 1"}, {"high", "0 4 2.9"}, {"wide", "4.1 4 1"}, {"low", "0 4 -1.1"}, {"close", "0 0.9 1"}, {"far", "0 5.1 1"}, {"behind", "0 -3 1"},
	} {
		world += `<model name="` + model[0] + `"><pose>` + model[1] + ` 0 0 0</pose>` + static + `<link name="l"/></model>`
	}
	f := start(t, world)
	models := after[*msgs.LogicalCameraImage](t, f, 1, "/eye").GetModel()
	var names []string
	for _, model := range models {
		names = append(names, model.GetName())
	}
	if !slices.Equal(names, []string{"high", "left"}) {
		t.Fatalf("it sees %v", names)
	}
	nearVector(t, "the place of left", models[1].GetPose().GetPosition(), spatial.V(4, 3.9, 0), 1e-9)
	near(t, "the far plane", after[*msgs.LogicalCameraSensor](t, f, 1, "/eye/frustum").GetFarClip(), 5, 0)
}
