package server

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

// handover is how long two servers may have one name unremarked. A window that opens a world
// again closes the old server after it has made the new one.
const handover = 3 * time.Second

// joinNetwork opens the bus to other processes, and returns the function that closes it.
func (s *Server) joinNetwork() (leave func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	if s.bus.JoinNetwork(s.config.Getenv) {
		watching.Go(func() { s.warnOfRival(ctx) })
	}
	return func() {
		cancel()
		watching.Wait()
		s.bus.Close()
	}
}

// warnOfRival waits for another server with this world's name, and says so once.
func (s *Server) warnOfRival(ctx context.Context) {
	worldName, _ := transport.RepairName(s.world.Name)
	var rivals []transport.ServiceInfo
	hasRival := func() bool {
		rivals = slices.DeleteFunc(s.bus.Providers("/world/"+worldName+"/control"),
			func(provider transport.ServiceInfo) bool { return provider.Address == "" })
		return len(rivals) > 0
	}
	for s.bus.Await(ctx, hasRival) == nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(handover):
		}
		if !hasRival() {
			continue
		}
		s.reporter.report(problem.Place{}.
			Warningf("another server, at %s, also serves a world named %q, so other programs will mix the two up", rivals[0].Address, worldName).
			Advise("end it, rename a world, or give each server its own GZ_PARTITION"))
		return
	}
}
