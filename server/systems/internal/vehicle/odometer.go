package vehicle

import (
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// Smoothing is the number of steps over which Gazebo averages the velocity in most odometry.
const Smoothing = 10

// Odometer reckons where a vehicle is from what its wheels travel, and publishes that.
type Odometer struct {
	outlet Outlet
	// window is how many steps the velocity is averaged over.
	window int
	reckoning
}

type reckoning struct {
	x, y, heading float64
	velocities    [Smoothing]Motion
	steps         int
}

// Configure reads the parameters of odometry. The pose is said to be that of a link, and
// the velocity is averaged over a window of at most [Smoothing] steps.
func (o *Odometer) Configure(setup *system.Setup, base system.Link, window int) error {
	model := system.Model{Entity: setup.Entity}.Name(setup.Entities)
	o.window = window
	return o.outlet.Configure(setup, "tf",
		setup.Params.String("frame_id", model+"/odom"),
		setup.Params.String("child_frame_id", model+"/"+base.Name(setup.Entities)))
}

// Advance adds what a step travelled, which is taken to be an arc.
func (o *Odometer) Advance(step system.Step, travel Motion) {
	if travel != (Motion{}) {
		half, chord := travel.Turn/2, 1.0
		if half != 0 {
			sin, _ := spatial.Sincos(half)
			chord = sin / half
		}
		sin, cos := spatial.Sincos(o.heading + half)
		o.x += float64(chord * (float64(travel.Forward*cos) - float64(travel.Left*sin)))
		o.y += float64(chord * (float64(travel.Forward*sin) + float64(travel.Left*cos)))
		o.heading += travel.Turn
	}
	dt := step.Dt.Seconds()
	o.velocities[o.steps%o.window] = Motion{travel.Forward / dt, travel.Left / dt, travel.Turn / dt}
	o.steps++
	if o.outlet.Due(step) && o.outlet.HasSubscribers() {
		o.outlet.Publish(step, spatial.Pose{Position: spatial.V(o.x, o.y, 0), Rotation: spatial.RPY(0, 0, o.heading)}, o.velocity())
	}
}

func (o *Odometer) velocity() (mean spatial.Twist) {
	recent := o.velocities[:min(o.steps, o.window)]
	for _, v := range recent {
		mean.Linear.X += v.Forward / float64(len(recent))
		mean.Linear.Y += v.Left / float64(len(recent))
		mean.Angular.Z += v.Turn / float64(len(recent))
	}
	return mean
}

// Reset returns to the origin.
func (o *Odometer) Reset() {
	o.reckoning = reckoning{}
	o.outlet.Reset()
}
