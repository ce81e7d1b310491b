package server_test

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestOnlyServersOnTheNetworkAreSeenAndRivalsAreNamed(t *testing.T) {
	variables := map[string]string{"HOME": t.TempDir(), "GZ_PARTITION": rand.Text()}
	getenv := func(name string) string { return variables[name] }
	warnings := make(chan string, 10)
	start := func(world string, network bool) *server.Server {
		srv, err := server.New(server.Config{
			SDF: `<sdf version="1.11"><world name="` + world + `"/></sdf>`, Network: network, Getenv: getenv,
			Report: func(p problem.Problem) { warnings <- world + ": " + p.Error() },
		})
		must(t, err)
		t.Cleanup(srv.Close)
		return srv
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()

	// As when a window reloads, a server sees its successor for a moment.
	replaced := start("reloaded", true)
	successor := start("reloaded", true)
	for _, srv := range []*server.Server{replaced, successor} {
		must(t, srv.Bus().Await(ctx, func() bool { return len(srv.Bus().Providers("/world/reloaded/control")) == 2 }))
	}
	replaced.Close()

	start("twin", true)
	start("twin", true)
	start("single", true)
	start("single", false)

	for range 2 {
		select {
		case warning := <-warnings:
			if !strings.HasPrefix(warning, "twin: warning: another server") || !strings.Contains(warning, "GZ_PARTITION") {
				t.Error(warning)
			}
		case <-ctx.Done():
			t.Fatal("a twin did not notice the other")
		}
	}
	client := transport.NewBus()
	client.JoinNetwork(getenv)
	defer client.Close()
	_, err := client.WaitForService(ctx, "/world/single/control")
	must(t, err)
	must(t, client.Survey(ctx))
	if providers := client.Providers("/world/single/control"); len(providers) != 1 || len(warnings) > 0 {
		t.Errorf("the providers are %v and %d more warnings came, want one provider and no warning", providers, len(warnings))
	}
}
