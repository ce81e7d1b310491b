package introspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/transport"
)

// callTimeout bounds a call whose context does not end sooner. A server answers between its steps.
const callTimeout = 10 * time.Second

// Client talks to managers, in this process or in others. Goroutines may share it.
// Its methods wait for replies, so a system, which runs on the step loop, uses their Async forms.
type Client struct {
	node *transport.Node

	mutex   sync.Mutex
	filters []*Filter
}

// Filter is a set of items that a manager publishes for one client.
type Filter struct {
	Manager, ID string
	// Topic carries a classic.Param_V at each update, sorted by item.
	Topic string

	subscription *transport.Subscription
}

// NewClient returns a client that uses a node. Close the client before the node.
func NewClient(node *transport.Node) *Client { return &Client{node: node} }

// Managers returns the ids of the managers that have been heard of so far, sorted.
func (c *Client) Managers() []string {
	var ids []string
	for _, service := range c.node.Bus().Services() {
		rest, ok := strings.CutPrefix(service.Name, prefix)
		if id, name, _ := strings.Cut(rest, "/"); ok && name == itemsService {
			ids = append(ids, id)
		}
	}
	return slices.Compact(ids)
}

// WaitForManagers returns Managers as soon as there is one, or ctx's error.
func (c *Client) WaitForManagers(ctx context.Context) ([]string, error) {
	var ids []string
	err := c.node.Bus().Await(ctx, func() bool {
		ids = c.Managers()
		return len(ids) > 0
	})
	if err != nil {
		return nil, fmt.Errorf("found no introspection manager: %w", err)
	}
	return ids, nil
}

// Items returns the names of a manager's items, sorted.
func (c *Client) Items(ctx context.Context, manager string) ([]string, error) {
	reply, err := call[*classic.Param_V](ctx, c, manager, itemsService, &classic.Empty{})
	if err != nil {
		return nil, err
	}
	list, err := decode(reply)
	return list.items, err
}

// IsRegistered reports whether a manager has all of some items.
func (c *Client) IsRegistered(ctx context.Context, manager string, items ...string) (bool, error) {
	known, err := c.Items(ctx, manager)
	lacksOne := slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(known, item) })
	return err == nil && !lacksOne, err
}

// NewFilter asks a manager to publish some items, which need not be registered
// yet. Receive, if it is not nil, gets each message as one of the node's callbacks.
//
// The filter lasts until it is removed, or for ten seconds after its node or its process has gone.
func (c *Client) NewFilter(ctx context.Context, manager string, items []string, receive func(*classic.Param_V)) (*Filter, error) {
	id, err := call[*classic.GzString](ctx, c, manager, newService, request{items: items}.encode())
	if err != nil {
		return nil, err
	}
	return c.adopt(manager, id.GetData(), receive)
}

// adopt subscribes to a filter that a manager has made.
func (c *Client) adopt(manager, id string, receive func(*classic.Param_V)) (_ *Filter, err error) {
	if receive == nil {
		receive = func(*classic.Param_V) {} // The subscription is what keeps the filter.
	}
	f := &Filter{Manager: manager, ID: id, Topic: address(manager, filterTopics+id)}
	if f.subscription, err = transport.Subscribe(c.node, f.Topic, receive); err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.filters = append(c.filters, f)
	return f, nil
}

// UpdateFilter replaces a filter's items.
func (c *Client) UpdateFilter(ctx context.Context, f *Filter, items []string) error {
	_, err := call[*classic.Empty](ctx, c, f.Manager, updateService, request{filters: []string{f.ID}, items: items}.encode())
	return err
}

// RemoveFilter ends a filter. Nothing more is received, even if the manager cannot be told.
func (c *Client) RemoveFilter(ctx context.Context, f *Filter) error {
	c.forget(f)
	_, err := call[*classic.Empty](ctx, c, f.Manager, removeService, request{filters: []string{f.ID}}.encode())
	return err
}

func (c *Client) forget(f *Filter) {
	f.subscription.Close()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.filters = slices.DeleteFunc(c.filters, func(other *Filter) bool { return other == f })
}

// Close removes all the client's filters. It waits only briefly, as a manager removes abandoned ones by itself.
func (c *Client) Close() error {
	const patience = 500 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	c.mutex.Lock()
	filters := slices.Clone(c.filters)
	c.mutex.Unlock()
	var failures []error
	for _, f := range filters {
		failures = append(failures, c.RemoveFilter(ctx, f))
	}
	return errors.Join(failures...)
}

func call[Rep proto.Message](ctx context.Context, c *Client, manager, service string, message proto.Message) (Rep, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return transport.Call[Rep](ctx, c.node, address(manager, service), message)
}
