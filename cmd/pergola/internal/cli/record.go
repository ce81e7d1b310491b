package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/statelog"
)

// recordFlags each turn recording on.
var recordFlags = []string{"record-path", "record-period", "record-topic", "record-resources", "log-compress", "log-overwrite"}

// logOptions are the flags of `sim` that record and play logs.
type logOptions struct {
	record  bool
	period  float64
	options statelog.Options
}

func (o *logOptions) addFlags(command *cobra.Command, config *server.Config) {
	flags := command.Flags()
	flags.BoolVar(&o.record, "record", false, "record the run in ~/.gz/sim/log; the next six flags imply it")
	flags.StringVar(&o.options.Path, "record-path", "", "record in the folder `DIR`, or DIR(1) if that is taken")
	flags.Float64Var(&o.period, "record-period", 0, "record a state every `SECONDS` of simulated time, not at every step")
	flags.StringArrayVar(&o.options.Topics, "record-topic", nil, "also record `TOPIC`, a name or a regular expression; repeatable")
	flags.BoolVar(&o.options.Resources, "record-resources", false, "copy meshes and textures into the log")
	flags.BoolVar(&o.options.Compress, "log-compress", false, "at the end, turn the log into DIR.zip")
	flags.BoolVar(&o.options.Overwrite, "log-overwrite", false, "replace the log that is at DIR")
	flags.StringVar(&config.Playback, "playback", "", "play the log in `DIR`, or in a zip file, in place of a world")
}

// apply checks the flags, and puts them in the config.
func (o *logOptions) apply(command *cobra.Command, args []string, config *server.Config) (err error) {
	flags := command.Flags()
	if o.options.Period, err = readSeconds("record-period", o.period); err != nil {
		return err
	}
	if o.record || slices.ContainsFunc(recordFlags, flags.Changed) {
		config.Record = &o.options
	}
	switch playing := flags.Changed("playback"); {
	case playing && config.Playback == "", flags.Changed("record-path") && o.options.Path == "":
		return errors.New("the log's path is empty")
	case playing && len(args) > 0:
		return fmt.Errorf("--playback takes the place of a world; leave out %s", args[0])
	case playing && config.Record != nil:
		return errors.New("a log that is being played cannot be recorded; leave out --playback or the recording flags")
	}
	return o.options.Validate()
}

// tellWhere prints the folder of a log whose name the user cannot know.
func (o *logOptions) tellWhere(command *cobra.Command, srv *server.Server, level verbosity) {
	if folder := srv.Recording(); folder != "" && o.options.Path == "" && level >= showWarnings {
		fmt.Fprintln(command.ErrOrStderr(), "recording in", folder)
	}
}

func readSeconds(flag string, seconds float64) (time.Duration, error) {
	if !(seconds >= 0 && seconds <= maxInitialSeconds) {
		return 0, fmt.Errorf("--%s is %v; give from 0 to %v seconds", flag, seconds, maxInitialSeconds)
	}
	whole, fraction := math.Modf(seconds)
	return time.Duration(whole)*time.Second + time.Duration(math.Round(fraction*1e9)), nil
}
