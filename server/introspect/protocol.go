package introspect

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/pergola-sim/pergola/server/msgs/classic"
)

// A manager's services and topics are under prefix and its id.
const (
	prefix = "/introspection/"

	itemsService  = "items"
	newService    = "filter_new"
	updateService = "filter_update"
	removeService = "filter_remove"
	itemsTopic    = "items_update"
	filterTopics  = "filter/"

	// These name the parameters of requests.
	itemParam   = "item"
	filterParam = "filter_id"

	idLength = 6
)

func address(manager, name string) string { return prefix + manager + "/" + name }

func newID() string {
	id := make([]byte, idLength)
	for i := range id {
		id[i] = 'a' + rand.N[byte](26)
	}
	return string(id)
}

// request is what a Param_V says in a call, or in a list of items.
type request struct{ filters, items []string }

func (r request) encode() *classic.Param_V {
	message := &classic.Param_V{}
	add := func(name string, values []string) {
		for _, value := range values {
			message.Param = append(message.Param, &classic.Param{Name: &name, Value: Encode(value)})
		}
	}
	add(filterParam, r.filters)
	add(itemParam, r.items)
	return message
}

func decode(message *classic.Param_V) (r request, err error) {
	for _, param := range message.GetParam() {
		switch value := param.GetValue(); {
		case value.GetType() != classic.Any_STRING:
			return r, fmt.Errorf("the parameter %q is not a STRING", param.GetName())
		case param.GetName() == itemParam:
			r.items = append(r.items, value.GetStringValue())
		case param.GetName() == filterParam:
			r.filters = append(r.filters, value.GetStringValue())
		default:
			return r, fmt.Errorf("the parameter %q is unknown", param.GetName())
		}
	}
	return r, nil
}

// decodeCall also checks that a request has so many filter ids, and either some items or none.
func decodeCall(message *classic.Param_V, filters int, hasItems bool) (request, error) {
	r, err := decode(message)
	switch {
	case err != nil:
		return r, err
	case len(r.filters) != filters:
		return r, fmt.Errorf("the request has %d of %s, and needs %d", len(r.filters), filterParam, filters)
	case hasItems && len(r.items) == 0:
		return r, errors.New("the request names no item")
	case !hasItems && len(r.items) > 0:
		return r, errors.New("the request may not name items")
	}
	return r, nil
}
