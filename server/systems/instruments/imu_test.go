package instruments_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/internal/sensortest"
)

func TestIMUAtRestReadsGravityInItsOwnFrame(t *testing.T) {
	f := start(t, plugin("imu", "")+ground+body("0 0 0.5 0 0 1", cube+sensor("imu", "imu", "0.2 0 0 0 0.5 0", ""), ""))
	for _, steps := range []uint64{100, 2000} { // awake, and asleep
		m := after[*msgs.IMU](t, f, steps, "/imu")
		nearVector(t, "the acceleration", m.GetLinearAcceleration(), spatial.V(-gravity*math.Sin(0.5), 0, gravity*math.Cos(0.5)), 1e-4)
		nearVector(t, "the spin", m.GetAngularVelocity(), spatial.Vec3{}, 1e-6)
		near(t, "the turn since the start", m.GetOrientation().Quat().Angle(), 0, 1e-6)
	}
	f.Expect()
}

func TestIMUInFreeFallFeelsOnlyTheSpin(t *testing.T) {
	f := throw(t, plugin("imu", "")+`<model name="m"><link name="l"><inertial><pose>0 0.3 0 0 0 0</pose></inertial>`+
		sensor("centre", "imu", "0 0.3 0 0 0 0", "")+sensor("rim", "imu", "0.5 0.3 0 0 0 0", "")+`</link></model>`,
		spatial.Twist{Linear: spatial.V(5, 0, 3), Angular: spatial.V(0, 0, 4)})
	nearVector(t, "the acceleration at the centre", after[*msgs.IMU](t, f, 2, "/centre").GetLinearAcceleration(), spatial.Vec3{}, 1e-6)
	m := after[*msgs.IMU](t, f, 498, "/rim")
	nearVector(t, "the acceleration at the rim", m.GetLinearAcceleration(), spatial.V(-4*4*0.5, 0, 0), 1e-6)
	nearVector(t, "the spin", m.GetAngularVelocity(), spatial.V(0, 0, 4), 1e-9)
	near(t, "the turn", m.GetOrientation().Quat().Angle(), 4*0.5, 1e-5)
}

func TestIMUOnATurntableFeelsTheCentripetalAndTangentialAccelerations(t *testing.T) {
	// 3 N m on 1 + 2·1² kg m² is 1 rad/s², with the link's origin 1 m from the axis and the sensor 1.5 m.
	f := start(t, plugin("imu", "")+body("1 0 0 0 0 0", sensor("imu", "imu", "0.5 0 0 0 0 0", ""),
		`<joint name="j" type="revolute"><pose>-1 0 0 0 0 0</pose><parent>world</parent><child>l</child><axis><xyz>0 0 1</xyz></axis></joint>`+
			plugin("apply-joint-force", "<joint_name>j</joint_name>")))
	f.Publish("/model/m/joint/j/cmd_force", "data: 3")
	m := after[*msgs.IMU](t, f, 2000, "/imu")
	nearVector(t, "the spin", m.GetAngularVelocity(), spatial.V(0, 0, 2), 1e-3)
	// The step's mean acceleration is half a step old, in which the table turns by a milliradian.
	nearVector(t, "the acceleration", m.GetLinearAcceleration(), spatial.V(-2*2*1.5, 1*1.5, gravity), 0.01)
}

func TestIMUOrientationFrames(t *testing.T) {
	// The sensor faces north, which is the world's +Y.
	for reference, want := range map[string]spatial.Quat{
		`<localization>ENU</localization>`:                      spatial.RPY(0, 0, math.Pi/2),
		`<localization>NWU</localization>`:                      spatial.NoRotation(),
		`<localization>NED</localization>`:                      spatial.RPY(math.Pi, 0, 0),
		`<custom_rpy parent_frame="world">0 0 0.5</custom_rpy>`: spatial.RPY(0, 0, math.Pi/2-0.5),
	} {
		f := start(t, plugin("imu", "")+body("0 0 0 0 0 1.5707963267949",
			sensor("imu", "imu", origin, "<orientation_reference_frame>"+reference+"</orientation_reference_frame>"), static))
		near(t, reference, after[*msgs.IMU](t, f, 1, "/imu").GetOrientation().Quat().Inverse().Mul(want).Angle(), 0, 1e-7)
		f.Expect()
	}
	f := start(t, plugin("imu", "")+body(origin, sensor("imu", "imu", origin, "<enable_orientation>false</enable_orientation>"), static))
	if m := after[*msgs.IMU](t, f, 1, "/imu"); m.GetOrientation() != nil || m.GetEntityName() != "m::l::imu" {
		t.Errorf("with no orientation, got %v", m)
	}
}

func TestIMUNoiseIsOnTheAxisThatAsksForIt(t *testing.T) {
	f := start(t, plugin("imu", "")+body(origin, sensor("imu", "imu", origin,
		`<angular_velocity><y><noise type="gaussian"><mean>1</mean><stddev>0.5</stddev></noise></y></angular_velocity>
		<linear_acceleration><z><noise type="gaussian_quantized"><precision>4</precision></noise></z></linear_acceleration>`), static))
	messages := servertest.Listen[*msgs.IMU](t, f, "/imu")
	const count = 4000
	var sum, squares float64
	for range count {
		f.Step(1)
		m := sensortest.Last(t, messages())
		y := m.GetAngularVelocity().GetY()
		sum, squares = sum+y, squares+(y-1)*(y-1)
		nearVector(t, "the spin", m.GetAngularVelocity(), spatial.V(0, y, 0), 0)
		nearVector(t, "the acceleration", m.GetLinearAcceleration(), spatial.V(0, 0, 8), 0)
		near(t, "the covariance", float64(m.GetAngularVelocityCovariance().GetData()[4]), 0.25, 0)
	}
	near(t, "the mean", sum/count, 1, 4*0.5/math.Sqrt(count))
	near(t, "the deviation", math.Sqrt(squares/count), 0.5, 4*0.5/math.Sqrt(2*count))
}
