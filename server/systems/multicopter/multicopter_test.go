package multicopter_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/bodytest"
	"github.com/pergola-sim/pergola/server/spatial"
)

const mass, thrustPerSpeedSquared = 1.5, 1e-5

// craft has its rotors on a ring, turning each way by turns. With control parameters it has a controller.
func craft(t *testing.T, rotors int, world string, control ...string) *bodytest.World {
	t.Helper()
	inertial := func(mass, moment float64) string {
		return fmt.Sprintf("<inertial><mass>%g</mass><inertia><ixx>%[2]g</ixx><iyy>%[2]g</iyy><izz>%[2]g</izz></inertia></inertial>", mass, moment)
	}
	parts, configuration := []string{`<link name="base">` + inertial(mass-0.01*float64(rotors), 0.03) + "</link>"}, ""
	for i := range rotors {
		name := fmt.Sprint(i)
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(rotors))
		parts = append(parts, fmt.Sprintf(`<link name="r%d"><pose>%g %g 0 0 0 0</pose>%s</link>`, i, cos/4, sin/4, inertial(0.01, 1e-5)),
			bodytest.Hinge("j"+name, "base", "r"+name, "0 0 1"),
			bodytest.Plugin("multicopter-motor-model", "MulticopterMotorModel", "jointName=j"+name, "linkName=r"+name, "actuator_number="+name,
				"turningDirection="+[]string{"ccw", "cw"}[i%2], "commandSubTopic=speeds", "motorConstant=1e-5"))
		configuration += bodytest.Elements("rotor=" + bodytest.Elements("jointName=j"+name, "forceConstant=1e-5", "momentConstant=0.016", fmt.Sprint("direction=", 1-2*(i%2))))
	}
	if control != nil {
		parts = append(parts, bodytest.Plugin("multicopter-control", "MulticopterVelocityControl", append(control, "robotNamespace=m", "comLinkName=base",
			"velocityGain=4 4 4", "attitudeGain=2 2 0.15", "angularRateGain=0.4 0.4 0.18", "rotorConfiguration="+configuration)...))
	}
	return bodytest.Start(t, world, bodytest.Model("m", "0 0 0", parts...))
}

func spin(w *bodytest.World, a, b float64) {
	w.Publish("/m/speeds", fmt.Sprintf("velocity: [%[1]g, %[2]g, %[1]g, %[2]g]", a, b))
}

func acceleration(w *bodytest.World) spatial.Twist {
	before := w.Velocity("m::base")
	w.Step(1)
	after := w.Velocity("m::base")
	return spatial.Twist{Linear: after.Linear.Sub(before.Linear).Scale(1000), Angular: after.Angular.Sub(before.Angular).Scale(1000)}
}

func TestHoversAtTheSpeedThatCarriesItsWeight(t *testing.T) {
	w, hover := craft(t, 4, ""), math.Sqrt(mass*9.8/4/thrustPerSpeedSquared)
	w.ExpectCleanReset("m::base", "/m/speeds", "velocity: [500, 500, 500, 500]")
	spin(w, hover, hover)
	w.Step(400)
	w.NearVec("the acceleration", acceleration(w).Linear, spatial.Vec3{}, 1e-6)
	w.ExpectNoAllocation()
	w.Expect()
}

func TestARotorLagsAndHasATopSpeed(t *testing.T) {
	w := craft(t, 4, "")
	speed := func() float64 { return 10 * component.JointState.Of(w.View(), w.Entity("m::j1")).Velocity[0] }
	spin(w, 2000, 2000)
	w.Step(25)
	w.Near("the speed", speed(), -838*(1-math.Exp(-2)), 1e-3)
	w.Step(400)
	spin(w, 0, 0)
	w.Step(25)
	w.Near("the speed", speed(), -838/math.E, 1e-3)
}

// yawDamping is the torque, for 1 rad/s of yaw, of the drag of rotors at a mean speed.
func yawDamping(rotors int, speed float64) float64 { return float64(rotors) * speed * 1e-4 / 16 }

func TestUnevenRotorsYaw(t *testing.T) {
	w := craft(t, 4, bodytest.Weightless)
	spin(w, 300, 200)
	w.Step(300)
	const inertia = 0.03 + 4*(0.01/16+1e-5)
	torque := -2*0.016*thrustPerSpeedSquared*(300*300-200*200) - yawDamping(4, 250)*w.Velocity("m::base").Angular.Z
	w.Near("the yaw acceleration", acceleration(w).Angular.Z, torque/inertia, 1e-4)
}

func TestRotorsDragInTheWind(t *testing.T) {
	w := craft(t, 4, "<wind><linear_velocity>5 0 0</linear_velocity></wind>")
	spin(w, 600, 600)
	w.Step(100)
	tilt := w.Pose("m").Rotation.Rotate(spatial.V(0, 0, 1)).X * 4 * thrustPerSpeedSquared * 600 * 600
	drag := 4 * 1e-4 * 600 * (5 - w.Velocity("m::base").Linear.X)
	w.Near("the acceleration", acceleration(w).Linear.X, (drag+tilt)/mass, 2e-3)
}

func TestControllerHoldsAClimbAndATurn(t *testing.T) {
	for _, rotors := range []int{4, 6} {
		w := craft(t, rotors, "", "maximumLinearVelocity=1 1 0.5")
		w.Publish("/m/cmd_vel", "linear: {z: 3} angular: {z: 0.4}")
		w.Step(4000)
		w.NearVec("the velocity", w.Velocity("m::base").Linear, spatial.V(0, 0, 0.5), 1e-3)
		hover := math.Sqrt(mass * 9.8 / float64(rotors) / thrustPerSpeedSquared)
		w.NearVec("the turn", w.Velocity("m::base").Angular, spatial.V(0, 0, 0.4*0.18/(0.18+yawDamping(rotors, hover))), 1e-3)
		w.ExpectNoAllocation()
		w.Publish("/m/enable", "data: false")
		w.Publish("/m/enable", "data: true")
		w.Step(300)
		w.Near("the acceleration once switched off", acceleration(w).Linear.Z, -9.8, 1e-3)
		w.Expect()
	}
}

func TestNoiseRepeatsAfterAReset(t *testing.T) {
	noisy, quiet := craft(t, 4, "", "linearVelocityNoiseStdDev=0.1 0.1 0.1"), craft(t, 4, "", "")
	noisy.ExpectCleanReset("m::base", "/m/cmd_vel", "linear: {x: 1}")
	for _, w := range []*bodytest.World{noisy, quiet} {
		w.Publish("/m/cmd_vel", "")
		w.Step(50)
	}
	if noisy.Pose("m") == quiet.Pose("m") {
		t.Error("the noise has no effect")
	}
}

func TestMistakesAreReported(t *testing.T) {
	craft(t, 3, "", "").Expect("cannot set roll, pitch, yaw and thrust")
	w := craft(t, 4, "")
	w.Publish("/m/speeds", "velocity: [1, nan, 1]")
	w.Step(2)
	w.Expect("for actuator 1", "for actuator 3")
}
