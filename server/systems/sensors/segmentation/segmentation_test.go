package segmentation_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

func labelled(value int) string {
	return fmt.Sprintf(`<plugin filename="gz-sim-label-system" name="gz::sim::systems::Label"><label>%d</label></plugin>`, value)
}

// tile is a square of 1 m that faces the camera from a distance, with its middle at a height and to the left.
func tile(name string, x, y, z float64, inModel, inVisual string) string {
	return fmt.Sprintf(`<model name=%q><static>true</static><pose>%v %v %v 0 0 0</pose>%s<link name="l">
		<visual name="v"><geometry><box><size>0 1 1</size></box></geometry>%s</visual></link></model>`, name, x, y, z, inModel, inVisual)
}

// start has a camera of 4 by 2 pixels, each of which covers 1 m at a distance of 2 m.
func start(t *testing.T, settings, world string) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{SDF: servertest.World(`<plugin filename="gz-sim-sensors-system"/>` + world +
		`<model name="m"><static>true</static><link name="l"><sensor name="s" type="segmentation"><topic>s</topic><camera>` + settings +
		fmt.Sprint("<horizontal_fov>", math.Pi/2, "</horizontal_fov>") +
		`<image><width>4</width><height>2</height></image><clip><far>5</far></clip></camera></sensor></link></model>`)})
}

func TestEachPixelHasTheLabelOfWhatIsNearest(t *testing.T) {
	world := tile("a", 2, 1.5, 0.5, labelled(7), "") + tile("b", 2, 0.5, -0.5, labelled(7), "") + tile("c", 2, -1.5, 0.5, labelled(7), labelled(9)) +
		tile("plain", 2, -0.5, 0.5, "", "") + tile("hidden", 4, -1, 1, labelled(3), "") + tile("far", 6, -4.5, -1.5, labelled(4), "")
	for kind, want := range map[string][8][3]byte{
		"semantic": {0: {7, 7, 7}, 3: {9, 9, 9}, 5: {7, 7, 7}},
		"instance": {0: {1, 0, 7}, 3: {1, 0, 9}, 5: {2, 0, 7}},
	} {
		f := start(t, "<segmentation_type>"+kind+"</segmentation_type>", world)
		labels, colours := servertest.Listen[*msgs.Image](t, f, "/s/labels_map"), servertest.Listen[*msgs.Image](t, f, "/s/colored_map")
		f.Reset()
		f.Step(1)
		got, painted := sensortest.Last(t, labels()).GetData(), sensortest.Last(t, colours()).GetData()
		for i := range want {
			if [3]byte(got[3*i:]) != want[i] {
				t.Errorf("%s pixel %d is %v, want %v", kind, i, got[3*i:3*i+3], want[i])
			}
			for k := range want {
				if alike := [3]byte(painted[3*i:]) == [3]byte(painted[3*k:]); alike != (want[i] == want[k]) {
					t.Errorf("%s colours %d and %d do not follow the labels", kind, i, k)
				}
			}
		}
		f.Expect()
	}
}

func TestATriggerGivesOneFrame(t *testing.T) {
	f := start(t, "<triggered>true</triggered>", "")
	labels, infos := servertest.Listen[*msgs.Image](t, f, "/s/labels_map"), servertest.Listen[*msgs.CameraInfo](t, f, "/s/camera_info")
	f.Step(5)
	f.Publish("/s/trigger", "data: true")
	f.Step(5)
	if got := infos(); len(labels()) != 1 || len(got) != 1 || math.Abs(got[0].GetIntrinsics().GetK()[0]-2) > 1e-9 {
		t.Errorf("got the calibrations %v", got)
	}
}

func TestAHugePictureIsRefused(t *testing.T) {
	start(t, "", `<model name="big"><static>true</static><link name="l"><sensor name="s" type="segmentation">
		<camera><image><width>8192</width><height>2049</height></image></camera></sensor></link></model>`).Expect("8192 by 2049 pixels is too large")
}

func TestBadSettingsAreReported(t *testing.T) {
	start(t, "", tile("a", 0, 0, 0, labelled(256), "")).Expect("<label> is 256")
	start(t, "", labelled(1)).Expect("belongs in a <visual>")
	start(t, "<segmentation_type>depth</segmentation_type>", "").Expect(`is "depth"`)
	start(t, `<save enabled="true"><path>p</path></save>`, "").Expect("<save> is not loaded")
	start(t, "<camera_info_topic>i</camera_info_topic><optical_frame_id>f</optical_frame_id>", "").Expect("<camera_info_topic> is ignored", "<optical_frame_id> is ignored")
}
