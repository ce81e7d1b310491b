// Package velocitycontrol is the VelocityControl system, which moves a model at a velocity
// in its own axes, whatever the forces.
package velocitycontrol

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-velocity-control-system",
		Name:     "gz::sim::systems::VelocityControl",
		New:      func() system.System { return &control{} },
	})
}

type control struct {
	model system.Model
	// roots are the first links of the model's free trees of joints. As in Gazebo, a
	// velocity is that of the first one's origin, and joints go on moving as they did.
	roots             []system.Link
	velocity, initial spatial.Twist
	links             []*linkCommand
}

// linkCommand moves the tree of a link, in the link's axes, from its first message on.
type linkCommand struct {
	link, root system.Link
	velocity   spatial.Twist
	given      bool
}

func (c *control) Configure(setup *system.Setup) (err error) {
	if c.model, err = setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	c.initial = spatial.Twist{Linear: params.Vec3("initial_linear", spatial.Vec3{}), Angular: params.Vec3("initial_angular", spatial.Vec3{})}
	c.velocity = c.initial
	trees := readForest(setup.Entities)
	if c.roots = trees.appendRoots(nil, c.model.Entity); c.roots == nil {
		setup.Report(problem.Place{}.Warningf("VelocityControl has no effect: the model is static, or is jointed to the world").
			Advise("free the model, or remove the <plugin>"))
	}
	for _, element := range params.Children("link_name") {
		name := element.String("", "")
		link, err := c.model.Link(setup.Entities, name)
		if err != nil {
			vehicle.Warn(setup, err, element.Element().Place())
			continue
		}
		command := &linkCommand{link: link, root: trees.root(link.Entity)}
		c.links = append(c.links, command)
		receive := func(velocity spatial.Twist) { command.velocity, command.given = velocity, true }
		if err := vehicle.ListenForTwists(setup, "link_name", vehicle.Topic(setup, "link/"+name+"/cmd_vel"), receive); err != nil {
			return err
		}
	}
	topic := params.String("topic", vehicle.Topic(setup, "cmd_vel"))
	return vehicle.ListenForTwists(setup, "topic", topic, func(velocity spatial.Twist) { c.velocity = velocity })
}

func (c *control) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	if len(c.roots) > 0 {
		c.moveModel(store, turned(c.velocity, c.model.Pose(store).Rotation))
	}
	for _, command := range c.links {
		if command.given {
			component.VelocityCommand.Set(store, command.root.Entity, turned(command.velocity, command.link.Pose(store).Rotation))
		}
	}
}

// moveModel gives the first root a velocity, and changes those of the others as if all were one body.
func (c *control) moveModel(store *ecs.Store, velocity spatial.Twist) {
	first := c.roots[0]
	component.VelocityCommand.Set(store, first.Entity, velocity)
	before := first.Velocity(store)
	push, spin := velocity.Linear.Sub(before.Linear), velocity.Angular.Sub(before.Angular)
	for _, root := range c.roots[1:] {
		own, arm := root.Velocity(store), root.Pose(store).Position.Sub(first.Pose(store).Position)
		component.VelocityCommand.Set(store, root.Entity, spatial.Twist{
			Linear: own.Linear.Add(push).Add(spin.Cross(arm)), Angular: own.Angular.Add(spin),
		})
	}
}

func turned(velocity spatial.Twist, by spatial.Quat) spatial.Twist {
	return spatial.Twist{Linear: by.Rotate(velocity.Linear), Angular: by.Rotate(velocity.Angular)}
}

func (c *control) Reset(system.Step, *ecs.Store) {
	c.velocity = c.initial
	for _, command := range c.links {
		command.given = false
	}
}
