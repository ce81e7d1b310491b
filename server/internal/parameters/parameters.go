// Package parameters serves a world's named, typed values, as gz-transport's parameter registry does.
package parameters

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/anypb"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

type registry map[string]*anypb.Any

// Serve offers the four parameter services under a prefix such as /world/default.
func Serve(node *transport.Node, prefix string) error {
	r := registry{}
	return errors.Join(
		transport.Serve(node, prefix+"/declare_parameter", r.declare),
		transport.Serve(node, prefix+"/set_parameter", r.set),
		transport.Serve(node, prefix+"/get_parameter", r.get),
		transport.Serve(node, prefix+"/list_parameters", r.list),
	)
}

func (r registry) declare(request *msgs.Parameter, reply func(*msgs.ParameterError)) {
	outcome := msgs.ParameterError_SUCCESS
	switch {
	case r[request.GetName()] != nil:
		outcome = msgs.ParameterError_ALREADY_DECLARED
	case typeOf(request.GetValue()) == "":
		outcome = msgs.ParameterError_INVALID_TYPE
	default:
		r[request.GetName()] = request.GetValue()
	}
	reply(&msgs.ParameterError{Data: outcome})
}

func (r registry) set(request *msgs.Parameter, reply func(*msgs.ParameterError)) {
	outcome := msgs.ParameterError_SUCCESS
	switch old := r[request.GetName()]; {
	case old == nil:
		outcome = msgs.ParameterError_NOT_DECLARED
	case typeOf(old) != typeOf(request.GetValue()):
		outcome = msgs.ParameterError_INVALID_TYPE
	default:
		r[request.GetName()] = request.GetValue()
	}
	reply(&msgs.ParameterError{Data: outcome})
}

// get answers with no data if the parameter is not declared.
func (r registry) get(request *msgs.ParameterName, reply func(*msgs.ParameterValue)) {
	reply(&msgs.ParameterValue{Data: r[request.GetName()]})
}

func (r registry) list(_ *msgs.Empty, reply func(*msgs.ParameterDeclarations)) {
	list := &msgs.ParameterDeclarations{}
	for _, name := range slices.Sorted(maps.Keys(r)) {
		list.ParameterDeclarations = append(list.ParameterDeclarations, &msgs.ParameterDeclaration{Name: name, Type: typeOf(r[name])})
	}
	reply(list)
}

func typeOf(value *anypb.Any) string {
	url := value.GetTypeUrl()
	return url[strings.LastIndex(url, "/")+1:]
}
