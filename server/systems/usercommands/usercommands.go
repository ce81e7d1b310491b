// Package usercommands is the UserCommands system: the services through which the
// window and other programs create, move and remove entities, and edit them in steps
// that can be undone.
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
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/hands"
	"github.com/pergola-sim/pergola/server/transport"
)

// priority puts what a download brings into the world before other systems run.
const priority = -16384

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-user-commands-system",
		Name:     "gz::sim::systems::UserCommands",
		Priority: priority,
		New:      func() system.System { return &commands{} },
	})
}

// commands carries out requests as they are delivered: at the start of a step, before any system runs.
type commands struct {
	entities *ecs.Store
	world    ecs.Entity
	loader   sdf.Loader
	node     *transport.Node
	prefix   string
	report   problem.Reporter

	downloads []download
	hands     hands.Hands
	editing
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
		serveCreation(c, "create", func(request *msgs.EntityFactory) []*msgs.EntityFactory { return []*msgs.EntityFactory{request} }),
		serveCreation(c, "create_multiple", (*msgs.EntityFactory_V).GetData),
		c.serveEdits(),
		c.hands.Listen(setup),
		serve(c, "remove", c.remove),
		serve(c, "set_pose", c.setPose),
		serve(c, "set_pose_vector", func(request *msgs.Pose_V) error { return each(request.GetPose(), c.setPose) }),
		serve(c, "set_physics", c.setPhysics),
		serve(c, "set_spherical_coordinates", c.setSphericalCoordinates),
		serve(c, "enable_collision", c.enableCollision),
		serve(c, "disable_collision", c.disableCollision),
		serve(c, "wheel_slip", c.setWheelSlip),
	)
}

// serve offers a command in its plain and its blocking form. Both answer when it is done.
func serve[Request proto.Message](c *commands, name string, carryOut func(Request) error) error {
	handler := func(request Request, reply func(*msgs.Boolean)) { reply(c.answer(name, carryOut(request))) }
	return errors.Join(transport.Serve(c.node, c.prefix+name, handler), transport.Serve(c.node, c.prefix+name+"/blocking", handler))
}

// serveCreation is like serve, but the plain form does not wait for a download.
func serveCreation[Request proto.Message](c *commands, name string, unpack func(Request) []*msgs.EntityFactory) error {
	handler := func(blocking bool) func(Request, func(*msgs.Boolean)) {
		return func(request Request, reply func(*msgs.Boolean)) {
			waiting := c.readThen(unpack(request), func(orders []order, err error) {
				if err == nil {
					err = each(orders, c.create)
				}
				reply(c.answer(name, err))
			})
			if waiting && !blocking {
				reply(&msgs.Boolean{Data: true}) // only the first reply counts
			}
		}
	}
	return errors.Join(transport.Serve(c.node, c.prefix+name, handler(false)), transport.Serve(c.node, c.prefix+name+"/blocking", handler(true)))
}

// answer reports a refusal, and puts its reasons in the reply's header under "error".
func (c *commands) answer(service string, err error) *msgs.Boolean {
	if err == nil {
		return &msgs.Boolean{Data: true}
	}
	reason := &msgs.Header_Map{Key: "error"}
	for _, p := range problem.From(err, problem.Place{}) {
		reason.Value = append(reason.Value, p.Message)
		if p.Place == (problem.Place{}) {
			p.Place.File = c.prefix + service
		}
		c.report(p)
	}
	return &msgs.Boolean{Header: &msgs.Header{Data: []*msgs.Header_Map{reason}}}
}

// each carries out every request, also after one has been refused.
func each[Request any](requests []Request, carryOut func(Request) error) error {
	var refusals problem.List
	for _, request := range requests {
		refusals.Add(problem.From(carryOut(request), problem.Place{})...)
	}
	return refusals.Err()
}
