//go:build !nogui

package main

import (
	"context"
	"errors"
	"os"

	"github.com/pergola-sim/pergola/app"
	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server/library"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
)

func graphics() cli.Graphics {
	return cli.Graphics{
		RegisterPhysics: mujoco.Register, RegisterRenderer: render.Register, OpenWindow: openWindow,
		ListPlugins: func() library.Listing { return app.ListPlugins(os.Getenv) },
	}
}

func openWindow(ctx context.Context, window cli.Window) error {
	err := app.Run(ctx, app.Options{
		Server: window.Server, Remote: window.Remote, GUIConfig: window.GUIConfig, Version: cli.Version, Drive: window.Drive,
		RenderEngine: window.RenderEngine,
	})
	if errors.Is(err, app.ErrNoWorld) {
		return cli.ErrReported
	}
	return err
}
