package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/itemtable"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/problem"
)

// managerTime is how long to wait for a server, which may have been started only just now.
const managerTime = 5 * time.Second

func newIntrospectCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "introspect",
		Short: "List and watch the variables of a running simulation",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return errors.New("say what to do: list or watch") },
	}
	command.AddCommand(newWatchCommand(), &cobra.Command{
		Use:     "list",
		Short:   "Print the items that can be watched, one a line",
		Example: "  pergola introspect list | grep /joint/",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withClient(command, func(ctx context.Context, c *client) error {
				owners, err := c.itemOwners(ctx, nil)
				if err != nil {
					return err
				}
				return c.list(ctx, func() []string { return slices.Sorted(maps.Keys(owners)) })
			})
		},
	})
	return command
}

// itemOwners returns the managers of each item. It listens for all the managers, unless the first has all that is wanted.
func (c *client) itemOwners(ctx context.Context, wanted []string) (map[string][]string, error) {
	asker := introspect.NewClient(c.node)
	waiting, cancel := context.WithTimeout(ctx, managerTime)
	defer cancel()
	if _, err := asker.WaitForManagers(waiting); err != nil {
		return nil, errors.New("no simulation is running; start one with the same GZ_PARTITION")
	}
	ask := func() (map[string][]string, error) {
		owners := map[string][]string{}
		for _, manager := range asker.Managers() {
			items, err := asker.Items(ctx, manager)
			if err != nil {
				return nil, err
			}
			for _, item := range items {
				owners[item] = append(owners[item], manager)
			}
		}
		return owners, nil
	}
	if len(wanted) > 0 {
		if owners, err := ask(); err == nil && !slices.ContainsFunc(wanted, func(item string) bool { return owners[item] == nil }) {
			return owners, nil
		}
	}
	if err := c.bus.Survey(ctx); err != nil {
		return nil, err
	}
	return ask()
}

// managerOf returns a manager that has all of some items.
func (c *client) managerOf(ctx context.Context, items []string) (string, error) {
	owners, err := c.itemOwners(ctx, items)
	if err != nil {
		return "", err
	}
	managers := slices.Clone(owners[items[0]])
	for _, item := range items {
		if owners[item] == nil {
			return "", fmt.Errorf("there is no item %s; `pergola introspect list` prints those that there are", item)
		}
		managers = slices.DeleteFunc(managers, func(manager string) bool { return !slices.Contains(owners[item], manager) })
	}
	if len(managers) == 0 {
		return "", errors.New("the items belong to different programs; watch those of each apart")
	}
	return managers[0], nil
}

type watchOptions struct {
	count         uint
	asCSV, asJSON bool
}

func newWatchCommand() *cobra.Command {
	var o watchOptions
	command := &cobra.Command{
		Use:   "watch [flags] ITEM...",
		Short: "Print the values of some items at every step",
		Example: `  pergola introspect watch -n 1 'data://world/default?p=time/sim_time'
  pergola introspect watch --csv 'data://world/demo/model/ball?p=pose3d/world_pose' >ball.csv`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var items []string
			for _, item := range args {
				if !slices.Contains(items, item) {
					items = append(items, item)
				}
			}
			return withClient(command, func(ctx context.Context, c *client) error { return o.watch(ctx, c, items) })
		},
	}
	command.Flags().UintVarP(&o.count, "num", "n", 0, "end after `N` steps; 0 is never")
	command.Flags().BoolVar(&o.asCSV, "csv", false, "print a header and then a row for each step")
	command.Flags().BoolVar(&o.asJSON, "json", false, "print a JSON object for each step")
	command.MarkFlagsMutuallyExclusive("csv", "json")
	return command
}

func (o *watchOptions) printer(out io.Writer, items []string) func(*classic.Param_V) (printed bool, err error) {
	switch {
	case o.asCSV:
		return itemtable.NewCSV(out, items).Write
	case o.asJSON:
		return func(values *classic.Param_V) (bool, error) { return true, itemtable.WriteJSON(out, values) }
	}
	return func(values *classic.Param_V) (bool, error) {
		_, err := io.WriteString(out, introspect.Text(values))
		return true, err
	}
}

func (o *watchOptions) watch(ctx context.Context, c *client, items []string) error {
	manager, err := c.managerOf(ctx, items)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var steps uint
	var failure error
	show, watcher := o.printer(c.out, items), introspect.NewClient(c.node)
	defer watcher.Close() // If that fails, the manager removes the filter by itself.
	if _, err := watcher.NewFilter(ctx, manager, items, func(values *classic.Param_V) {
		if ctx.Err() != nil {
			return
		}
		var printed bool
		if printed, failure = show(values); printed {
			steps++
		}
		if failure != nil || printed && steps == o.count {
			stop()
		}
	}); err != nil {
		return err
	}
	gone := c.receiveUntil(ctx, func() bool { return !slices.Contains(watcher.Managers(), manager) }, func() bool { return steps == 0 })
	switch {
	case failure != nil:
		return failure
	case steps < o.count && gone:
		return fmt.Errorf("the simulation ended after %d of %d steps", steps, o.count)
	case steps < o.count:
		return fmt.Errorf("interrupted after %d of %d steps", steps, o.count)
	case gone && o.count == 0:
		c.report(problem.Place{}.Notef("the simulation has ended"))
	}
	return nil
}

// receiveUntil runs the node's callbacks until ctx ends or the manager has gone, and reports which.
func (c *client) receiveUntil(ctx context.Context, hasGone, isSilent func() bool) (gone bool) {
	// The last values may still be on their way when the manager is withdrawn, so it is looked for only between them.
	const lull = 250 * time.Millisecond
	for silent := time.After(lonelyAfter); ctx.Err() == nil; {
		select {
		case <-c.inbox.Ready():
			c.inbox.Drain()
		case <-silent:
			if isSilent() {
				c.report(problem.Place{}.Warningf("no values have come yet").Advise("they come only while the world plays"))
			}
		case <-time.After(lull):
			if hasGone() {
				c.inbox.Drain()
				return true
			}
		case <-ctx.Done():
		}
	}
	return false
}
