package introspect_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/transport"
)

// A stand-alone program offers a variable. After bus.JoinNetwork, the client could be in another process.
func Example() {
	bus := transport.NewBus()
	node := bus.NewNode()
	defer node.Close()
	manager, err := introspect.NewManager(node, introspect.Options{})
	if err != nil {
		log.Panic(err)
	}
	charge := 0.75
	if err := introspect.Register(manager.Scope, "data://battery/charge", func() float64 { return charge }); err != nil {
		log.Panic(err)
	}

	client := introspect.NewClient(node)
	defer client.Close()
	values := make(chan *classic.Param_V, 1)
	receive := func(message *classic.Param_V) { values <- message }
	if _, err := client.NewFilter(context.Background(), manager.ID(), []string{"data://battery/charge"}, receive); err != nil {
		log.Panic(err)
	}

	manager.Update()
	fmt.Print(introspect.Text(<-values))
	// Output: param { name: "data://battery/charge" value { type: DOUBLE double_value: 0.75 } }
}
