package vehicle

import (
	"errors"
	"time"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/rate"
	"github.com/pergola-sim/pergola/server/transport"
)

// OdometryHertz is how often odometry is published unless a parameter says otherwise.
const OdometryHertz = 50

// Frames name the two ends of a transform.
type Frames struct{ Parent, Child string }

// Header returns one that has the frames where ROS's bridge looks for them.
func (f Frames) Header(stamp time.Duration) *msgs.Header {
	header := msgs.NewHeader(stamp, f.Parent)
	header.Add("child_frame_id", f.Child)
	return header
}

// Outlet publishes odometry, and its pose again as a transform.
type Outlet struct {
	Frames
	gate      rate.Gate
	odometry  *transport.Publisher[*msgs.Odometry]
	transform *transport.Publisher[*msgs.Pose_V]
}

// Configure reads <odom_publish_frequency>, <odom_topic> and <tf_topic>, whose default has an ending.
func (o *Outlet) Configure(setup *system.Setup, ending, parentFrame, childFrame string) error {
	params := setup.Params
	o.Frames, o.gate = Frames{parentFrame, childFrame}, rate.Hertz(params.Float("odom_publish_frequency", OdometryHertz))
	var first, second error
	o.odometry, first = actuator.Advertise[*msgs.Odometry](setup, "odom_topic", params.String("odom_topic", Topic(setup, "odometry")))
	o.transform, second = actuator.Advertise[*msgs.Pose_V](setup, "tf_topic", params.String("tf_topic", Topic(setup, ending)))
	return errors.Join(first, second)
}

// Due is asked once in each step.
func (o *Outlet) Due(step system.Step) bool { return o.gate.Due(step.SimTime) }

// HasSubscribers reports whether either topic has one.
func (o *Outlet) HasSubscribers() bool {
	return o.odometry.HasSubscribers() || o.transform.HasSubscribers()
}

// Publish sends a pose in the parent frame, and a velocity in the child frame.
func (o *Outlet) Publish(step system.Step, pose spatial.Pose, velocity spatial.Twist) {
	if o.odometry.HasSubscribers() {
		o.odometry.Publish(&msgs.Odometry{Header: o.Header(step.SimTime), Pose: msgs.NewPose(pose), Twist: NewTwist(velocity)})
	}
	if o.transform.HasSubscribers() {
		transform := msgs.NewPose(pose)
		transform.Header = o.Header(step.SimTime)
		o.transform.Publish(&msgs.Pose_V{Pose: []*msgs.Pose{transform}})
	}
}

// Reset starts the schedule again.
func (o *Outlet) Reset() { o.gate.Reset() }

// NewTwist returns a velocity as a message.
func NewTwist(velocity spatial.Twist) *msgs.Twist {
	return &msgs.Twist{Linear: msgs.NewVector3d(velocity.Linear), Angular: msgs.NewVector3d(velocity.Angular)}
}
