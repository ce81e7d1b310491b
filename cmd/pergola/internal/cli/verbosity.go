package cli

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/problem"
)

// verbosity is Gazebo's scale from 0 to 4. Unlike Gazebo, Pergola shows warnings
// unless told otherwise, and errors always.
type verbosity int

const (
	showWarnings verbosity = 2
	showNotes    verbosity = 3
	mostVerbose  verbosity = 4
)

func (v *verbosity) addFlag(command *cobra.Command) {
	*v = showWarnings
	flag := command.Flags().VarPF(v, "verbose", "v", "0 or 1 prints errors, 2 warnings too, 3 or 4 notes too")
	flag.NoOptDefVal = strconv.Itoa(int(showNotes))
}

func (v *verbosity) Set(text string) error {
	level, err := strconv.Atoi(text)
	if err != nil || level < 0 || verbosity(level) > mostVerbose {
		return errors.New("give a level from 0 to 4")
	}
	*v = verbosity(level)
	return nil
}

func (v *verbosity) String() string { return strconv.Itoa(int(*v)) }

func (v *verbosity) Type() string { return "level" }

// printer returns a reporter that prints what this level shows.
func (v *verbosity) printer(to io.Writer) problem.Reporter {
	least := problem.Error
	if *v >= showNotes {
		least = problem.Note
	} else if *v >= showWarnings {
		least = problem.Warning
	}
	show := func(p problem.Problem) {
		if p.Severity >= least {
			fmt.Fprintln(to, p)
		}
	}
	if *v >= showNotes {
		return show
	}
	return withFewRepeats(show)
}

var (
	shortVerbose = regexp.MustCompile(`^(-[sr]*v)(\d*)$`)
	number       = regexp.MustCompile(`^\d+$`)
)

// joinVerbosity rewrites "-v 4", "-v4" and "--verbose 4" with an equals sign. The
// level is optional, so "-v FILE" must leave the file alone, which pflag cannot express.
func joinVerbosity(args []string) []string {
	joined := make([]string, 0, len(args))
	for i := 0; i < len(args); i++ {
		flag, level := args[i], ""
		if flag == "--" {
			return append(joined, args[i:]...)
		}
		match := shortVerbose.FindStringSubmatch(flag)
		if match != nil {
			flag, level = match[1], match[2]
		}
		if (match != nil || flag == "--verbose") && level == "" && i+1 < len(args) && number.MatchString(args[i+1]) {
			i++
			level = args[i]
		}
		if level != "" {
			flag += "=" + level
		}
		joined = append(joined, flag)
	}
	return joined
}
