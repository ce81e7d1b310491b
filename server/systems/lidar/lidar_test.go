package lidar_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

const sensorsPlugin = `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/>`

func visual(pose, geometry, more string) string {
	return `<visual name="` + pose + `"><pose>` + pose + ` 0 0 0</pose><geometry>` + geometry + `</geometry>` + more + `</visual>`
}

func model(name, pose, inLink string) string {
	return `<model name="` + name + `"><static>true</static><pose>` + pose + `</pose><link name="l">` + inLink + `</link></model>`
}

func fan(name string, samples int, least, most float64) string {
	return fmt.Sprintf("<%s><samples>%d</samples><min_angle>%v</min_angle><max_angle>%v</max_angle></%[1]s>", name, samples, least, most)
}

// lidar reaches from 0.5 to 10 m, and publishes on /scan.
func lidar(fans, more string) string {
	return `<sensor name="s" type="gpu_lidar"><topic>scan</topic><update_rate>10</update_rate><lidar><scan>` + fans +
		`</scan><range><min>0.5</min><max>10</max></range>` + more + `</lidar></sensor>`
}

// compass has rays along +X, +Y, -X and -Y.
var compass = fan("horizontal", 4, 0, 1.5*math.Pi)

func start(t testing.TB, world string) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: servertest.World(sensorsPlugin + world)})
}

func nextScan(t *testing.T, f *servertest.Fixture) *msgs.LaserScan {
	t.Helper()
	scans := servertest.Listen[*msgs.LaserScan](t, f, "/scan")
	f.Step(100)
	return sensortest.Last(t, scans())
}

func expect(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-9 }) {
		t.Errorf("the %s are %v, want %v", what, got, want)
	}
}

func TestScanAndPointsOfAWallAndTheFloor(t *testing.T) {
	// The sensor is 1 m up and faces the world's +Y, where a wall stands at 3 m.
	f := start(t, model("room", "0 0 0 0 0 0", visual("0 0 0", "<plane><size>99 99</size></plane>", "")+
		visual("0 3.5 0", "<box><size>99 1 99</size></box>", "<laser_retro>70</laser_retro>"))+
		model("m", "0 0 1 0 0 1.5707963267949", lidar(fan("horizontal", 37, -0.5, 2.5)+fan("vertical", 5, -0.6, 0.2), "")))
	clouds := servertest.Listen[*msgs.PointCloudPacked](t, f, "/scan/points")
	scan := nextScan(t, f)
	cloud := sensortest.Last(t, clouds())
	expect(t, "scan's sizes", []float64{float64(scan.GetCount()), scan.GetAngleStep(), float64(scan.GetVerticalCount()), scan.GetVerticalAngleStep()}, 37, 3./36, 5, 0.2)
	if cloud.GetWidth() != 37 || cloud.GetHeight() != 5 || cloud.GetIsDense() || len(cloud.GetData()) != 5*int(cloud.GetRowStep()) || len(scan.GetRanges()) != 5*37 {
		t.Fatalf("got a cloud of %d by %d and %d ranges", cloud.GetWidth(), cloud.GetHeight(), len(scan.GetRanges()))
	}
	if scan.GetFrame() != "m::l::s" || scan.GetWorldPose().Spatial().Position != spatial.V(0, 0, 1) {
		t.Errorf("the scan is from %s at %v", scan.GetFrame(), scan.GetWorldPose())
	}
	for i, got := range scan.GetRanges() {
		ray := spatial.RPY(0, 0.6-0.2*float64(i/37), -0.5+3./36*float64(i%37)).Rotate(spatial.V(1, 0, 0))
		want, intensity := math.Inf(1), 0.0
		if wall := 3 / ray.X; wall > 0 && wall < 10 {
			want, intensity = wall, 70
		}
		if floor := -1 / ray.Z; floor > 0 && floor < min(want, 10) {
			want, intensity = floor, 0
		}
		data := cloud.GetData()[i*int(cloud.GetPointStep()):]
		field := func(k int) float64 {
			return float64(math.Float32frombits(binary.LittleEndian.Uint32(data[cloud.GetField()[k].GetOffset():])))
		}
		ring := binary.LittleEndian.Uint16(data[cloud.GetField()[4].GetOffset():])
		expect(t, "range, intensities and ring", []float64{got, scan.GetIntensities()[i], field(3), float64(ring)}, want, intensity, intensity, float64(i/37))
		if point := spatial.V(field(0), field(1), field(2)); point.IsFinite() != (want < 10) || want < 10 && point.Sub(ray.Scale(want)).Length() > 1e-6 {
			t.Errorf("point %d is %v, want %v", i, point, ray.Scale(want))
		}
	}
	f.Expect()
}

func TestWhatALidarSeesThrough(t *testing.T) {
	const ball, bead = "<sphere><radius>1</radius></sphere>", "<sphere><radius>0.1</radius></sphere>"
	f := start(t, model("things", "0 0 0 0 0 0",
		visual("2 0 0", ball, "<visibility_flags>2</visibility_flags>")+visual("5 0 0", ball, "<visibility_flags>3</visibility_flags>")+
			visual("0 0.4 0", bead, "")+visual("0 5 0", ball, "")+visual("-7 0 0", ball, "<transparency>1</transparency>")+
			`<collision name="c"><pose>0 -3 0 0 0 0</pose><geometry>`+ball+`</geometry></collision>`)+
		model("m", "0 0 0 0 0 0", visual("0 0 0", ball, "")+visual("-0.3 0 0", bead, "")+lidar(compass, "<visibility_mask>1</visibility_mask>")))
	// A masked ball is passed; a stranger too near blocks the ray; its own housing and parts too near do not; collisions are not seen.
	expect(t, "ranges", nextScan(t, f).GetRanges(), 4, math.Inf(-1), 6, math.Inf(1))
}

func TestScanShowsTheWorldAtItsStamp(t *testing.T) {
	f := start(t, model("m", "0 0 0 0 -1.5707963267949 0", lidar(fan("horizontal", 1, 0, 0), ""))+
		`<model name="ball"><pose>0 0 9 0 0 0</pose><link name="l">`+visual("0 0 0", "<sphere/>", "")+`</link></model>`)
	for range 3 {
		expect(t, "ranges", nextScan(t, f).GetRanges(), f.Pose("ball").Position.Z-1)
	}
	f.Request("/world/w/remove", &msgs.Entity{Name: "ball", Type: msgs.Entity_MODEL})
	expect(t, "ranges", nextScan(t, f).GetRanges(), math.Inf(1))
	f.Reset()
	expect(t, "ranges", nextScan(t, f).GetRanges(), 8-9.8*0.1*0.101/2)
}

func TestRangeNoiseStaysWithinTheRange(t *testing.T) {
	const count = 5000
	for _, distance := range []float64{5, 10} {
		f := start(t, model("wall", fmt.Sprint(distance+0.499, " 0 0 0 0 0"), visual("0 0 0", "<box/>", ""))+
			model("m", "0 0 0 0 0 0", lidar(fan("horizontal", count, 0, 0), "<noise><type>gaussian</type><mean>0.001</mean><stddev>0.1</stddev></noise>")))
		var squares float64
		ranges := nextScan(t, f).GetRanges()
		for _, r := range ranges {
			squares += (r - distance) * (r - distance) / count
		}
		// At the limit, half are cut.
		if want := 0.01 * 5 / distance; math.Abs(squares-want) > 0.0008 || slices.Max(ranges) > 10 {
			t.Errorf("at %g m the mean square error is %g, want %g, and the most is %g", distance, squares, want, slices.Max(ranges))
		}
	}
}

func TestOtherNamesAndTheDefaultTopic(t *testing.T) {
	for _, kind := range []string{"gpu_lidar", "lidar", "gpu_ray", "ray"} {
		f := start(t, model("ball", "3 0 0 0 0 0", visual("0 0 0", "<sphere/>", ""))+model("m", "0 0 0 0 0 0", `<sensor name="s" type="`+kind+
			`"><ray><scan><horizontal><samples>4</samples><resolution>0.5</resolution></horizontal></scan><range><max>5</max></range></ray></sensor>`))
		scans := servertest.Listen[*msgs.LaserScan](t, f, "/world/w/model/m/link/l/sensor/s/scan")
		f.Step(1)
		expect(t, "ranges", sensortest.Last(t, scans()).GetRanges(), 2, 2)
		f.Expect()
	}
}

func TestBadSettingsAreErrors(t *testing.T) {
	for sensor, want := range map[string]string{
		`<sensor name="s" type="gpu_lidar"/>`:                              "<range> is from 0 to 0",
		lidar(fan("horizontal", 0, 0, 1), ""):                              "<samples> is 0",
		lidar(fan("horizontal", 2, 1, 0), ""):                              "from 1 to 0",
		lidar(fan("horizontal", 2, -1e308, 1e308), ""):                     "the angles run",
		lidar(fan("horizontal", 1e9, 0, 1)+fan("vertical", 1e9, 0, 1), ""): "too large",
		lidar(compass, "<visibility_mask>-1</visibility_mask>"):            "<visibility_mask> is -1",
	} {
		f := start(t, model("m", "0 0 0 0 0 0", sensor))
		f.Step(1)
		f.Expect(want)
	}
}

// BenchmarkSweep is a tenth of a second in which 16 by 1024 rays are cast among 100 shapes.
func BenchmarkSweep(b *testing.B) {
	var world strings.Builder
	for i := range 100 {
		shape := []string{"<box><size>0.4 0.4 0.4</size></box>", "<sphere><radius>0.2</radius></sphere>", "<cylinder><radius>0.2</radius></cylinder>"}[i%3]
		world.WriteString(model(fmt.Sprint("b", i), fmt.Sprint(i%10-5, i/10-5, " 0.3 0 0 0"), visual("0 0 0", shape, "")))
	}
	f := start(b, world.String()+model("ground", "0 0 0 0 0 0", visual("0 0 0", "<plane><size>200 200</size></plane>", ""))+
		model("m", "0.5 0.5 0.7 0 0.1 0", lidar(fan("horizontal", 1024, -3.14, 3.14)+fan("vertical", 16, -0.26, 0.26), "")))
	scans := servertest.Listen[*msgs.LaserScan](b, f, "/scan")
	b.ReportAllocs()
	for b.Loop() {
		f.Step(100)
		scans()
	}
}
