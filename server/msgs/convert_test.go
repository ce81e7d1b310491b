package msgs

import (
	"math"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestTime(t *testing.T) {
	if got := NewTime(2500 * time.Millisecond); got.GetSec() != 2 || got.GetNsec() != 5e8 {
		t.Errorf("NewTime(2.5 s) = %v", got)
	}
	for message, want := range map[*Time]time.Duration{
		nil:                        0,
		{Sec: 1, Nsec: 2e9}:        3 * time.Second,
		NewTime(-1500):             -1500,
		{Sec: math.MaxInt64}:       math.MaxInt64,
		{Sec: math.MinInt64 / 100}: math.MinInt64,
	} {
		if got := message.Duration(); got != want {
			t.Errorf("Duration of %v = %v, want %v", message, got, want)
		}
	}
}

func TestHeader(t *testing.T) {
	header := NewHeader(time.Second, "rover::lens")
	if header.FrameID() != "rover::lens" || header.GetStamp().GetSec() != 1 || header.GetData()[0].GetKey() != "frame_id" {
		t.Errorf("header = %v", header)
	}
	if bare := NewHeader(0, ""); len(bare.GetData()) != 0 || bare.FrameID() != "" {
		t.Errorf("header with no frame = %v", bare)
	}
}

func TestPosesAreMadeUsable(t *testing.T) {
	for message, want := range map[*Pose]spatial.Pose{
		nil: spatial.Identity(),
		{Position: &Vector3D{X: 1, Y: 2, Z: 3}, Orientation: &Quaternion{}}: spatial.At(1, 2, 3),
		{Orientation: &Quaternion{Y: 4}}:                                    {Rotation: spatial.Quat{Y: 1}},
	} {
		if got := message.Spatial(); got != want {
			t.Errorf("Spatial of %v = %v, want %v", message, got, want)
		}
	}
	if (&Quaternion{W: math.NaN()}).Quat().IsFinite() {
		t.Error("a NaN was hidden from the receiver")
	}
}

func TestALightSurvivesTheRoundTrip(t *testing.T) {
	for i, kind := range []sdf.LightType{sdf.PointLight, sdf.SpotLight, sdf.DirectionalLight} {
		want := sdf.Light{
			Name: "lamp", Type: kind, On: i == 0, Visualize: i == 1, CastShadows: i == 2, Intensity: 1.5,
			Pose:        spatial.Pose{Position: spatial.V(1, 2, 3), Rotation: spatial.Quat{W: 0.5, X: -0.5, Y: 0.5, Z: 0.5}},
			Diffuse:     sdf.Color{R: 0.25, G: 0.5, B: 0.75, A: 1},
			Specular:    sdf.Color{R: 0.125, A: 0.5},
			Direction:   spatial.V(4, 5, 6),
			Attenuation: sdf.Attenuation{Range: 7, Constant: 8, Linear: 9, Quadratic: 10},
			Spot:        sdf.Spot{InnerAngle: 11, OuterAngle: 12, Falloff: 13},
		}
		message := NewLight(want)
		if got := message.SDF(); got != want || int(message.GetType()) != i {
			t.Errorf("got %+v as type %v, want %+v", got, message.GetType(), want)
		}
	}
}
