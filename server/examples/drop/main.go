// Drop is a stand-alone program that drives a running server in lockstep. It pauses the
// world, puts a ball in it, and prints the ball's height every 0.1 s of simulated time.
//
//	pergola sim -s shapes &
//	go run ./server/examples/drop
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"time"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	ballName = "dropped_ball"
	ball     = `<sdf version="1.11"><model name="` + ballName + `"><pose>0 0 10 0 0 0</pose><link name="body">
	<collision name="c"><geometry><sphere><radius>0.2</radius></sphere></geometry></collision>
	<visual name="v"><geometry><sphere><radius>0.2</radius></sphere></geometry></visual>
</link></model></sdf>`
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	err := drop(ctx, os.Getenv, os.Stdout)
	cancel()
	if err != nil {
		log.Fatal(err)
	}
}

func drop(ctx context.Context, getenv func(string) string, out io.Writer) error {
	bus := transport.NewBus()
	if !bus.JoinNetwork(getenv) {
		return errors.New("there is no network")
	}
	defer bus.Close()
	// With an inbox, callbacks run only where this program drains it, so it needs no locks.
	inbox := transport.NewInbox()
	node := bus.NewNodeWithInbox(inbox)
	defer node.Close()

	if _, err := bus.WaitForService(ctx, "/gazebo/worlds"); err != nil {
		return err
	}
	worlds, err := transport.Call[*msgs.StringMsg_V](ctx, node, "/gazebo/worlds", &msgs.Empty{})
	if err != nil {
		return err
	}
	w := world{ctx: ctx, node: node, inbox: inbox, prefix: "/world/" + worlds.GetData()[0]}
	if _, err := transport.Subscribe(node, w.prefix+"/dynamic_pose/info", w.see); err != nil {
		return err
	}
	if err := w.ask("/control/blocking", &msgs.WorldControl{Pause: true}); err != nil {
		return err
	}
	if err := w.ask("/create/blocking", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: ball}}); err != nil {
		return err
	}
	return errors.Join(w.follow(out), w.ask("/remove/blocking", &msgs.Entity{Name: ballName, Type: msgs.Entity_MODEL}))
}
