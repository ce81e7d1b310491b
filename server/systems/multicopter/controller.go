package multicopter

import (
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/noise"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// maxRotors keeps a command a plain value, which needs no allocation.
const maxRotors = 32

// rotorSpeeds is on a model that has a controller. Its motors then obey that and not their topic.
var rotorSpeeds = ecs.NewComponent[rotorCommand]("multicopter.RotorSpeeds")

type rotorCommand struct {
	count  int
	speeds [maxRotors]float64
}

// controller follows Lee, Leok and McClamroch, "Control of complex maneuvers for a
// quadrotor UAV using geometric methods on SE(3)" (2011), with no term for position.
type controller struct {
	Namespace       string       `sdf:"robotNamespace,required"`
	CommandSubTopic string       `sdf:"commandSubTopic"`
	EnableSubTopic  string       `sdf:"enableSubTopic"`
	VelocityGain    spatial.Vec3 `sdf:"velocityGain,required"`
	AttitudeGain    spatial.Vec3 `sdf:"attitudeGain,required"`
	RateGain        spatial.Vec3 `sdf:"angularRateGain,required"`
	MaxAcceleration spatial.Vec3 `sdf:"maximumLinearAcceleration"`
	MaxVelocity     spatial.Vec3 `sdf:"maximumLinearVelocity"`
	MaxRate         spatial.Vec3 `sdf:"maximumAngularVelocity"`

	setup   *system.Setup
	world   system.World
	body    system.Link
	mass    float64
	inertia spatial.Mat3
	mixer   mixer

	velocityNoise, rateNoise vectorNoise
	orders
}

type orders struct {
	// twist is in the body's frame. Until there is one the rotors stand still.
	twist               spatial.Twist
	commanded, disabled bool
	guard               port.Guard
}

func (c *controller) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params, unlimited := setup.Params, spatial.V(math.Inf(1), math.Inf(1), math.Inf(1))
	*c = controller{
		CommandSubTopic: "cmd_vel", EnableSubTopic: "enable", MaxAcceleration: unlimited, MaxVelocity: unlimited, MaxRate: unlimited,
		world: setup.World(), body: port.Link(setup, params, "comLinkName"),
		velocityNoise: readNoise(setup, "linearVelocityNoise"), rateNoise: readNoise(setup, "angularVelocityNoise"),
	}
	_ = params.Decode(c) // its errors are among the reader's
	rotors := readRotors(setup, c.body)
	if params.Problems().Has(problem.Error) {
		return nil // they keep the system from loading
	}
	if c.mixer, err = newMixer(rotors); err != nil {
		return params.Place("rotorConfiguration").Errorf("%v", err).
			Advise("list from 4 to %d rotors that are not all in one line, and that turn both ways", maxRotors)
	}
	c.mass, c.inertia = lumpedMass(setup.Entities, model.Entity)
	// The gains become angular accelerations.
	c.AttitudeGain, c.RateGain = c.inertia.Inverse().Apply(c.AttitudeGain), c.inertia.Inverse().Apply(c.RateGain)

	c.setup = setup
	rotorSpeeds.Set(setup.Entities, model.Entity, rotorCommand{count: len(rotors)})
	port.Subscribe(setup, "commandSubTopic", c.Namespace+"/"+c.CommandSubTopic, c.command)
	port.Subscribe(setup, "enableSubTopic", c.Namespace+"/"+c.EnableSubTopic, func(m *msgs.Boolean) {
		// A vehicle that is switched on again must not resume an old command.
		c.commanded, c.disabled = c.commanded && m.GetData(), !m.GetData()
	})
	return nil
}

func (c *controller) command(m *msgs.Twist) {
	twist := spatial.Twist{Linear: m.GetLinear().Vec3(), Angular: m.GetAngular().Vec3()}
	if c.guard.Admit(twist.IsFinite(), c.setup.Report, c.Namespace+"/"+c.CommandSubTopic, port.NotFinite) {
		c.twist, c.commanded = spatial.Twist{Linear: bounded(twist.Linear, c.MaxVelocity), Angular: bounded(twist.Angular, c.MaxRate)}, true
	}
}

func (c *controller) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	command := rotorCommand{count: len(c.mixer)}
	if c.commanded && !c.disabled {
		torque, thrust := c.steer(store, step.SimTime)
		c.mixer.speeds(command.speeds[:], torque, thrust)
	}
	if command != rotorSpeeds.Of(store, c.setup.Entity) {
		rotorSpeeds.Set(store, c.setup.Entity, command)
	}
}

// steer returns the torque that the body needs, in its own frame, and the thrust.
func (c *controller) steer(r ecs.Reader, now time.Duration) (spatial.Vec3, float64) {
	attitude, motion := c.body.Pose(r).Rotation, c.body.Velocity(r)
	toBody := attitude.Inverse()
	velocity, spin := c.velocityNoise.apply(motion.Linear, now), c.rateNoise.apply(toBody.Rotate(motion.Angular), now)

	shortfall := attitude.Rotate(c.twist.Linear).Sub(velocity)
	acceleration := bounded(shortfall.Mul(c.VelocityGain).Scale(1/c.mass), c.MaxAcceleration)
	lift := toBody.Rotate(acceleration.Sub(c.world.Gravity(r)))

	// These are the axes that the body should have, seen from those that it has. It keeps its heading.
	z := lift.Normalized()
	y := z.Cross(spatial.V(1, 0, 0))
	if y.Dot(y) < 1e-3 {
		y = z.Cross(spatial.V(0, 1, 0))
	}
	y = y.Normalized()
	x := y.Cross(z)
	attitudeError := spatial.V(z.Y-y.Z, x.Z-z.X, y.X-x.Y).Scale(0.5)
	rateError := spin.AddScaled(z, -c.twist.Angular.Z)

	angularAcceleration := attitudeError.Mul(c.AttitudeGain).Add(rateError.Mul(c.RateGain)).Neg()
	return c.inertia.Apply(angularAcceleration), c.mass * lift.Z
}

func (c *controller) Reset(system.Step, *ecs.Store) { c.orders = orders{} }

func (c *controller) Close() {
	if c.setup != nil {
		rotorSpeeds.Unset(c.setup.Entities, c.setup.Entity)
	}
}

func bounded(v, most spatial.Vec3) spatial.Vec3 {
	clamp := func(x, most float64) float64 { return math.Copysign(min(math.Abs(x), math.Abs(most)), x) }
	return spatial.V(clamp(v.X, most.X), clamp(v.Y, most.Y), clamp(v.Z, most.Z))
}

// vectorNoise is Gaussian. As in Gazebo, an axis with no deviation gets no mean either.
type vectorNoise struct {
	mean, deviation spatial.Vec3
	key             noise.Key
}

func readNoise(setup *system.Setup, name string) vectorNoise {
	return vectorNoise{
		mean: setup.Params.Vec3(name+"Mean", spatial.Vec3{}), deviation: setup.Params.Vec3(name+"StdDev", spatial.Vec3{}),
		key: noise.NewKey(setup.Options.Seed, component.ScopedName(setup.Entities, setup.Entity)+"/"+name),
	}
}

func (n *vectorNoise) apply(v spatial.Vec3, now time.Duration) spatial.Vec3 {
	source := n.key.At(now)
	draw := func(mean, deviation float64) float64 {
		if deviation <= 0 {
			return 0
		}
		return mean + float64(deviation*source.Normal())
	}
	return v.Add(spatial.V(draw(n.mean.X, n.deviation.X), draw(n.mean.Y, n.deviation.Y), draw(n.mean.Z, n.deviation.Z)))
}
