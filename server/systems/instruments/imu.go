package instruments

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// imu is three gyroscopes and three accelerometers, and a perfect sense of orientation.
type imu struct {
	sensing.Mount
	name  string
	world ecs.Entity
	// reference is the frame that orientations are given in, or nil if they are left out.
	reference                 *spatial.Quat
	gyroscope, accelerometers axesNoise
	// before and after are the velocities of the link's centre of mass around the last step.
	before, after spatial.Twist
}

func (s *imu) Configure(setup *system.SensorSetup) error {
	s.Mount, s.name, s.world = sensing.MountOf(setup), setup.Name, component.WorldEntity(setup.Entities)
	s.gyroscope = readAxesNoise(setup, setup.Params.Child("angular_velocity"))
	s.accelerometers = readAxesNoise(setup, setup.Params.Child("linear_acceleration"))
	reference := s.readReference(setup.Entities, setup.Params.Child("orientation_reference_frame"))
	if setup.Params.Bool("enable_orientation", true) {
		s.reference = &reference
	}
	s.after = s.centreVelocity(setup.Entities)
	system.AddOutput(setup, "", s.measure)
	return nil
}

// readReference returns the frame that <orientation_reference_frame> names, or else the sensor's as it now stands.
func (s *imu) readReference(entities ecs.Reader, r *xmlfile.Reader) spatial.Quat {
	var frame spatial.Quat
	custom := r.Child("custom_rpy")
	angles, parent := custom.Vec3("", spatial.Vec3{}), custom.Attr("parent_frame").String("", "")
	switch localization := r.String("localization", "CUSTOM"); {
	case localization == "ENU":
		frame = spatial.NoRotation()
	case localization == "NED":
		frame = spatial.RPY(math.Pi, 0, math.Pi/2)
	case localization == "NWU":
		frame = spatial.RPY(0, 0, math.Pi/2)
	case localization == "CUSTOM" && parent == "world":
		frame = spatial.RPY(angles.X, angles.Y, angles.Z)
	default:
		if localization != "CUSTOM" {
			r.Report(r.Place("localization").Warningf("<localization> %q is ignored, so orientations are relative to the first", localization).
				Advise("write ENU, NED, NWU or CUSTOM"))
		} else if angles != (spatial.Vec3{}) {
			r.Report(r.Place("custom_rpy").Warningf("<custom_rpy> is ignored, as in Gazebo").Advise(`give it parent_frame="world"`))
		}
		return s.Pose(entities).Rotation
	}
	heading := component.Globe.Of(entities, s.world).Heading
	if heading != 0 {
		r.Report(r.Element().Place().Notef("as in Gazebo, this IMU takes east to lie %g° anticlockwise of the world's X, and NavSat clockwise", heading))
	}
	return spatial.RPY(0, 0, float64(heading*radiansPerDegree)).Mul(frame)
}

func (s *imu) PostUpdate(_ system.Step, view ecs.View) {
	s.before, s.after = s.after, s.centreVelocity(view)
}

func (s *imu) centreVelocity(r ecs.Reader) spatial.Twist {
	twist := s.Link.Velocity(r)
	if centre := s.Link.CenterOfMass(r); centre != (spatial.Vec3{}) {
		twist.Linear = s.Link.VelocityAt(r, centre)
	}
	return twist
}

func (s *imu) measure(step system.Step, view ecs.View) *msgs.IMU {
	pose := s.Pose(view)
	toSensor, spin, perStep := pose.Rotation.Inverse(), s.after.Angular, 1/step.Dt.Seconds()
	// The centre of mass moves as the forces say, so in free fall it reads exactly nothing.
	arm := pose.Position.Sub(s.Link.Pose(view).Apply(s.Link.CenterOfMass(view)))
	acceleration := s.after.Linear.Sub(s.before.Linear).Scale(perStep).
		Add(spin.Sub(s.before.Angular).Scale(perStep).Cross(arm)).
		Add(spin.Cross(spin.Cross(arm)))
	message := &msgs.IMU{
		EntityName:                   s.name,
		AngularVelocity:              msgs.NewVector3d(s.gyroscope.apply(toSensor.Rotate(spin))),
		LinearAcceleration:           msgs.NewVector3d(s.accelerometers.apply(toSensor.Rotate(acceleration.Sub(component.Gravity.Of(view, s.world))))),
		OrientationCovariance:        &msgs.Float_V{Data: make([]float32, 9)},
		AngularVelocityCovariance:    s.gyroscope.covariance(),
		LinearAccelerationCovariance: s.accelerometers.covariance(),
	}
	if s.reference != nil {
		message.Orientation = msgs.NewQuaternion(s.reference.Inverse().Mul(pose.Rotation))
	}
	return message
}

func (n axesNoise) covariance() *msgs.Float_V {
	return &msgs.Float_V{Data: []float32{0: float32(n.x.Variance()), 4: float32(n.y.Variance()), 8: float32(n.z.Variance())}}
}
