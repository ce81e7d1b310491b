// Package port connects a system to the topics, services, links and joints that its
// parameters name. What fails becomes an error of that parameter, with its line, so
// the system is not loaded and its Configure need not check each connection.
package port

import (
	"errors"
	"math"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Subscribe listens on a topic, which the parameter sets if it is there.
func Subscribe[M proto.Message](setup *system.Setup, parameter, topic string, receive func(M)) {
	Check(setup.Params, parameter, actuator.Subscribe(setup, parameter, topic, receive))
}

// OnAny listens for messages of any type, whose content does not matter.
func OnAny(setup *system.Setup, parameter, topic string, receive func()) {
	Subscribe(setup, parameter, topic, func(proto.Message) { receive() })
}

// Advertise returns a publisher on a topic, or nil if that failed.
func Advertise[M proto.Message](setup *system.Setup, parameter, topic string) *transport.Publisher[M] {
	publisher, err := actuator.Advertise[M](setup, parameter, topic)
	Check(setup.Params, parameter, err)
	return publisher
}

// Serve provides a service that answers at once.
func Serve[Request, Reply proto.Message](setup *system.Setup, parameter, service string, answer func(Request) Reply) {
	err := transport.Serve(setup.Node, Repaired(service), func(request Request, reply func(Reply)) { reply(answer(request)) })
	if errors.Is(err, transport.ErrServiceTaken) {
		// Copies of a model may share a service's name. All of them work, and the first answers.
		err = problem.Place{}.Warningf("%v", err).Advise("give each <%s> a name of its own", parameter)
	}
	Check(setup.Params, parameter, err)
}

// Repaired mends a name as Gazebo does. One beyond repair is left for its user to refuse.
func Repaired(name string) string {
	if repaired, ok := transport.RepairName(name); ok {
		return repaired
	}
	return name
}

// Link returns the link of the system's model that a parameter names.
func Link(setup *system.Setup, params *xmlfile.Reader, parameter string) system.Link {
	link, err := FindLink(setup, params, parameter)
	Check(params, parameter, err)
	return link
}

// FindLink is like [Link], but leaves the error, which points at the parameter, to its caller.
func FindLink(setup *system.Setup, params *xmlfile.Reader, parameter string) (system.Link, error) {
	return named(setup, params, parameter, system.Model.Link)
}

// Joint returns the joint of the system's model that a parameter names. It must be one that moves.
func Joint(setup *system.Setup, params *xmlfile.Reader, parameter string) system.Joint {
	joint, err := named(setup, params, parameter, system.Model.Joint)
	Check(params, parameter, err)
	if component.Joint.Of(setup.Entities, joint.Entity).Type == sdf.Fixed {
		params.Report(params.Place(parameter).Errorf("joint %q is fixed", joint.Name(setup.Entities)).Advise("name a joint that moves"))
	}
	return joint
}

func named[Handle any](setup *system.Setup, params *xmlfile.Reader, parameter string,
	find func(system.Model, ecs.Reader, string) (Handle, error),
) (handle Handle, err error) {
	name, place := params.String(parameter, ""), params.Place(parameter)
	if name == "" {
		return handle, place.Errorf("<%s> is missing", parameter).Advise("name a part of the model")
	}
	handle, err = find(system.Model{Entity: setup.Entity}, setup.Entities, name)
	return handle, problem.From(err, place).Err()
}

// Check blames a parameter for an error, unless that is nil.
func Check(params *xmlfile.Reader, parameter string, err error) {
	for _, p := range problem.From(err, params.Place(parameter)) {
		params.Report(p)
	}
}

// Inert warns of each of some parameters that is there though it has no effect.
func Inert(params *xmlfile.Reader, reason string, names ...string) {
	params.Skip(names...)
	for _, name := range names {
		if params.Has(name) {
			params.Report(params.Place(name).Warningf("<%s> has no effect %s", name, reason).Advise("remove it"))
		}
	}
}

// Guard reports the first of a run of bad messages, and not each one.
type Guard struct{ refusing bool }

// Admit returns ok. If that is false it warns that a message on a topic was ignored, and why.
func (g *Guard) Admit(ok bool, report problem.Reporter, topic, fault string) bool {
	if !ok && !g.refusing {
		report(problem.Place{}.Warningf("a message on %s was ignored: %s", topic, fault))
	}
	g.refusing = !ok
	return ok
}

// NotFinite is the fault of a message for which [Finite] is false.
const NotFinite = "it holds a number that is not finite"

// Finite reports whether none of some numbers is infinite or NaN.
func Finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}
