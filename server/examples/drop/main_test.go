package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
)

func TestTheBallFallsFreely(t *testing.T) {
	variables := map[string]string{"HOME": t.TempDir(), "GZ_PARTITION": rand.Text()}
	getenv := func(name string) string { return variables[name] }
	srv, err := server.New(server.Config{Running: true, Network: true, Getenv: getenv})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	running.Go(func() { _ = srv.Run(ctx, 0) })

	var got, want strings.Builder
	if err := drop(ctx, getenv, &got); err != nil {
		t.Fatal(err)
	}
	// A body falls g·n(n+1)/2·h² in n steps.
	for n := 100.0; n <= 500; n += 100 {
		fmt.Fprintf(&want, "%.1f s: %.4f m\n", n/1000, 10-9.8*n*(n+1)/2*1e-6)
	}
	if got.String() != want.String() {
		t.Errorf("it printed\n%swant\n%s", &got, &want)
	}
}
