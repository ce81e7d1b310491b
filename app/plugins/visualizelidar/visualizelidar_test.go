package visualizelidar

import (
	"math"
	"slices"
	"testing"

	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestAScanIsDrawnWhereItWasTaken(t *testing.T) {
	f := plugintest.New(t, "")
	scene := f.ShareScene()
	scans, err := transport.Advertise[*msgs.LaserScan](scene.Host.Node(), "/scan")
	if err != nil {
		t.Fatal(err)
	}
	instance := f.Load(Register, "")
	scans.Publish(&msgs.LaserScan{
		WorldPose: msgs.NewPose(spatial.At(1, 2, 3)), RangeMin: 0.5, RangeMax: 10,
		Count: 3, AngleMin: -math.Pi / 2, AngleMax: math.Pi / 2, VerticalCount: 2, VerticalAngleMax: math.Pi / 6,
		Ranges: []float64{1, 2, math.Inf(1), math.NaN(), 4, math.Inf(-1)},
	})
	f.UntilShown("3 of 6 rays hit. Range: 0.5 to 10 m.")
	same := func(got []spatial.Vec3, want ...spatial.Vec3) {
		t.Helper()
		if !slices.EqualFunc(got, want, func(a, b spatial.Vec3) bool { return a.Sub(b).Length() < 1e-9 }) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	var sensor spatial.Vec3
	right, ahead, above := spatial.V(0, -1, 0), spatial.V(2, 0, 0), spatial.V(math.Sqrt(12), 0, 2)
	lines := plugintest.ShapesOf[overlay.Lines](scene)
	same([]spatial.Vec3{lines[0].Pose.Position}, spatial.V(1, 2, 3))
	same(lines[0].Form.(overlay.Lines).Points, sensor, right, sensor, ahead, sensor, above)
	same(lines[1].Form.(overlay.Lines).Points[:2], sensor, spatial.V(0, 10, 0))
	f.Tap("The area")
	same(scene.Shapes()[0].Form.(overlay.Triangles).Points, sensor, right, ahead)
	f.Tap("Only the hits")
	same(scene.Shapes()[0].Form.(overlay.Dots).Points, right, ahead, above)

	uitest.Find[*widget.Select](instance.Content)[0].SetSelected("/scan")
	if saved := f.Parameters(instance, ""); saved.Child("topic").Text() != "/scan" || saved.Child("visual_type").Text() != "points" {
		t.Errorf("a layout would have %v", saved)
	}

	scans.Publish(&msgs.LaserScan{Count: math.MaxUint32, VerticalCount: math.MaxUint32, Ranges: []float64{1}})
	f.UntilReported("has 1 ranges")
	if len(scene.Shapes()) > 0 {
		t.Errorf("a malformed scan leaves %v", scene.Shapes())
	}
}
