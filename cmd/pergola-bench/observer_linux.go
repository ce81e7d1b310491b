package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	stepSize = time.Millisecond
	// pollInterval is short against the 100 ms between statistics.
	pollInterval = 10 * time.Millisecond
)

// observer follows a headless server from outside, by the statistics that it publishes.
type observer struct {
	*process
	world string
	bus   *transport.Bus
	node  *transport.Node
	stats atomic.Pointer[msgs.WorldStatistics]
}

// progress is a number of steps and the real time that they took.
type progress struct {
	steps uint64
	took  time.Duration
}

func (p progress) since(before progress) progress {
	return progress{p.steps - before.steps, p.took - before.took}
}

func (p progress) perStep() float64 { return p.took.Seconds() / float64(p.steps) }

func (p progress) realTimeFactor() float64 { return stepSize.Seconds() / p.perStep() }

// observe starts a paused server, and calls watch once it has loaded the world.
func (b *bench) observe(ctx context.Context, p program, world string, flags []string, watch func(*observer) error) error {
	r, err := b.start(ctx, p, world, append([]string{"-s"}, flags...))
	if err != nil {
		return err
	}
	o := &observer{process: r, world: world, bus: transport.NewBus()}
	defer o.bus.Close()
	defer r.kill()
	if !o.bus.JoinNetwork(func(name string) string {
		return map[string]string{"GZ_PARTITION": r.partition, "GZ_IP": "127.0.0.1"}[name]
	}) {
		return errors.New("loopback cannot be used")
	}
	o.node = o.bus.NewNode()
	defer o.node.Close()
	if _, err = transport.Subscribe(o.node, "/world/"+world+"/stats", o.stats.Store); err != nil {
		return err
	}
	// Gazebo publishes its first statistics before it builds the physics world.
	for range 2 {
		last := o.stats.Load()
		if err := r.await("statistics", pollInterval, func() bool { return o.stats.Load() != last }); err != nil {
			return r.verdict(err)
		}
	}
	return r.verdict(watch(o))
}

// await polls until a condition holds.
func (r *process) await(what string, interval time.Duration, holds func() bool) error {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(interval) {
		if err := context.Cause(r.alive); err != nil {
			return fmt.Errorf("no %s: %w", what, err)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("no %s after %v", what, patience)
		}
	}
	return nil
}

func (o *observer) progress() progress {
	stats := o.stats.Load()
	return progress{stats.GetIterations(), stats.GetRealTime().Duration()}
}

// play runs the world for some steps, or for ever with zero. It returns when the first are done.
func (o *observer) play(steps uint64) error {
	request := &msgs.WorldControl{}
	if steps > 0 {
		request.RunToSimTime = msgs.NewTime(time.Duration(steps) * stepSize)
	}
	var asked time.Time
	return o.await("step", pollInterval, func() bool {
		// Gazebo loses a first request now and then.
		if o.progress().steps == 0 && time.Since(asked) > time.Second {
			asked = time.Now()
			transport.CallAsync(o.node, "/world/"+o.world+"/control", request, func(*msgs.Boolean, error) {})
		}
		return o.progress().steps > 0
	})
}

// watch returns the steps of a world that plays, from now until enough says so.
func (o *observer) watch(enough func(progress) bool) (done progress, err error) {
	from := o.progress()
	err = o.await("progress", pollInterval, func() bool {
		done = o.progress().since(from)
		return done.steps > 0 && enough(done)
	})
	return done, err
}

// count subscribes to a topic, and returns the number of its messages so far.
func (o *observer) count(topic string) (*atomic.Uint64, error) {
	var count atomic.Uint64
	_, err := transport.Subscribe(o.node, topic, func(proto.Message) { count.Add(1) })
	return &count, err
}
