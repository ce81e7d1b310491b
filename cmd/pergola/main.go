// Pergola is a robot simulator that opens the worlds, models and configuration of Gazebo Sim 9.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
	_ "github.com/pergola-sim/pergola/server/library/dynamic" // Users' plugins are shared libraries.
)

func main() {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // A terminal that closes must not cut a log off, and nohup must still work.
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, restoreSignals := signal.NotifyContext(context.Background(), endings...)
	// The first Ctrl-C ends the run cleanly. Should a plugin be stuck, the second kills it.
	context.AfterFunc(ctx, restoreSignals)
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr, graphics()))
}
