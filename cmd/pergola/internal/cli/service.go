package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

type serviceOptions struct {
	service, text          string
	requestType, replyType string
	list, info, json       bool
	timeout                uint32
}

func newServiceCommand() *cobra.Command {
	o, optional := &serviceOptions{}, optionalValues{}
	command := &cobra.Command{
		Use:   "service [flags]",
		Short: "List and call services, with the flags of `gz service`",
		Long: "List and call the services of Pergola, Gazebo or any other program in the same GZ_PARTITION.\n" +
			"A call fails if it times out, if the service reports a failure, or if its reply is the Boolean false.",
		Example: `  pergola service -l
  pergola service -s /gazebo/worlds -r
  pergola service -s /world/default/control -r 'pause: true, multi_step: 100'`,
		Version:           Version,
		Args:              optional.take,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              o.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&o.list, "list", "l", false, "list the services")
	flags.StringVarP(&o.service, "service", "s", "", "the `NAME` of the service, for -i and -r")
	flags.BoolVarP(&o.info, "info", "i", false, "list its providers and their types")
	optional.add(command, &o.text, "req", "r", "TEXT", "call it, with a request in protobuf text form if it takes one")
	flags.StringVar(&o.requestType, "reqtype", "", "the request's `TYPE`; by default, the one that the service takes")
	flags.StringVar(&o.replyType, "reptype", "", "the reply's `TYPE`; by default, the one that the service returns")
	flags.Uint32Var(&o.timeout, "timeout", 1000, "wait `MS` milliseconds for the reply")
	flags.BoolVar(&o.json, "json-output", false, "print the reply as a line of JSON")
	command.MarkFlagsOneRequired("list", "info", "req")
	command.MarkFlagsMutuallyExclusive("list", "info", "req")
	completeLive(command, "service", surveyed((*client).serviceNames))
	completeLive(command, "reqtype", typeNames)
	completeLive(command, "reptype", typeNames)
	return command
}

func (o *serviceOptions) run(command *cobra.Command, _ []string) error {
	if !o.list && o.service == "" {
		return errors.New("name the service with -s")
	}
	return withClient(command, func(ctx context.Context, c *client) error {
		if o.list || o.info {
			problem.Reporter(c.report).All(ignoredFlags(command, "it is only for -r", "reqtype", "reptype", "timeout", "json-output"))
		}
		switch {
		case o.list:
			return c.list(ctx, c.serviceNames)
		case o.info:
			return o.describe(ctx, c)
		}
		return o.call(ctx, c)
	})
}

func (o *serviceOptions) describe(ctx context.Context, c *client) error {
	if err := c.bus.Survey(ctx); err != nil {
		return err
	}
	var rows [][]string
	for _, provider := range c.bus.Providers(o.service) {
		rows = append(rows, []string{provider.Address, provider.RequestType, provider.ReplyType})
	}
	c.printTable("Service providers [Address, Request Message Type, Response Message Type]:",
		"No service providers on service ["+o.service+"]", rows)
	if len(rows) == 0 {
		return o.unprovided(c)
	}
	return nil
}

func (o *serviceOptions) unprovided(c *client) error {
	return fmt.Errorf("nothing provides %s; %s", o.service, adviceOn(o.service, c.serviceNames(), "service"))
}

func (o *serviceOptions) call(ctx context.Context, c *client) error {
	types := c.types() // Loading them does not count against the timeout.
	ctx, cancel := context.WithTimeout(ctx, milliseconds(o.timeout))
	defer cancel()
	provider, err := o.findProvider(ctx, c)
	if err != nil {
		return err
	}
	request, err := types.Parse(provider.RequestType, o.text)
	if err != nil {
		return err
	}
	var reply proto.Message
	send := func() error {
		reply, err = transport.Call[proto.Message](ctx, c.node, o.service, request)
		return err
	}
	if provider.ReplyType == string(proto.MessageName(&msgs.Empty{})) {
		return c.delivering(send)
	}
	switch err := send(); {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s has not answered within %d ms, and may yet act; raise --timeout", o.service, o.timeout)
	case errors.Is(err, transport.ErrFailed):
		fmt.Fprintln(c.out, "Service call failed")
		return ErrReported
	case err != nil:
		return err
	}
	if err := c.messagePrinter(o.json)(reply); err != nil {
		return err
	}
	if answer, ok := reply.(*msgs.Boolean); ok && !answer.GetData() {
		return fmt.Errorf("%s answered false; its server may say why", o.service)
	}
	return nil
}

// findProvider returns the first that has the types asked for.
func (o *serviceOptions) findProvider(ctx context.Context, c *client) (transport.ServiceInfo, error) {
	first, err := c.bus.WaitForService(ctx, o.service)
	if errors.Is(err, transport.ErrNoService) {
		return first, o.unprovided(c)
	} else if err != nil {
		return first, err
	}
	request, reply := c.types().FullName(o.requestType), c.types().FullName(o.replyType)
	for _, provider := range c.bus.Providers(o.service) {
		if cmp.Or(request, provider.RequestType) == provider.RequestType && cmp.Or(reply, provider.ReplyType) == provider.ReplyType {
			return provider, nil
		}
	}
	return first, fmt.Errorf("%s takes %s and returns %s; give those types, or leave them out", o.service, first.RequestType, first.ReplyType)
}
