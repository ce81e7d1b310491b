// Package thruster holds Thruster, a marine propeller, and SpacecraftThrusterModel, a pulsed jet.
package thruster

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/pid"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the systems under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-thruster-system",
		Name:     "gz::sim::systems::Thruster",
		New:      func() system.System { return &thruster{} },
	})
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-spacecraft-thruster-model-system",
		Name:     "gz::sim::systems::SpacecraftThrusterModel",
		New:      func() system.System { return &jet{} },
	})
}

// speedTolerance is the error, in rad/s, within which the motor gives no torque.
const speedTolerance = 0.1

// thruster has no Reset, since it may own an entity: its load on a battery.
type thruster struct {
	propeller
	Namespace, Topic string
	CommandsSpeed    bool    `sdf:"use_angvel_cmd"`
	MinCommand       float64 `sdf:"min_thrust_cmd,limit"`
	MaxCommand       float64 `sdf:"max_thrust_cmd,limit"`
	Deadband         float64 `sdf:",nonnegative"`
	VelocityControl  bool

	model  system.Model
	joint  system.Joint
	link   system.Link
	motor  pid.Controller
	supply supply

	thrust      float64
	hasDeadband bool
	guard       port.Guard
	feedback    *transport.Publisher[*msgs.Double]
}

func (t *thruster) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	*t = thruster{
		Namespace: model.Name(setup.Entities), MinCommand: -1000, MaxCommand: 1000,
		model: model, joint: port.Joint(setup, params, "joint_name"), hasDeadband: params.Has("deadband"),
		propeller: propeller{FluidDensity: 1000, Diameter: 0.02, WakeFraction: 0.2, Alpha1: 1},
	}
	if err := params.Decode(t); err != nil {
		return err
	}
	if t.MaxCommand < t.MinCommand {
		return params.Place("max_thrust_cmd").Errorf("<max_thrust_cmd> is below <min_thrust_cmd>")
	}
	if t.coefficient = t.Alpha1; t.FixedCoefficient != nil {
		if t.coefficient = *t.FixedCoefficient; t.coefficient == 0 {
			return params.Place("thrust_coefficient").Errorf("<thrust_coefficient> is zero, so no speed gives any thrust")
		}
		port.Inert(params, "beside <thrust_coefficient>", "alpha_1", "alpha_2", "wake_fraction")
	}
	t.link = system.Link{Entity: component.Joint.Of(setup.Entities, t.joint.Entity).Child}
	t.configureMotor(params)
	t.supply.configure(setup)
	t.connect(setup)
	return nil
}

func (t *thruster) configureMotor(params *xmlfile.Reader) {
	if t.VelocityControl {
		port.Inert(params, "under <velocity_control>", "p_gain", "i_gain", "d_gain")
		return
	}
	t.motor.Gains = pid.Gains{P: params.Float("p_gain", 0.1), Output: pid.Range{Min: t.speedFor(t.MinCommand), Max: t.speedFor(t.MaxCommand)}}
	for _, name := range []string{"i_gain", "d_gain"} {
		if params.Float(name, 0) != 0 {
			port.Inert(params, "on a thruster, as in Gazebo", name)
		}
	}
}

func (t *thruster) connect(setup *system.Setup) {
	command, feedback := "/cmd_thrust", "/ang_vel"
	if t.CommandsSpeed {
		command, feedback = "/cmd_vel", "/force"
	}
	base := "/model/" + t.Namespace + "/joint/" + t.joint.Name(setup.Entities)
	if t.Topic != "" {
		base, command = t.Namespace+"/"+t.Topic, ""
	}
	t.feedback = port.Advertise[*msgs.Double](setup, "topic", base+feedback)
	port.Subscribe(setup, "topic", base+"/enable_deadband", func(m *msgs.Boolean) { t.hasDeadband = m.GetData() })
	port.Subscribe(setup, "topic", base+command, func(m *msgs.Double) {
		value := max(t.MinCommand, min(t.MaxCommand, m.GetData()))
		if !t.guard.Admit(port.Finite(value), setup.Report, base+command, port.NotFinite+", so the thruster stops") {
			value = 0
		}
		if t.thrust = value; t.CommandsSpeed {
			t.thrust, t.speed = t.thrustAt(value), value
		} else {
			t.turnFor(value)
		}
	})
}

func (t *thruster) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused || !store.Exists(t.joint.Entity) || component.BatteryIsFlat(store, t.model.Entity) {
		return
	}
	t.supply.connect(store)
	thrust, speed := t.thrust, t.turnFor(t.thrust)
	if t.hasDeadband && math.Abs(thrust) < t.Deadband {
		thrust, speed = 0, 0
	}
	axis := component.WorldPose(store, t.joint.Entity).Rotation.Rotate(component.Joint.Of(store, t.joint.Entity).Axes[0].Direction)
	velocity := t.link.Velocity(store)
	wrench, reading := spatial.Wrench{Force: axis.Scale(thrust)}, speed
	if t.VelocityControl {
		t.joint.SetVelocity(store, speed)
	} else if reading = velocity.Angular.Dot(axis); math.Abs(reading-speed) > speedTolerance {
		wrench.Torque = axis.Scale(t.motor.Update(reading-speed, step.Dt.Seconds()))
	}
	component.AddWrench(store, t.link.Entity, wrench)
	t.advance = velocity.Linear.Length()

	if t.CommandsSpeed {
		reading = thrust
	}
	if t.feedback.HasSubscribers() {
		t.feedback.Publish(&msgs.Double{Data: reading})
	}
}

func (t *thruster) Close() { t.supply.disconnect() }
