package introspect

import (
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/transport"
)

// ItemsAsync is [Client.Items] without the wait. Like the other Async forms, it
// gives the result to done as one of the node's callbacks.
func (c *Client) ItemsAsync(manager string, done func([]string, error)) {
	transport.CallAsync(c.node, address(manager, itemsService), &classic.Empty{}, func(reply *classic.Param_V, err error) {
		if err != nil {
			done(nil, err)
			return
		}
		list, err := decode(reply)
		done(list.items, err)
	})
}

// NewFilterAsync is [Client.NewFilter] without the wait.
func (c *Client) NewFilterAsync(manager string, items []string, receive func(*classic.Param_V), done func(*Filter, error)) {
	transport.CallAsync(c.node, address(manager, newService), request{items: items}.encode(), func(id *classic.GzString, err error) {
		if err != nil {
			done(nil, err)
			return
		}
		done(c.adopt(manager, id.GetData(), receive))
	})
}

// UpdateFilterAsync is [Client.UpdateFilter] without the wait.
func (c *Client) UpdateFilterAsync(f *Filter, items []string, done func(error)) {
	transport.CallAsync(c.node, address(f.Manager, updateService), request{filters: []string{f.ID}, items: items}.encode(),
		func(_ *classic.Empty, err error) { done(err) })
}

// RemoveFilterAsync is [Client.RemoveFilter] without the wait.
func (c *Client) RemoveFilterAsync(f *Filter, done func(error)) {
	c.forget(f)
	transport.CallAsync(c.node, address(f.Manager, removeService), request{filters: []string{f.ID}}.encode(),
		func(_ *classic.Empty, err error) { done(err) })
}
