package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	anyType = "google.protobuf.Message"
	// askingTime is how long the answers to one question about a topic's type are collected.
	askingTime = 250 * time.Millisecond
	// maxDuration keeps -d within a time.Duration.
	maxDuration = 1e9
)

type topicOptions struct {
	topic, messageType, text    string
	list, info, echo, frequency bool
	json                        bool
	count                       int
	seconds                     float64
	timeout                     uint32
}

func newTopicCommand() *cobra.Command {
	o := &topicOptions{}
	command := &cobra.Command{
		Use:   "topic [flags]",
		Short: "List, echo and publish topics, with the flags of `gz topic`",
		Long:  "List, echo and publish the topics of Pergola, Gazebo or any other program in the same GZ_PARTITION.",
		Example: `  pergola topic -l
  pergola topic -e -n 1 -t /clock
  pergola topic -t /model/arm/joint/elbow/0/cmd_pos -p 'data: 1'`,
		Version:           Version,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              o.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&o.list, "list", "l", false, "list the topics")
	flags.StringVarP(&o.topic, "topic", "t", "", "the `NAME` of the topic, for -i, -e, -f and -p")
	flags.BoolVarP(&o.info, "info", "i", false, "list its publishers and subscribers")
	flags.BoolVarP(&o.echo, "echo", "e", false, "print its messages")
	flags.BoolVarP(&o.frequency, "frequency", "f", false, "print the rate of its messages")
	flags.StringVarP(&o.text, "pub", "p", "", "publish a message, given as `TEXT` in protobuf text form")
	flags.StringVarP(&o.messageType, "msgtype", "m", "", "the `TYPE` to publish; by default, the one that the topic has")
	flags.IntVarP(&o.count, "num", "n", 0, "end -e or -f after `N` messages")
	flags.Float64VarP(&o.seconds, "duration", "d", -1, "end -e or -f after `SECONDS`; negative is never")
	flags.BoolVar(&o.json, "json-output", false, "echo each message as a line of JSON")
	flags.Uint32Var(&o.timeout, "timeout", 3000, "let -p wait `MS` milliseconds for a subscriber")
	command.MarkFlagsOneRequired("list", "info", "echo", "frequency", "pub")
	command.MarkFlagsMutuallyExclusive("list", "info", "echo", "frequency", "pub")
	command.MarkFlagsMutuallyExclusive("num", "duration")
	completeLive(command, "topic", surveyed((*client).topicNames))
	completeLive(command, "msgtype", typeNames)
	return command
}

func (o *topicOptions) run(command *cobra.Command, _ []string) error {
	if !o.list && o.topic == "" {
		return errors.New("name the topic with -t")
	}
	if !(o.seconds <= maxDuration) {
		return fmt.Errorf("-d is %v; give a number of seconds", o.seconds)
	}
	return withClient(command, func(ctx context.Context, c *client) error {
		problem.Reporter(c.report).All(o.caveats(command))
		switch {
		case o.list:
			return c.list(ctx, c.topicNames)
		case o.info:
			return o.describe(ctx, c)
		case o.echo:
			return o.listen(ctx, c, c.messagePrinter(o.json))
		case o.frequency:
			return o.listen(ctx, c, (&rateMeter{out: c.out}).note)
		}
		return o.publish(ctx, c)
	})
}

// caveats tells of the flags that the chosen action has no use for.
func (o *topicOptions) caveats(command *cobra.Command) (caveats problem.List) {
	if !o.echo && !o.frequency {
		caveats.Add(ignoredFlags(command, "it is only for -e and -f", "num", "duration")...)
	}
	if !o.echo {
		caveats.Add(ignoredFlags(command, "it is only for -e", "json-output")...)
	}
	if !command.Flags().Changed("pub") {
		caveats.Add(ignoredFlags(command, "it is only for -p", "msgtype", "timeout")...)
	}
	return caveats
}

func (o *topicOptions) describe(ctx context.Context, c *client) error {
	if err := c.bus.Survey(ctx); err != nil {
		return err
	}
	rows := func(ends []transport.TopicEnd) (rows [][]string) {
		for _, end := range ends {
			rows = append(rows, []string{end.Address, end.Type})
		}
		return rows
	}
	publishers, subscribers := c.bus.TopicEnds(o.topic)
	c.printTable("Publishers [Address, Message Type]:", "No publishers on topic ["+o.topic+"]", rows(publishers))
	c.printTable("Subscribers [Address, Message Type]:", "No subscribers on topic ["+o.topic+"]", rows(subscribers))
	if len(publishers)+len(subscribers) == 0 {
		return fmt.Errorf("there is no topic %s; %s", o.topic, adviceOn(o.topic, c.topicNames(), "topic"))
	}
	return nil
}

func (o *topicOptions) publish(ctx context.Context, c *client) error {
	types := c.types() // Loading them does not count against the timeout.
	ctx, cancel := context.WithTimeout(ctx, milliseconds(o.timeout))
	defer cancel()
	candidates := []string{o.messageType}
	if o.messageType == "" {
		if candidates = o.typesInUse(ctx, c); len(candidates) == 0 {
			return o.unheard(c, "")
		}
	}
	var message proto.Message
	var err error
	for _, candidate := range candidates {
		if message, err = types.Parse(candidate, o.text); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	publisher, err := transport.AdvertiseType(c.node, o.topic, message.ProtoReflect().Type())
	if err != nil {
		return err
	}
	if err := publisher.WaitForSubscribers(ctx); errors.Is(err, transport.ErrNoSubscriber) {
		return o.unheard(c, string(proto.MessageName(message)))
	} else if err != nil {
		return fmt.Errorf("the message is not sent: %w", err)
	}
	return c.delivering(func() error { publisher.Publish(message); return nil })
}

// typesInUse waits to learn the types that the topic's subscribers take or, failing that, its publishers send.
func (o *topicOptions) typesInUse(ctx context.Context, c *client) (types []string) {
	for len(types) == 0 && ctx.Err() == nil {
		round, cancel := context.WithTimeout(ctx, askingTime)
		_ = c.bus.Survey(round) // It asks at once, and is then cut short.
		cancel()
		publishers, subscribers := c.bus.TopicEnds(o.topic)
		for _, end := range slices.Concat(subscribers, publishers) {
			if end.Type != anyType {
				types = append(types, end.Type)
			}
		}
	}
	return types
}

// unheard says why a message of a type, or of one that could not be worked out, has nowhere to go.
func (o *topicOptions) unheard(c *client, messageType string) error {
	_, subscribers := c.bus.TopicEnds(o.topic)
	switch {
	case len(subscribers) == 0:
		return fmt.Errorf("nothing subscribes to %s, so the message is not sent; %s", o.topic, adviceOn(o.topic, c.topicNames(), "topic"))
	case messageType == "":
		return fmt.Errorf("the subscribers of %s take any type; name one with -m", o.topic)
	}
	return fmt.Errorf("the subscriber of %s takes %s, not %s, so the message is not sent", o.topic, subscribers[0].Type, messageType)
}
