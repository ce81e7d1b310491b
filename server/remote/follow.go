package remote

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

const pollInterval = 500 * time.Millisecond

// follower keeps a replica of the server's entities. It belongs to one call of Run.
type follower struct {
	*Server
	replica ecs.Store
	simTime time.Duration

	inStep    bool // the replica is exactly the state numbered sequence
	sequence  uint64
	resyncing bool
	early     []*msgs.SerializedStateMap // changes that came while the whole state was on its way

	polling   bool
	announced bool
	systems   []server.SystemInfo
}

// Run passes the server's state to the feed. It returns nil when ctx ends, and
// [ErrGone] when the server does.
func (s *Server) Run(ctx context.Context) error {
	f := &follower{Server: s}
	subscription, err := transport.Subscribe(s.node, s.prefix+"/state", func(m *msgs.SerializedStepMap) { f.receive(m.GetState()) })
	if err != nil {
		return err
	}
	defer subscription.Close()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	f.pollSystems()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.inbox.Ready():
			s.inbox.Drain()
		case <-s.feed.Joined():
		case <-ticker.C:
			isOurs := func(provider transport.ServiceInfo) bool { return provider.Address == s.address }
			if !slices.ContainsFunc(s.bus.Providers(s.prefix+loadedService), isOurs) {
				return ErrGone
			}
			f.pollSystems()
		}
		if f.replica.View().Len() > 0 {
			s.feed.Publish(f.replica.View(), f.simTime)
		}
	}
}

// receive applies a state if it follows from the last one. Topics may lose
// messages, so after a gap it asks for the whole world again.
func (f *follower) receive(update *msgs.SerializedStateMap) {
	sequence, _ := state.Sequence(update)
	switch {
	case f.resyncing:
		f.early = append(f.early, update)
	case state.IsWhole(update) || f.inStep && sequence == f.sequence+1:
		f.apply(update)
	case !f.inStep || sequence > f.sequence:
		f.resync()
	}
}

func (f *follower) apply(update *msgs.SerializedStateMap) {
	f.sequence, f.inStep = state.Sequence(update)
	f.simTime = update.GetHeader().GetStamp().Duration()
	if err := (state.Decoder{Store: &f.replica, Loader: &f.loader, Report: f.config.Report}).Apply(update); err != nil {
		f.config.Report(problem.Place{File: f.prefix + "/state"}.Warningf("a part of the server's state is not shown: %v", err))
	}
}

func (f *follower) resync() {
	f.resyncing, f.inStep = true, false
	transport.CallAsync(f.node, f.prefix+"/state", &msgs.Empty{}, func(whole *msgs.SerializedStepMap, err error) {
		early := f.early
		f.resyncing, f.early = false, nil
		if err != nil {
			return // the next message on the topic asks again
		}
		f.apply(whole.GetState())
		for _, update := range early {
			if sequence, _ := state.Sequence(update); sequence > f.sequence {
				f.receive(update)
			}
		}
	})
}

func (f *follower) pollSystems() {
	if f.polling || f.config.OnSystems == nil {
		return
	}
	f.polling = true
	transport.CallAsync(f.node, f.prefix+loadedService, &msgs.Empty{}, func(reply *msgs.EntityPlugin_V, err error) {
		if f.polling = false; err != nil {
			return
		}
		var loaded []server.SystemInfo
		for _, plugin := range reply.GetPlugins() {
			title := plugin.GetName()[strings.LastIndex(plugin.GetName(), ":")+1:]
			loaded = append(loaded, server.SystemInfo{Title: cmp.Or(title, system.LibraryName(plugin.GetFilename())), Filename: plugin.GetFilename(), Name: plugin.GetName()})
		}
		if !f.announced {
			f.config.OnSystems(server.SystemsChange{Loaded: loaded})
		} else if !slices.Equal(loaded, f.systems) {
			f.config.OnSystems(server.SystemsChange{Loaded: loaded, Added: without(loaded, f.systems), Removed: without(f.systems, loaded)})
		}
		f.announced, f.systems = true, loaded
	})
}

func without(systems, others []server.SystemInfo) []server.SystemInfo {
	return slices.DeleteFunc(slices.Clone(systems), func(info server.SystemInfo) bool { return slices.Contains(others, info) })
}
