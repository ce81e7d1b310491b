// Package usercommands is the UserCommands system: the services through which the
// window and other programs create, move and remove entities.
package usercommands

import (
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-user-commands-system",
		Name:     "gz::sim::systems::UserCommands",
		New:      func() system.System { return &commands{} },
	})
}

// commands needs no PreUpdate: requests are delivered at the start of a step,
// before any system runs, and are carried out there and then.
type commands struct {
	entities *ecs.Store
	world    ecs.Entity
	loader   sdf.Loader
	node     *transport.Node
	prefix   string
	report   problem.Reporter
}

func (c *commands) Configure(setup *system.Setup) error {
	*c = commands{
		entities: setup.Entities, world: component.WorldEntity(setup.Entities), loader: setup.Loader,
		node: setup.Node, prefix: "/world/" + setup.WorldName + "/", report: setup.Report,
	}
	setup.Params.Skip("set_all_light_entities") // every light can be changed by its scoped name
	if c.node.Bus().HasService(c.prefix + "create") {
		return problem.Place{}.Warningf("a second UserCommands is not loaded: the world has one already")
	}
	return errors.Join(
		serve(c, "create", c.create),
		serve(c, "create_multiple", func(request *msgs.EntityFactory_V) error { return each(request.GetData(), c.create) }),
		serve(c, "remove", c.remove),
		serve(c, "set_pose", c.setPose),
		serve(c, "set_pose_vector", func(request *msgs.Pose_V) error { return each(request.GetPose(), c.setPose) }),
		serve(c, "set_physics", c.setPhysics),
		serve(c, "set_spherical_coordinates", c.setSphericalCoordinates),
		serve(c, "enable_collision", c.enableCollision),
		serve(c, "disable_collision", c.disableCollision),
	)
}

// Reset has nothing to undo. Having it keeps the services up through a reset.
func (c *commands) Reset(system.Step, *ecs.Store) {}

// serve offers a command in its plain and its blocking form. Both answer when it
// is done. A refusal is reported, and its reason is in the reply's header under "error".
func serve[Request proto.Message](c *commands, name string, carryOut func(Request) error) error {
	handler := func(request Request, reply func(*msgs.Boolean)) {
		refusals := problem.From(carryOut(request), problem.Place{})
		if len(refusals) == 0 {
			reply(&msgs.Boolean{Data: true})
			return
		}
		reason := &msgs.Header_Map{Key: "error"}
		for _, p := range refusals {
			reason.Value = append(reason.Value, p.Message)
			if p.Place == (problem.Place{}) {
				p.Place.File = c.prefix + name
			}
			c.report(p)
		}
		reply(&msgs.Boolean{Header: &msgs.Header{Data: []*msgs.Header_Map{reason}}})
	}
	return errors.Join(transport.Serve(c.node, c.prefix+name, handler), transport.Serve(c.node, c.prefix+name+"/blocking", handler))
}

// each carries out every request, also after one has been refused.
func each[Request proto.Message](requests []Request, carryOut func(Request) error) error {
	var refusals problem.List
	for _, request := range requests {
		refusals.Add(problem.From(carryOut(request), problem.Place{})...)
	}
	return refusals.Err()
}
