// Package hydrodynamics is the Hydrodynamics system: the damping, added mass and
// Coriolis terms of Fossen's model of a body under water.
package hydrodynamics

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/environment"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-hydrodynamics-system",
		Name:     "gz::sim::systems::Hydrodynamics",
		New:      func() system.System { return &body{} },
	})
}

// sixVector is along and then about the link's X, Y and Z.
type sixVector [6]float64

// The letters that name the six loads and the six speeds in a parameter such as <xUabsU>.
const loadLetters, speedLetters = "xyzkmn", "UVWPQR"

// term adds to a load the product of its coefficient, a speed and a factor.
type term struct {
	load, speed, factor int
	coefficient         float64
}

// A term's factor is an index in a table of the six speeds, their six magnitudes, and one.
const (
	magnitudes = 6
	one        = 12
)

type body struct {
	DisableCoriolis  bool
	DisableAddedMass bool
	DefaultCurrent   spatial.Vec3
	Namespace        string

	link      system.Link
	damping   []term
	addedMass [6]sixVector
	// columns, if any is named, are those of the environment's data that hold the current.
	columns [3]string
	report  problem.Reporter

	current spatial.Vec3
	last    sixVector
	guard   port.Guard
	// uncharted means that the last look-up failed.
	uncharted bool
}

func (b *body) Configure(setup *system.Setup) error {
	if _, err := setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	b.link = port.Link(setup, params, "link_name")
	if err := params.Decode(b); err != nil {
		return err
	}
	b.readDerivatives(params)
	b.checkAddedMass(setup)
	port.Inert(params, "on the coefficients, which include the density, as in Gazebo", "water_density")
	b.report = setup.Report
	b.columns = [3]string{params.String("lookup_current_x", ""), params.String("lookup_current_y", ""), params.String("lookup_current_z", "")}
	if b.columns != [3]string{} {
		port.Inert(params, "on a current that is looked up", "default_current", "namespace")
		return nil
	}
	topic := "/ocean_current"
	if b.Namespace != "" {
		topic = "/model/" + b.Namespace + topic
	}
	b.current = b.DefaultCurrent
	port.Subscribe(setup, "namespace", topic, func(m *msgs.Vector3D) {
		if b.guard.Admit(m.Vec3().IsFinite(), setup.Report, topic, port.NotFinite) {
			b.current = m.Vec3()
		}
	})
	return nil
}

func (b *body) readDerivatives(params *xmlfile.Reader) {
	for i, load := range loadLetters {
		for j, speed := range speedLetters {
			b.addedMass[i][j] = params.Float(string(load)+"Dot"+string(speed), 0)
			read := func(suffix string, factor int) {
				if coefficient := params.Float(string(load)+string(speed)+suffix, 0); coefficient != 0 {
					b.damping = append(b.damping, term{i, j, factor, coefficient})
				}
			}
			read("", one)
			for k, other := range speedLetters {
				read(string(other), k)
				read("abs"+string(other), magnitudes+k)
			}
		}
	}
}

// checkAddedMass warns of what would otherwise show only as a vehicle that flies apart.
func (b *body) checkAddedMass(setup *system.Setup) {
	var mass float64
	for link := range component.Link.All(setup.Entities) {
		if component.TopLevel(setup.Entities, link) == component.TopLevel(setup.Entities, setup.Entity) {
			mass += component.Inertial.Of(setup.Entities, link).Mass
		}
	}
	for i, name := range []string{"xDotU", "yDotV", "zDotW"} {
		if !b.DisableAddedMass && math.Abs(b.addedMass[i][i]) > mass {
			setup.Params.Report(setup.Params.Place(name).Warningf("<%s> exceeds the model's mass of %g kg, which makes its motion blow up", name, mass).
				Advise("move the added mass into the link's <fluid_added_mass>, which is stable at any size"))
		}
	}
}

func (b *body) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	if b.columns != [3]string{} {
		b.lookUpCurrent(step, store)
	}
	attitude, velocity := b.link.Pose(store).Rotation, b.link.Velocity(store)
	linear, angular := attitude.Inverse().Rotate(velocity.Linear.Sub(b.current)), attitude.Inverse().Rotate(velocity.Angular)
	speeds := sixVector{linear.X, linear.Y, linear.Z, angular.X, angular.Y, angular.Z}

	var load sixVector
	b.addDamping(&load, &speeds)
	if !b.DisableAddedMass {
		b.addInertia(&load, &speeds, step.Dt.Seconds())
	}
	if !b.DisableCoriolis {
		b.addCoriolis(&load, &speeds)
	}
	b.last = speeds
	component.AddWrench(store, b.link.Entity, spatial.Wrench{
		Force:  attitude.Rotate(spatial.V(load[0], load[1], load[2])),
		Torque: attitude.Rotate(spatial.V(load[3], load[4], load[5])),
	})
}

func (b *body) lookUpCurrent(step system.Step, store *ecs.Store) {
	current, gap := environment.Sample(store.View(), step.SimTime, b.link.Pose(store).Apply(b.link.CenterOfMass(store)), b.columns)
	if gap != nil && !b.uncharted {
		gap.Message = "the link feels no current, because " + gap.Message
		b.report(*gap)
	}
	b.current, b.uncharted = current, gap != nil
}

func (b *body) addDamping(load, speeds *sixVector) {
	factors := [one + 1]float64{one: 1}
	for i, speed := range speeds {
		factors[i], factors[magnitudes+i] = speed, math.Abs(speed)
	}
	for _, t := range b.damping {
		load[t.load] += float64(t.coefficient * speeds[t.speed] * factors[t.factor])
	}
}

// addInertia resists the acceleration of the step before.
func (b *body) addInertia(load, speeds *sixVector, dt float64) {
	for j, speed := range speeds {
		acceleration := (speed - b.last[j]) / dt
		for i := range load {
			load[i] += float64(b.addedMass[i][j] * acceleration)
		}
	}
}

// addCoriolis uses Gazebo's matrix, to which its users' vehicles are tuned. That is
// Fossen's but for the entries of surge from yaw and of yaw from surge.
func (b *body) addCoriolis(load, speeds *sixVector) {
	var momentum sixVector
	for i, speed := range speeds {
		momentum[i] = b.addedMass[i][i] * speed
	}
	x, y, z, k, m, n := momentum[0], momentum[1], momentum[2], momentum[3], momentum[4], momentum[5]
	matrix := [6]sixVector{
		{0, 0, 0, 0, -z, -y},
		{0, 0, 0, z, 0, -x},
		{0, 0, 0, -y, x, 0},
		{0, -z, y, 0, -n, m},
		{z, 0, -x, n, 0, -k},
		{z, x, 0, -m, k, 0},
	}
	for i := range matrix {
		for j, speed := range speeds {
			load[i] += float64(matrix[i][j] * speed)
		}
	}
}

func (b *body) Reset(system.Step, *ecs.Store) {
	b.current, b.last, b.guard, b.uncharted = b.DefaultCurrent, sixVector{}, port.Guard{}, false
}
