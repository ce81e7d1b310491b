package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// completionTime is how long the shell is kept waiting for live names. Every process speaks once a second.
const completionTime = 1200 * time.Millisecond

// client is a tool's place on the network.
type client struct {
	bus   *transport.Bus
	node  *transport.Node
	inbox *transport.Inbox
	out   io.Writer
	// types loads the message types when they are first needed.
	types func() *msgtext.Catalog

	mu       sync.Mutex
	stderr   io.Writer
	warnings int
}

// withClient runs a tool between joining the network and leaving it. The node's callbacks wait in the inbox.
func withClient(command *cobra.Command, tool func(context.Context, *client) error) error {
	c := &client{bus: transport.NewBus(), inbox: transport.NewInbox(), out: command.OutOrStdout(), stderr: command.ErrOrStderr()}
	c.types = sync.OnceValue(func() *msgtext.Catalog { return msgtext.Load(os.Getenv, c.report) })
	c.bus.OnProblem(c.report)
	if !c.bus.JoinNetwork(os.Getenv) {
		return failed(ErrReported)
	}
	c.node = c.bus.NewNodeWithInbox(c.inbox)
	defer c.bus.Close()
	defer c.node.Close()
	return failed(tool(command.Context(), c))
}

func (c *client) report(p problem.Problem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warnings++
	fmt.Fprintln(c.stderr, p)
}

// delivering calls send and leaves the network. It fails if anything that was sent may not have arrived.
func (c *client) delivering(send func() error) error {
	count := func() int {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.warnings
	}
	before := count()
	if err := send(); err != nil {
		return err
	}
	if c.bus.Close(); count() > before {
		return ErrReported
	}
	return nil
}

func (c *client) topicNames() []string {
	names := map[string]bool{}
	for _, topic := range c.bus.Topics() {
		names[topic.Name] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func (c *client) serviceNames() (names []string) {
	for _, service := range c.bus.Services() {
		names = append(names, service.Name)
	}
	return slices.Compact(names)
}

// list prints names, one a line, once every process has been heard.
func (c *client) list(ctx context.Context, names func() []string) error {
	if err := c.bus.Survey(ctx); err != nil {
		return err
	}
	for _, name := range names() {
		if _, err := fmt.Fprintln(c.out, name); err != nil {
			return err
		}
	}
	return nil
}

// printTable prints rows under a heading, or the line for none.
func (c *client) printTable(heading, none string, rows [][]string) {
	if len(rows) == 0 {
		heading = none
	}
	fmt.Fprintln(c.out, heading)
	for _, row := range rows {
		fmt.Fprintln(c.out, "  "+strings.Join(row, ", "))
	}
}

// adviceOn says what to try when a name is not among those heard.
func adviceOn(name string, heard []string, tool string) string {
	others := slices.DeleteFunc(heard, func(other string) bool { return strings.Trim(other, "/") == strings.Trim(name, "/") })
	if len(others) == 0 {
		return "check that the other program runs, with the same GZ_PARTITION"
	}
	if nearest, ok := xmlfile.Nearest(name, others); ok {
		return "did you mean " + nearest + "?"
	}
	return "see `pergola " + tool + " -l`"
}

// completeLive completes a flag from what names finds on the network.
func completeLive(command *cobra.Command, flag string, names func(context.Context, *client) []string) {
	complete := func(command *cobra.Command, _ []string, typed string) (found []cobra.Completion, _ cobra.ShellCompDirective) {
		_ = withClient(command, func(ctx context.Context, c *client) error { // With no network there is nothing to offer.
			ctx, cancel := context.WithTimeout(ctx, completionTime)
			defer cancel()
			found = slices.DeleteFunc(names(ctx, c), func(name string) bool { return !strings.HasPrefix(name, typed) })
			return nil
		})
		return found, cobra.ShellCompDirectiveNoFileComp
	}
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
}

// surveyed completes from a list that is whole only after a survey.
func surveyed(names func(*client) []string) func(context.Context, *client) []string {
	return func(ctx context.Context, c *client) []string {
		_ = c.bus.Survey(ctx) // What has been heard when time is up will do.
		return names(c)
	}
}

func typeNames(_ context.Context, c *client) []string { return c.types().Names() }

// milliseconds returns the value of a --timeout flag.
func milliseconds(count uint32) time.Duration { return time.Duration(count) * time.Millisecond }
