package cameratest

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
)

func TestMessagesMatchThoseRecordedFromGazebo(t *testing.T) {
	data, err := os.ReadFile("testdata/gazebo.json")
	if err != nil {
		t.Fatal(err)
	}
	var recorded map[string]json.RawMessage
	if err := json.Unmarshal(data, &recorded); err != nil {
		t.Fatal(err)
	}
	ours := firstMessages(t, server.Config{File: "testdata/probe.sdf"})
	if diff := cmp.Diff(slices.Sorted(maps.Keys(recorded)), slices.Sorted(maps.Keys(ours))); diff != "" {
		t.Fatalf("topics (-Gazebo +ours):\n%s", diff)
	}
	for topic, got := range ours {
		t.Run(topic, func(t *testing.T) {
			want := got.ProtoReflect().New().Interface()
			if err := protojson.Unmarshal(recorded[topic], want); err != nil {
				t.Fatal(err)
			}
			// Gazebo's stamps depend on how fast it drew, and it calibrates in single precision.
			if diff := cmp.Diff(want, got, protocmp.Transform(), cmpopts.EquateApprox(1e-6, 0),
				protocmp.IgnoreFields(&msgs.Header{}, "stamp"),
				protocmp.IgnoreFields(&msgs.Image{}, "data"), protocmp.IgnoreFields(&msgs.PointCloudPacked{}, "data")); diff != "" {
				t.Fatalf("(-Gazebo +ours):\n%s", diff)
			}
			switch want := want.(type) {
			case *msgs.Image:
				comparePictures(t, topic, on[*msgs.Image](t, ours, topic), want)
			case *msgs.PointCloudPacked:
				compareClouds(t, topic, on[*msgs.PointCloudPacked](t, ours, topic).GetData(), want.GetData())
			}
		})
	}
}

// isRGBD picks out the camera whose colours Gazebo gets wrong: it draws glowing things black.
func isRGBD(topic string) bool { return strings.Contains(topic, "/rgbd/") }

func comparePictures(t *testing.T, topic string, got, want *msgs.Image) {
	t.Helper()
	size := int(want.GetStep() / want.GetWidth())
	switch format := want.GetPixelFormatType(); {
	case format == msgs.PixelFormatType_R_FLOAT32:
		compareMetres(t, floats(t, got.GetData()), floats(t, want.GetData()))
	case format == msgs.PixelFormatType_RGB_INT8 && !isRGBD(topic):
		compareAwayFromEdges(t, got, want)
	default:
		// Gazebo's grey is the red channel alone, so only the background, in the top right corner, can agree.
		if corner := int(want.GetStep()) - 1; differ(got.GetData()[corner:][:1], want.GetData()[corner:][:1]) {
			t.Errorf("the background is %v, Gazebo's %v", got.GetData()[corner+1-size:][:size], want.GetData()[corner+1-size:][:size])
		}
	}
}

func differ(a, b []byte) bool {
	return !slices.EqualFunc(a, b, func(x, y byte) bool { return max(x, y)-min(x, y) <= 1 })
}

// compareAwayFromEdges leaves out the pixels that either renderer blends.
func compareAwayFromEdges(t *testing.T, got, want *msgs.Image) {
	t.Helper()
	width, compared := int(want.GetWidth()), 0
	pixel := func(picture *msgs.Image, i int) []byte { return picture.GetData()[3*i:][:3] }
	for i := width; i < width*int(want.GetHeight()-1); i++ {
		if slices.ContainsFunc([]int{i - 1, i + 1, i - width, i + width}, func(j int) bool { return differ(pixel(want, j), pixel(want, i)) }) {
			continue
		}
		compared++
		if differ(pixel(got, i), pixel(want, i)) {
			t.Errorf("pixel (%d, %d) is %v, Gazebo's %v", i%width, i/width, pixel(got, i), pixel(want, i))
		}
	}
	if compared < len(want.GetData())/3/2 {
		t.Errorf("only %d pixels could be compared", compared)
	}
}

func compareMetres(t *testing.T, got, want []float32) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 0.001)); diff != "" {
		t.Errorf("(-Gazebo +ours):\n%s", diff)
	}
}

func compareClouds(t *testing.T, topic string, got, want []byte) {
	t.Helper()
	for i := 0; i < len(want) && !t.Failed(); i += 16 {
		compareMetres(t, floats(t, got[i:i+12]), floats(t, want[i:i+12]))
		if !isRGBD(topic) && differ(got[i+12:i+16], want[i+12:i+16]) {
			t.Errorf("point %d has the colour %v, Gazebo's %v", i/16, got[i+12:i+16], want[i+12:i+16])
		}
	}
}

func TestGazebosExampleWorldsGivePictures(t *testing.T) {
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" {
		t.Skip("GAZEBO_PREFIX is not set")
	}
	includes := regexp.MustCompile(`(?s)<include>.*?</include>`) // They are all on Fuel.
	for name, topic := range map[string]string{
		"camera_sensor.sdf": "/camera", "triggered_camera_sensor.sdf": "/camera", "depth_camera_sensor.sdf": "/depth_camera",
	} {
		t.Run(name, func(t *testing.T) {
			world, err := os.ReadFile(filepath.Join(prefix, "share", "gz", "gz-sim9", "worlds", name))
			if err != nil {
				t.Fatal(err)
			}
			picture := on[*msgs.Image](t, firstMessages(t, server.Config{
				SDF: string(includes.ReplaceAll(world, nil)), Report: func(p problem.Problem) { t.Log(p) },
			}), topic)
			if values := distinctValues(t, picture); values < 20 {
				t.Errorf("the picture has only %d different values", values)
			}
		})
	}
}

func distinctValues(t *testing.T, picture *msgs.Image) int {
	t.Helper()
	if picture.GetPixelFormatType() != msgs.PixelFormatType_R_FLOAT32 {
		return len(slices.Compact(slices.Sorted(slices.Values(picture.GetData()))))
	}
	depths := slices.DeleteFunc(floats(t, picture.GetData()), func(depth float32) bool { return math.IsInf(float64(depth), 0) })
	slices.Sort(depths)
	return len(slices.Compact(depths))
}
