//go:build nogui

package main

import (
	"context"
	"errors"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
	"github.com/pergola-sim/pergola/server/physics/mujoco"
)

func graphics() cli.Graphics {
	return cli.Graphics{
		RegisterPhysics: mujoco.Register,
		OpenWindow: func(context.Context, cli.Window) error {
			return errors.New("this build has no window, as it was made with the nogui tag; use `pergola sim -s`, or build with `make build`")
		},
	}
}
