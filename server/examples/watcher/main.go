// Watcher is an example program that prints a plugin's variable, beside the
// simulated time, from another process. Start `pergola sim -r introspection` first.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/transport"
)

var items = []string{"data://my_plugin/counter", "data://world/default?p=time/sim_time"}

func main() {
	if err := watch(); err != nil {
		fmt.Fprintln(os.Stderr, "watcher:", err)
		os.Exit(1)
	}
}

func watch() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	bus := transport.NewBus()
	defer bus.Close()
	if !bus.JoinNetwork(os.Getenv) {
		return errors.New("cannot join the network")
	}
	node := bus.NewNode()
	defer node.Close()
	client := introspect.NewClient(node)
	defer client.Close()

	waiting, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	managers, err := client.WaitForManagers(waiting)
	if err != nil {
		return err
	}
	for _, item := range items {
		registered, err := client.IsRegistered(ctx, managers[0], item)
		if err != nil {
			return err
		}
		if !registered {
			return fmt.Errorf("%s is not registered", item)
		}
	}
	show := func(values *classic.Param_V) { fmt.Print(introspect.Text(values)) }
	if _, err := client.NewFilter(ctx, managers[0], items, show); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
