// Package flight moves the 3D view's camera smoothly, and works out where to.
package flight

import (
	"math"
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Usual is how long a move takes unless someone says otherwise.
const Usual = 500 * time.Millisecond

// Pilot flies the camera. A flight ends early if anyone else moves the camera.
type Pilot struct {
	host  plugin.Host
	pulse pulse.Pulse
}

// NewPilot returns a pilot at rest.
func NewPilot(host plugin.Host) *Pilot { return &Pilot{host: host} }

// Fly takes the camera to a pose and, if it is orthographic, to a width.
func (p *Pilot) Fly(goal plugin.Camera, duration time.Duration) {
	scene := p.host.Scene()
	if scene == nil {
		return
	}
	start, began := scene.Camera(), time.Now()
	last := start
	p.pulse.Start(p.host, pulse.Frame, func() {
		if p.host.Scene() != scene || scene.Camera().Pose != last.Pose {
			p.pulse.Stop()
			return
		}
		share := min(float64(time.Since(began))/float64(duration), 1)
		share = share * share * (3 - 2*share)
		last = scene.Camera()
		last.Pose = Blend(start.Pose, goal.Pose, share, share)
		if min(start.OrthoWidth, goal.OrthoWidth, last.OrthoWidth) > 0 {
			last.OrthoWidth = start.OrthoWidth + share*(goal.OrthoWidth-start.OrthoWidth)
		}
		if share == 1 {
			last.Pose = goal.Pose
			p.pulse.Stop()
		}
		scene.SetCamera(last)
	})
}

// Stop ends any flight where it is.
func (p *Pilot) Stop() { p.pulse.Stop() }

// Blend returns a pose that has moved and turned by shares of the way to another.
// It turns by roll, pitch and yaw, so that a level horizon stays level.
func Blend(from, to spatial.Pose, moved, turned float64) spatial.Pose {
	turn := func(a, b float64) float64 { return a + turned*math.Remainder(b-a, 2*math.Pi) }
	roll, pitch, yaw := from.Rotation.RPY()
	toRoll, toPitch, toYaw := to.Rotation.RPY()
	return spatial.Pose{
		Position: from.Position.AddScaled(to.Position.Sub(from.Position), moved),
		Rotation: spatial.RPY(turn(roll, toRoll), turn(pitch, toPitch), turn(yaw, toYaw)),
	}
}

// Looking returns the pose of an upright camera that looks along a direction, at a point so far ahead.
func Looking(direction, at spatial.Vec3, distance float64) spatial.Pose {
	level, yaw := math.Hypot(direction.X, direction.Y), 0.0
	if level > 0 {
		yaw = math.Atan2(direction.Y, direction.X)
	}
	return spatial.Pose{
		Position: at.AddScaled(direction.Normalized(), -distance),
		Rotation: spatial.RPY(0, math.Atan2(-direction.Z, level), yaw),
	}
}

// Sphere returns a sphere round some entities, of which there is at least one.
func Sphere(host plugin.Host, entities ...ecs.Entity) (centre spatial.Vec3, radius float64) {
	for i, e := range entities {
		middle, reach := component.WorldPose(host.Entities(), e).Position, 0.5
		if low, high, found := host.Scene().Bounds(e); found {
			middle, reach = low.Add(high).Scale(0.5), high.Sub(low).Length()/2
		}
		switch apart := middle.Sub(centre).Length(); {
		case i == 0 || apart+radius <= reach:
			centre, radius = middle, reach
		case apart+reach > radius:
			both := (apart + radius + reach) / 2
			centre, radius = centre.AddScaled(middle.Sub(centre), (both-radius)/apart), both
		}
	}
	return centre, radius
}

// Framing returns the view's camera, moved to look along a direction at a sphere that then nearly fills the picture.
func Framing(scene plugin.Scene, direction, centre spatial.Vec3, radius float64) plugin.Camera {
	const room = 1.3
	camera := scene.Camera()
	width, height := scene.Size()
	narrowing := min(float64(max(height, 1))/float64(max(width, 1)), 1)
	halfAngle := math.Atan(narrowing * math.Tan(camera.HorizontalFOV/2))
	distance := max(room*radius/math.Sin(halfAngle), radius+2*camera.Near)
	if camera.OrthoWidth > 0 {
		// Coming nearer would show nothing more, and would cut away the surroundings.
		distance = max(distance, centre.Sub(camera.Pose.Position).Length())
		camera.OrthoWidth = 2 * room * max(radius, camera.Near) / narrowing
	}
	camera.Pose = Looking(direction, centre, distance)
	return camera
}
