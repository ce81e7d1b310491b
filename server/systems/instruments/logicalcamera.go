package instruments

import (
	"cmp"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// logicalCamera lists the models whose origins are in its view, hidden or not.
type logicalCamera struct {
	sensor   ecs.Entity
	settings struct {
		Near          float64 `sdf:"near,nonnegative"`
		Far           float64 `sdf:"far,positive"`
		HorizontalFOV float64 `sdf:"horizontal_fov,positive"`
		AspectRatio   float64 `sdf:"aspect_ratio,positive"`
	}
}

func (s *logicalCamera) Configure(setup *system.SensorSetup) error {
	s.sensor = setup.Entity
	settings := &s.settings
	settings.Far, settings.HorizontalFOV, settings.AspectRatio = 1, 1, 1
	switch err := setup.Params.Decode(settings); {
	case err != nil:
		return err
	case settings.Far <= settings.Near:
		return setup.Params.Place("far").Errorf("<far> is %g, expected more than <near>, which is %g", settings.Far, settings.Near)
	case settings.HorizontalFOV >= math.Pi:
		return setup.Params.Place("horizontal_fov").Errorf("<horizontal_fov> is %g, expected radians below π", settings.HorizontalFOV)
	}
	system.AddOutput(setup, "", s.measure)
	system.AddOutput(setup, "/frustum", func(system.Step, ecs.View) *msgs.LogicalCameraSensor {
		return &msgs.LogicalCameraSensor{
			NearClip: settings.Near, FarClip: settings.Far, HorizontalFov: settings.HorizontalFOV, AspectRatio: settings.AspectRatio,
		}
	})
	return nil
}

func (s *logicalCamera) measure(_ system.Step, view ecs.View) *msgs.LogicalCameraImage {
	pose := component.WorldPose(view, s.sensor)
	toCamera := pose.Inverse()
	sin, cos := spatial.Sincos(s.settings.HorizontalFOV / 2)
	image := &msgs.LogicalCameraImage{Pose: msgs.NewPose(pose)}
	for model := range component.Model.All(view) {
		seen := toCamera.Mul(component.WorldPose(view, model))
		p := seen.Position
		halfWidth := p.X * sin / cos
		if p.X >= s.settings.Near && p.X <= s.settings.Far && math.Abs(p.Y) <= halfWidth && math.Abs(p.Z) <= halfWidth/s.settings.AspectRatio {
			image.Model = append(image.Model, &msgs.LogicalCameraImage_Model{Name: component.Name.Of(view, model), Pose: msgs.NewPose(seen)})
		}
	}
	slices.SortStableFunc(image.Model, func(a, b *msgs.LogicalCameraImage_Model) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return image
}
