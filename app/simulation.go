package app

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/remote"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// stopRequestDeadline is how long a server in another process has to agree to stop.
const stopRequestDeadline = 5 * time.Second

// simulation is a server, in this process or another. What follows here runs on
// the world's goroutine.
type simulation interface {
	host.World
	Close()
}

// reach loads the world's server, or finds it.
func (s *shell) reach(w *world) (simulation, error) {
	report := func(p problem.Problem) {
		s.print(p)
		w.news.offer(func() { s.show(p) })
	}
	onSystems := func(change server.SystemsChange) {
		if tell := s.options.Server.OnSystems; tell != nil {
			tell(change)
		}
		w.news.send(func() { s.systemsChanged(w, change) })
	}
	if w.remote {
		return remote.Connect(w.ctx, remote.Config{Getenv: s.Getenv, Report: report, OnSystems: onSystems})
	}
	config := w.config
	config.Report, config.OnSystems, config.Progress = report, onSystems, s.downloading
	config.Register = func(registry *system.Registry) {
		render.RegisterWithWindow(fyne.DoAndWait)(registry)
		if w.config.Register != nil {
			w.config.Register(registry)
		}
	}
	return server.Load(w.ctx, config)
}

// run returns when the world is closed or its simulation ends.
func (s *shell) run(w *world, sim simulation, first bool) (err error) {
	switch srv := sim.(type) {
	case *remote.Server:
		return s.follow(w, srv)
	case *server.Server:
		defer host.Do(w.ctx, s.quit)
		if first && s.options.Drive != nil && !s.options.Remote {
			return s.options.Drive(w.ctx, srv)
		}
		err = srv.Run(w.ctx, 0)
	}
	return err
}

// follow shows a server in another process. When that goes, the window stays.
func (s *shell) follow(w *world, srv *remote.Server) error {
	err := srv.Run(w.ctx)
	if w.ctx.Err() == nil {
		host.Do(w.ctx, func() { s.serverGone(err) })
		return nil
	}
	if w.stopService == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopRequestDeadline)
	defer cancel()
	node := srv.Bus().NewNode()
	defer node.Close()
	if _, err := transport.Call[*msgs.Boolean](ctx, node, w.stopService, &msgs.ServerControl{Stop: true}); err != nil {
		return fmt.Errorf("the server may still be running: %w", err)
	}
	return nil
}

// serverGone is called on the UI thread.
func (s *shell) serverGone(cause error) {
	s.chrome.Status.SetTrouble("The server has gone: this is the world as it was last seen.")
	if s.opening == nil {
		s.connect("Disconnected", problem.Place{}.Warningf("%v", cause).Advise("the window will show the next one that starts"))
	}
}
