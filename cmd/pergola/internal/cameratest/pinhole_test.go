package cameratest

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// glowing returns a red visual, on a link at a pose, that needs no light.
func glowing(name, pose, geometry, extra string) string {
	return fmt.Sprintf(`<link name=%q><pose>%s</pose><visual name="visual">%s<geometry>%s</geometry>
		<material><diffuse>0 0 0</diffuse><emissive>1 0 0</emissive></material></visual></link>`, name, pose, extra, geometry)
}

// studio returns a black world in which a camera on the topic /eye looks at some links.
// They are placed in the camera's frame, which is turned every way in the world.
func studio(kind, camera, links string) server.Config {
	return server.Config{SDF: `<sdf version="1.11"><world name="studio">
		<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"><background_color>0 0 0</background_color></plugin>
		<model name="set"><static>true</static><pose>5 -3 2 0.3 -0.4 2</pose>` + links + `<link name="tripod">
		<sensor name="eye" type="` + kind + `"><topic>eye</topic><camera>` + camera + `</camera></sensor></link></model></world></sdf>`}
}

// blob returns the centre and the area, in pixels, of what is red in a picture.
func blob(picture *msgs.Image) (u, v, area float64) {
	width := int(picture.GetWidth())
	for i := range len(picture.GetData()) / 3 {
		// An edge pixel holds the part of it that is covered, encoded as sRGB.
		cover := math.Pow(float64(picture.GetData()[3*i])/255, 2.2)
		u, v, area = u+cover*(float64(i%width)+0.5), v+cover*(float64(i/width)+0.5), area+cover
	}
	return u / area, v / area, area
}

func TestASphereHasThePlaceAndSizeThatThePinholeModelGives(t *testing.T) {
	const radius = 0.4
	center := spatial.V(3, 0.7, -0.4)
	ball := glowing("ball", "3 0.7 -0.4 0 0 0", "<sphere><radius>0.4</radius></sphere>", "")
	focal := 160 / math.Tan(0.6)
	for camera, k := range map[string]struct{ fx, fy, cx, cy float64 }{
		"<horizontal_fov>1.2</horizontal_fov>":                                                     {focal, focal, 160, 120},
		"<lens><intrinsics><fx>300</fx><fy>240</fy><cx>190.5</cx><cy>100</cy></intrinsics></lens>": {300, 240, 190.5, 100},
	} {
		messages := firstMessages(t, studio("camera", camera, ball))
		u, v, area := blob(on[*msgs.Image](t, messages, "/eye"))

		// The sphere's cone of sight cuts the picture plane in an ellipse.
		spread := center.X*center.X - radius*radius
		wantU, wantV := k.cx-k.fx*center.X*center.Y/spread, k.cy-k.fy*center.X*center.Z/spread
		wantArea := k.fx * k.fy * math.Pi * radius * radius * math.Sqrt(center.Dot(center)-radius*radius) / math.Pow(spread, 1.5)
		t.Logf("off by %.3f px and %.2f%%", math.Hypot(u-wantU, v-wantV), 100*(area/wantArea-1))
		if !(math.Hypot(u-wantU, v-wantV) < 0.1 && math.Abs(area/wantArea-1) < 0.01) {
			t.Errorf("%s: the sphere covers %.0f px at (%.2f, %.2f), want %.0f at (%.2f, %.2f)", camera, area, u, v, wantArea, wantU, wantV)
		}
		if got := on[*msgs.CameraInfo](t, messages, "/camera_info").GetIntrinsics().GetK(); math.Abs(got[0]-k.fx) > 1e-9 || got[5] != k.cy {
			t.Errorf("%s: K = %v", camera, got)
		}
	}
}

func TestADistortingLensMovesABallAsItsCoefficientsSay(t *testing.T) {
	// Its ray is (-0.6, -0.2), just outside the frame of a pinhole.
	ball := glowing("ball", "10 6 2 0 0 0", "<sphere><radius>0.15</radius></sphere>", "")
	u, v, _ := blob(on[*msgs.Image](t, firstMessages(t, studio("camera", "<distortion><k1>-0.25</k1></distortion>", ball)), "/eye"))
	scale := 160 / math.Tan(1.047/2) * (1 - 0.25*0.4)
	if wantU, wantV := 160-0.6*scale, 120-0.2*scale; !(math.Hypot(u-wantU, v-wantV) < 0.25) {
		t.Errorf("the ball is at (%.2f, %.2f), want (%.2f, %.2f)", u, v, wantU, wantV)
	}
}

func TestDepthIsTrueToAMillimetreAtTwoMetres(t *testing.T) {
	// The wall's near face passes through (2, 0, 0), turned about z.
	const turn = 0.3
	normal := spatial.V(math.Cos(turn), math.Sin(turn), 0)
	pose := fmt.Sprintf("%.15f %.15f 0 0 0 %v", 2+0.5*normal.X, 0.5*normal.Y, turn)
	wall := glowing("wall", pose, "<box><size>1 20 20</size></box>", "")
	for kind, topic := range map[string]string{"depth_camera": "/eye", "rgbd_camera": "/eye/depth_image"} {
		messages := firstMessages(t, studio(kind, "", wall))
		depths := floats(t, on[*msgs.Image](t, messages, topic).GetData())
		points := floats(t, on[*msgs.PointCloudPacked](t, messages, "/eye/points").GetData())
		if len(depths) != 320*240 {
			t.Fatalf("%s: %d depths", kind, len(depths))
		}
		focal, worst := 160/math.Tan(1.047/2), 0.0
		for i, depth := range depths {
			ray := spatial.V(1, (159.5-float64(i%320))/focal, (119.5-float64(i/320))/focal)
			want := ray.Scale(2 * normal.X / normal.Dot(ray))
			point := spatial.V(float64(points[4*i]), float64(points[4*i+1]), float64(points[4*i+2]))
			worst = max(worst, math.Abs(float64(depth)-want.X), point.Sub(want).Length())
		}
		t.Logf("%s: the worst error is %.4f mm", kind, 1000*worst)
		if !(worst < 0.001) {
			t.Errorf("%s: the worst error is %.2f mm", kind, 1000*worst)
		}
	}
}

func TestMasksAndClipPlanesHideThings(t *testing.T) {
	ball := glowing("ball", "3 0 0 0 0 0", "<sphere><radius>0.4</radius></sphere>", "<visibility_flags>2</visibility_flags>")
	for camera, want := range map[string]bool{
		"<visibility_mask>6</visibility_mask>": true, "<visibility_mask>5</visibility_mask>": false,
		"<clip><far>2.5</far></clip>": false, "<clip><near>3.5</near></clip>": false,
	} {
		if _, _, area := blob(on[*msgs.Image](t, firstMessages(t, studio("camera", camera, ball)), "/eye")); (area > 0) != want {
			t.Errorf("%s: the ball covers %.0f px", camera, area)
		}
	}
}
