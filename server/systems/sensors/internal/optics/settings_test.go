package optics

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestDefaultsAreThoseOfSDF(t *testing.T) {
	c, problems := Read(ColorCamera, nil, "eye")
	got := c.View(spatial.Identity(), Image)
	if focal := 160 / math.Tan(1.047/2); math.Abs(got.Fx-focal) > 1e-9 || got.Fy != got.Fx {
		t.Errorf("focal lengths = %v and %v, want %v", got.Fx, got.Fy, focal)
	}
	want := rendering.Camera{
		Pose: spatial.Identity(), Width: 320, Height: 240, Fx: got.Fx, Fy: got.Fy, Cx: 160, Cy: 120,
		Near: 0.1, Far: 100, VisibilityMask: math.MaxUint32, AntiAliasing: 4, Color: true,
	}
	if got != want || len(problems) > 0 {
		t.Errorf("view = %+v with %v, want %+v", got, problems, want)
	}
}

func TestSettingsReachTheViewAndTheCalibration(t *testing.T) {
	c := mustRead(t, ColorCamera, `<image><width>64</width><height>48</height><anti_aliasing>0</anti_aliasing></image>
		<clip><near>0.5</near><far>7</far></clip><visibility_mask>0x12</visibility_mask>
		<lens><intrinsics><fx>50</fx><fy>60</fy><cx>30</cx><cy>20</cy><s>2</s></intrinsics></lens>`)
	want := rendering.Camera{Width: 64, Height: 48, Fx: 50, Fy: 60, Cx: 30, Cy: 20, Skew: 2, Near: 0.5, Far: 7, VisibilityMask: 18, Color: true}
	if got := c.View(spatial.Pose{}, Image); got != want {
		t.Errorf("view = %+v, want %+v", got, want)
	}
	if got := c.Info(0.1).GetProjection().GetP(); !slices.Equal(got, []float64{50, 2, 30, -5, 0, 60, 20, 0, 0, 0, 1, 0}) {
		t.Errorf("P = %v", got)
	}
}

func TestAnRGBDCameraDrawsOnlyWhatIsWanted(t *testing.T) {
	c := mustRead(t, RGBDCamera, "")
	for wanted, want := range map[Outputs][2]bool{Image: {true, false}, DepthImage: {false, true}, Points: {true, true}, File: {true, false}} {
		if view := c.View(spatial.Identity(), wanted); [2]bool{view.Color, view.Depth} != want {
			t.Errorf("outputs %04b: colour %v and depth %v, want %v", wanted, view.Color, view.Depth, want)
		}
	}
}

func TestBadSettingsAreReportedWithTheirLine(t *testing.T) {
	for _, c := range []struct {
		kind          Kind
		content, want string
	}{
		{ColorCamera, `<image><width>0</width></image>`, "error: eye: <width> is 0"},
		{ColorCamera, `<image><height>100000</height></image>`, "error: eye: <height> is 100000; give 1 to 8192"},
		{ColorCamera, `<horizontal_fov>3.2</horizontal_fov>`, "error: eye: <horizontal_fov>"},
		{ColorCamera, `<horizontal_fov>nan</horizontal_fov>`, "error"},
		{ColorCamera, `<clip><near>0</near></clip>`, "error: eye: <near>"},
		{ColorCamera, `<clip><near>5</near><far>2</far></clip>`, "error: eye: the far clip plane"},
		{RGBDCamera, `<depth_camera><clip><far>-1</far></clip></depth_camera>`, "error: eye: the far clip plane"},
		{ColorCamera, `<lens><intrinsics><fx>0</fx></intrinsics></lens>`, "error: eye: <fx>"},
		{ColorCamera, `<noise><stddev>-1</stddev></noise>`, "error: eye: <stddev>"},
		{ColorCamera, `<visibility_mask>4294967296</visibility_mask>`, "error"},
		{ColorCamera, `<save enabled="true"/>`, "error: eye: <save>"},
		{ColorCamera, `<distortion><k1>1</k1><center>1</center></distortion>`, "error: eye: <center>"},
		{ColorCamera, `<image><format>JPEG</format></image>`, `warning: eye: a camera has no format "JPEG"`},
		{ColorCamera, `<noise><type>speckle</type></noise>`, "warning: eye: noise"},
		{ColorCamera, `<horizontal_fow>1</horizontal_fow>`, "warning"},
		{ColorCamera, `<pose>1 0 0 0 0 0</pose>`, "warning: eye: the <pose>"},
		{DepthCamera, `<distortion><k1>1</k1></distortion>`, "warning: eye: <distortion>"},
		{DepthCamera, `<depth_camera><clip><far>3</far></clip></depth_camera>`, "warning: eye: the <clip>"},
	} {
		camera, problems := read(t, c.kind, c.content)
		if len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), "world.sdf:2: "+c.want) {
			t.Errorf("%s: problems = %v, want %q on line 2", c.content, problems, c.want)
		}
		if refused := camera == nil; refused != problems.Has(problem.Error) {
			t.Errorf("%s: refused = %v", c.content, refused)
		}
	}
}
