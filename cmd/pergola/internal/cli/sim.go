package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/problem"
)

const (
	gazeboVersion = "9"
	offlineUsage  = "never download from Fuel; PERGOLA_OFFLINE=1 does the same"
	// maxInitialSeconds leaves room to run in a clock of 64-bit nanoseconds.
	maxInitialSeconds = 4e9
)

type simOptions struct {
	graphics       Graphics
	config         server.Config
	guiOnly        bool
	serverOnly     bool
	offline        bool
	strict         bool
	iterations     uint64
	initialSeconds float64
	guiConfig      string
	forceVersion   string
	dumpPoses      string
	publish        []string
	verbosity      verbosity
	logs           logOptions
	engines        engineFlags
}

func newSimCommand(graphics Graphics) *cobra.Command {
	o := &simOptions{graphics: graphics}
	command := &cobra.Command{
		Use:   "sim [flags] [FILE]",
		Short: "Run a world, with the flags of `gz sim`",
		Long: "Run a world, with the flags of `gz sim`. FILE is an SDF world or model. It is sought as given,\n" +
			"under GZ_SIM_RESOURCE_PATH, and among the built-in examples. Ctrl-C ends the run.",
		Example: `  pergola sim -r world.sdf
  pergola sim -s -r --iterations 2000 --dump-poses - world.sdf
  pergola sim -s -r --iterations 500 --publish '/model/arm/joint/elbow/0/cmd_pos=data: 1' arm`,
		Version:           Version,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeWorlds,
		PreRunE: func(command *cobra.Command, args []string) error {
			return cmp.Or(o.validate(), o.logs.apply(command, args, &o.config))
		},
		RunE: func(command *cobra.Command, args []string) error { return failed(o.run(command, args)) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&o.serverOnly, "server-only", "s", false, "open no window")
	flags.BoolVarP(&o.guiOnly, "gui-only", "g", false, "open only a window, on a server in another process; -s beats it")
	flags.BoolVarP(&o.config.Running, "run", "r", false, "start playing instead of paused")
	flags.Float64VarP(&o.config.UpdateRate, "update-rate", "z", 0, "take `HZ` steps a second, whatever the world's real-time factor")
	flags.Uint64Var(&o.iterations, "iterations", 0, "end after `N` steps; 0 is never")
	flags.Uint64Var(&o.config.Seed, "seed", 0, "draw all noise from the seed `N`")
	flags.Float64Var(&o.initialSeconds, "initial-sim-time", 0, "start the clock at `SECONDS`")
	flags.StringVar(&o.guiConfig, "gui-config", "", "lay out the window by `FILE` alone")
	flags.BoolVar(&o.config.HeadlessRendering, "headless-rendering", false, "render cameras with no window of any kind")
	flags.StringVar(&o.forceVersion, "force-version", "", "the `VERSION` of Gazebo Sim that a script expects; Pergola acts as 9")
	o.engines.add(command)
	o.verbosity.addFlag(command)
	o.logs.addFlags(command, &o.config)
	flags.StringVar(&o.dumpPoses, "dump-poses", "", "at the end, write every link's pose as JSON to `FILE`; - is standard output")
	flags.StringArrayVar(&o.publish, "publish", nil, "deliver a message before the first step, as `TOPIC=TEXT` in protobuf text form; repeatable")
	flags.BoolVar(&o.offline, "offline", false, offlineUsage)
	flags.BoolVar(&o.strict, "strict", false, "end with status 1 if any error or warning was reported")
	flags.BoolVar(&o.config.NoSleep, "no-sleep", false, "keep resting bodies awake")
	flags.BoolVar(&o.config.Profile, "profile", false, "at the end, print the time of each system and physics stage to standard error")
	return command
}

func (o *simOptions) validate() (err error) {
	if rate := o.config.UpdateRate; !(rate >= 0) || math.IsInf(rate, 0) {
		return fmt.Errorf("-z is %v; give a positive number of steps a second", rate)
	}
	if o.config.InitialSimTime, err = readSeconds("initial-sim-time", o.initialSeconds); err != nil {
		return err
	}
	for _, message := range o.publish {
		if !strings.Contains(message, "=") {
			return fmt.Errorf("--publish %q has no equals sign; write TOPIC=TEXT, such as '/cmd=data: 1'", message)
		}
	}
	return nil
}

func (o *simOptions) run(command *cobra.Command, args []string) error {
	found := &tally{}
	err := o.simulate(command, args, found.counting(o.verbosity.printer(command.ErrOrStderr())))
	if err == nil && o.strict && !found.isEmpty() {
		return fmt.Errorf("--strict fails the run, which had %s", found)
	}
	return err
}

func (o *simOptions) simulate(command *cobra.Command, args []string, report problem.Reporter) error {
	config := o.config
	config.Network = true
	if len(args) > 0 {
		config.File = args[0]
	}
	config.Report = report
	config.Download = !o.offline
	config.PhysicsEngine, config.RenderEngine = o.engines.physics, o.engines.forCameras()
	config.Report.All(o.caveats(command))
	config.Report.All(o.engines.caveats())
	config.Report.All(o.guiOnlyCaveats(command, args))
	if err := checkWritable(o.dumpPoses); err != nil {
		return err
	}
	drive := func(ctx context.Context, srv *server.Server) error {
		if config.Profile {
			defer func() { printProfile(command.ErrOrStderr(), srv.Profile()) }()
		}
		o.logs.tellWhere(command, srv, o.verbosity)
		return o.drive(ctx, srv, command.OutOrStdout())
	}
	if !o.serverOnly {
		return o.graphics.OpenWindow(command.Context(), Window{
			Server: config, Remote: o.guiOnly, GUIConfig: o.guiConfig, RenderEngine: o.engines.forWindow(), Drive: drive,
		})
	}

	config.Register = o.graphics.RegisterRenderer
	config.OnSystems = announcer(config.Report, command.ErrOrStderr(), o.verbosity)
	config.Progress = downloadMeter(command.ErrOrStderr())
	srv, err := server.Load(command.Context(), config)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted while the world was loading")
	}
	if err != nil {
		return err
	}
	defer srv.Close()
	if !config.Running {
		config.Report(problem.Place{}.Notef("the world is paused").Advise("add -r, or call its control service"))
	}
	return drive(command.Context(), srv)
}

// caveats tells of flags that will not do what they seem to.
func (o *simOptions) caveats(command *cobra.Command) (caveats problem.List) {
	if major, _, _ := strings.Cut(o.forceVersion, "."); major != "" && major != gazeboVersion {
		caveats.Add(problem.Place{}.Warningf("--force-version %s is ignored: Pergola acts as Gazebo Sim %s", o.forceVersion, gazeboVersion))
	}
	if o.serverOnly {
		caveats.Add(ignoredFlags(command, "-s opens no window", "gui-config", "render-engine-gui")...)
	}
	return caveats
}

// serverFlags are those, beside recordFlags, that mean something only to a server.
var serverFlags = []string{
	"record", "playback", "run", "update-rate", "iterations", "initial-sim-time", "dump-poses", "publish", "profile",
	"seed", "physics-engine", "render-engine-server", "headless-rendering", "no-sleep",
}

// guiOnlyCaveats tells of whatever was meant for a server, which -g does not start.
func (o *simOptions) guiOnlyCaveats(command *cobra.Command, args []string) problem.List {
	if o.guiOnly && o.serverOnly {
		return problem.List{problem.Place{}.Warningf("-g is ignored: -s opens no window")}
	}
	ignored := slices.Clone(args)
	for _, name := range slices.Concat(serverFlags, recordFlags) {
		if command.Flags().Changed(name) {
			ignored = append(ignored, "--"+name)
		}
	}
	if !o.guiOnly || len(ignored) == 0 {
		return nil
	}
	return problem.List{problem.Place{}.Warningf("-g starts no server, and so ignores %s", strings.Join(ignored, ", ")).
		Advise("give that to `pergola sim -s`")}
}

func (o *simOptions) drive(ctx context.Context, srv *server.Server, stdout io.Writer) error {
	for _, message := range o.publish {
		topic, text, _ := strings.Cut(message, "=")
		if err := srv.Bus().PublishText(strings.TrimSpace(topic), text); err != nil {
			return fmt.Errorf("--publish: %w", err)
		}
	}
	return errors.Join(srv.Run(ctx, o.iterations), dumpPoses(srv, o.dumpPoses, stdout))
}

// announcer tells a terminal what the window would show: which systems come and go.
func announcer(report problem.Reporter, stderr io.Writer, level verbosity) func(server.SystemsChange) {
	started := false
	return func(change server.SystemsChange) {
		if !started {
			started = true
			for _, info := range change.Loaded {
				report(info.Place.Notef("%s is loaded", info.Title).About(info.Entity))
			}
		}
		tell := func(what string, systems []server.SystemInfo) {
			for _, info := range systems {
				if level >= showWarnings && change.Reloaded && info.Place.File == change.ConfigFile {
					fmt.Fprintf(stderr, "%s: %s %s\n", change.ConfigFile, what, info.Title)
				}
			}
		}
		tell("removed", change.Removed)
		tell("restarted", change.Restarted)
		tell("added", change.Added)
	}
}
