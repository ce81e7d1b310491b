package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

// exitGazebo is the status with which Gazebo's tools refuse.
const exitGazebo = 255

// gzCommand is a command of Gazebo's tool, with the release of its library that Pergola follows.
type gzCommand struct{ name, version string }

var (
	gzCommands = []gzCommand{
		{"fuel", "10.1.0"}, {"log", "14.1.0"}, {"model", "9.5.0"}, {"sdf", "15.3.0"},
		{"service", "14.1.0"}, {"sim", "9.5.0"}, {"topic", "14.1.0"},
	}
	gzLacking = []string{"gui", "launch", "msg", "param", "plugin"}
)

// gz runs a command line that was written for Gazebo's tool. The installed `gz` script leads here.
func gz(ctx context.Context, args []string, stdout, stderr io.Writer, graphics Graphics) int {
	switch {
	case slices.Contains(args, "--commands"):
		for _, command := range gzCommands {
			fmt.Fprintln(stdout, command.name)
		}
		return 0
	case len(args) == 0:
		printGzUsage(stdout, graphics)
		return exitGazebo
	case args[0] == "help" && len(args) == 2:
		return gz(ctx, []string{args[1], "--help"}, stdout, stderr, graphics)
	case slices.Contains([]string{"help", "-h", "--help"}, args[0]):
		printGzUsage(stdout, graphics)
		return 0
	case slices.Contains(gzLacking, args[0]):
		fmt.Fprintln(stderr, problem.Place{}.Errorf("`gz %s` is not loaded: this gz is Pergola's", args[0]).Advise("`gz help` lists its commands"))
		return exitGazebo
	}
	at := slices.IndexFunc(gzCommands, func(command gzCommand) bool { return command.name == args[0] })
	if at < 0 {
		fmt.Fprintf(stderr, "error: gz has no command %q\n", args[0])
		printGzUsage(stdout, graphics)
		return exitGazebo
	}
	if gzCommands[at].printVersion(args, stdout) {
		return 0
	}
	return Main(ctx, gzCommands[at].withoutForcedVersion(args, stderr), stdout, stderr, graphics)
}

// printVersion answers in the form that scripts parse, and reports whether that was asked for.
func (c gzCommand) printVersion(args []string, stdout io.Writer) bool {
	switch {
	case slices.Contains(args, "--version") && c.name == "sim":
		fmt.Fprintf(stdout, "Gazebo Sim, version %s\nThis is Pergola %s, which acts as that version.\n", c.version, Version)
	case slices.Contains(args, "--version"), slices.Contains(args, "--versions"):
		fmt.Fprintln(stdout, c.version)
	default:
		return false
	}
	return true
}

// withoutForcedVersion takes out the flag that Gazebo's tool accepts after any command. `sim` reads it itself.
func (c gzCommand) withoutForcedVersion(args []string, stderr io.Writer) []string {
	at := slices.Index(args, "--force-version")
	if c.name == "sim" || at < 0 || at+1 == len(args) {
		return args
	}
	if wanted := args[at+1]; !strings.HasPrefix(c.version+".", wanted+".") {
		fmt.Fprintln(stderr, problem.Place{}.Warningf("--force-version %s is ignored: `gz %s` acts as version %s", wanted, c.name, c.version))
	}
	return slices.Concat(args[:at], args[at+2:])
}

func printGzUsage(to io.Writer, graphics Graphics) {
	fmt.Fprintf(to, "This gz runs Pergola %s in place of Gazebo.\n\nUsage:\n  gz COMMAND [flags]\n\nCommands:\n", Version)
	for _, command := range newRootCommand(graphics).Commands() {
		if slices.ContainsFunc(gzCommands, func(c gzCommand) bool { return c.name == command.Name() }) {
			fmt.Fprintf(to, "  %-9s %s\n", command.Name(), command.Short)
		}
	}
	fmt.Fprintln(to, "\n`gz help COMMAND` lists a command's flags, and `gz COMMAND --versions` the version that it acts as.")
}
