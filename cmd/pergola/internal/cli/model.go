package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/modelinfo"
)

type modelOptions struct {
	list    bool
	query   modelinfo.Query
	timeout uint32
}

func newModelCommand() *cobra.Command {
	o, optional := &modelOptions{}, optionalValues{}
	command := &cobra.Command{
		Use:   "model [flags]",
		Short: "Describe the models of a running world, with the flags of `gz model`",
		Long:  "Describe the models of the Pergola or Gazebo server that runs in the same GZ_PARTITION.",
		Example: `  pergola model --list
  pergola model -m rover -p
  pergola model -m rover -l chassis -s camera`,
		Version:           Version,
		Args:              optional.take,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              o.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&o.list, "list", false, "list the models")
	flags.StringVarP(&o.query.Model, "model", "m", "", "describe the model `NAME`: all of it, or what the flags below choose")
	flags.BoolVarP(&o.query.Pose, "pose", "p", false, "show its pose")
	optional.add(command, &o.query.Link.Name, "link", "l", "NAME", "show one link, or all")
	optional.add(command, &o.query.Joint.Name, "joint", "j", "NAME", "show one joint, or all")
	optional.add(command, &o.query.Sensor.Name, "sensor", "s", "NAME", "show one sensor, or all")
	flags.Uint32Var(&o.timeout, "timeout", 5000, "wait `MS` milliseconds for the server")
	command.MarkFlagsOneRequired("list", "model")
	for _, flag := range []string{"model", "pose", "link", "joint", "sensor"} {
		command.MarkFlagsMutuallyExclusive("list", flag)
	}
	completeLive(command, "model", func(ctx context.Context, c *client) []string {
		world, err := modelinfo.Fetch(ctx, c.node)
		if err != nil {
			return nil
		}
		return world.Models()
	})
	return command
}

func (o *modelOptions) run(command *cobra.Command, _ []string) error {
	given := command.Flags().Changed
	o.query.Link.Given, o.query.Joint.Given, o.query.Sensor.Given = given("link"), given("joint"), given("sensor")
	return withClient(command, func(ctx context.Context, c *client) error {
		ctx, cancel := context.WithTimeout(ctx, milliseconds(o.timeout))
		defer cancel()
		world, err := modelinfo.Fetch(ctx, c.node)
		if err != nil {
			return err
		}
		text := world.List()
		if !o.list {
			if text, err = world.Describe(ctx, o.query, c.report); err != nil {
				return err
			}
		}
		_, err = fmt.Fprintf(c.out, "\nRequesting state for world [%s]...\n\n%s", world.Name, text)
		return err
	})
}
