// Package multicopter holds MulticopterMotorModel, which is one rotor, and
// MulticopterVelocityControl, which flies a vehicle by setting its rotors' speeds.
package multicopter

import (
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/systems/internal/portable"
)

// Register offers the systems under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-multicopter-motor-model-system",
		Name:     "gz::sim::systems::MulticopterMotorModel",
		New:      func() system.System { return &motor{} },
	})
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-multicopter-control-system",
		Name:     "gz::sim::systems::MulticopterVelocityControl",
		New:      func() system.System { return &controller{} },
	})
}

type motor struct {
	Namespace string  `sdf:"robotNamespace"`
	SubTopic  string  `sdf:"commandSubTopic"`
	Direction string  `sdf:"turningDirection,required"`
	Type      string  `sdf:"motorType"`
	TopSpeed  float64 `sdf:"maxRotVelocity,limit"`
	// Thrust is in newtons per (rad/s)², and Moment in newton metres per newton of thrust.
	Thrust  float64 `sdf:"motorConstant"`
	Moment  float64 `sdf:"momentConstant"`
	Drag    float64 `sdf:"rotorDragCoefficient"`
	Rolling float64 `sdf:"rollingMomentCoefficient"`
	LagUp   float64 `sdf:"timeConstantUp,nonnegative"`
	LagDown float64 `sdf:"timeConstantDown,nonnegative"`
	// Slowdown is how many times faster the real rotor turns than the simulated joint.
	Slowdown float64 `sdf:"rotorVelocitySlowdownSim,positive"`

	setup *system.Setup
	world ecs.Entity
	joint system.Joint
	rotor system.Link
	index int
	// sense is 1 anticlockwise and -1 clockwise.
	sense float64
	motorState
}

type motorState struct {
	target, speed float64
	guard         port.Guard
	warned        bool
}

func (m *motor) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	*m = motor{
		Namespace: model.Name(setup.Entities), Type: "velocity", TopSpeed: 838, Thrust: 8.54858e-6, Moment: 0.016,
		Drag: 1e-4, Rolling: 1e-6, LagUp: 1.0 / 80, LagDown: 1.0 / 40, Slowdown: 10,
		setup: setup, world: setup.World().Entity,
		joint: port.Joint(setup, params, "jointName"), rotor: port.Link(setup, params, "linkName"),
	}
	if err := params.Decode(m); err != nil {
		return err
	}
	if m.sense = map[string]float64{"ccw": 1, "cw": -1}[m.Direction]; m.sense == 0 {
		return params.Place("turningDirection").Errorf("<turningDirection> is %q", m.Direction).Advise("write cw or ccw")
	}
	if m.Type != "velocity" {
		return params.Place("motorType").Errorf("<motorType> is %q", m.Type).Advise("write velocity, which is the only type, as in Gazebo")
	}
	if m.index = actuator.Index(params, "motorNumber"); params.Has("actuator_number") {
		m.index = actuator.Index(params, "actuator_number")
	}
	port.Inert(params, "since the motor publishes nothing, as in Gazebo", "motorSpeedPubTopic")
	m.listen(m.Namespace + "/" + m.SubTopic)
	return nil
}

func (m *motor) listen(topic string) {
	fault := fmt.Sprintf("it has no finite velocity for actuator %d", m.index)
	port.Subscribe(m.setup, "commandSubTopic", topic, func(message *msgs.Actuators) {
		speeds := message.GetVelocity()
		if rotorSpeeds.Has(m.setup.Entities, m.setup.Entity) {
			m.guard.Admit(false, m.setup.Report, topic, "MulticopterVelocityControl commands this model's rotors")
		} else if m.guard.Admit(m.index < len(speeds) && port.Finite(speeds[m.index]), m.setup.Report, topic, fault) {
			m.target = speeds[m.index]
		}
	})
}

func (m *motor) PreUpdate(step system.Step, store *ecs.Store) {
	joint, exists := component.Joint.Get(store, m.joint.Entity)
	if step.Paused || !exists {
		return
	}
	if command, controlled := rotorSpeeds.Get(store, m.setup.Entity); controlled {
		if m.index >= command.count {
			m.warnOnce("the controller has no rotor of this <actuator_number>", "add a <rotor> to its <rotorConfiguration>")
			return
		}
		m.target = command.speeds[m.index]
	}
	m.pushOnAir(store, &joint)

	dt := step.Dt.Seconds()
	target, lag := min(m.target, m.TopSpeed), m.LagDown
	if target > m.speed {
		lag = m.LagUp
	}
	m.speed = target + float64((m.speed-target)*portable.Exp(-dt/lag))
	if math.Abs(m.speed)/m.Slowdown*dt > math.Pi {
		m.warnOnce("the rotor turns more than half a turn in a step", "raise <rotorVelocitySlowdownSim>, or shorten the step")
	}
	m.joint.SetVelocity(store, m.sense*m.speed/m.Slowdown)
}

// pushOnAir follows Martin and Salaün, "The true role of accelerometer feedback in quadrotor control" (2010).
func (m *motor) pushOnAir(store *ecs.Store, joint *component.JointSpec) {
	speed := m.joint.Velocity(store) * m.Slowdown
	attitude := m.rotor.Pose(store).Rotation
	thrust := attitude.Rotate(spatial.V(0, 0, m.sense*speed*math.Abs(speed)*m.Thrust))

	axis := attitude.Mul(component.LocalPose(store, m.joint.Entity).Rotation).Rotate(joint.Axes[0].Direction)
	air := m.rotor.Velocity(store).Linear.Sub(component.Wind.Of(store, m.world))
	edgewise := air.AddScaled(axis, -air.Dot(axis)).Scale(math.Abs(speed))

	m.rotor.AddForce(store, thrust.AddScaled(edgewise, -m.Drag))
	system.Link{Entity: joint.Parent}.AddTorque(store, thrust.Scale(-m.sense*m.Moment).AddScaled(edgewise, -m.Rolling))
}

func (m *motor) warnOnce(message, advice string) {
	if !m.warned {
		m.setup.Report(problem.Place{}.Warningf("%s", message).Advise("%s", advice))
	}
	m.warned = true
}

func (m *motor) Reset(system.Step, *ecs.Store) { m.motorState = motorState{} }
