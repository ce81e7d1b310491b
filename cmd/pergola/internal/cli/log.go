package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
)

func newLogCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "log",
		Short: "Describe or export a log, or record and play topics as `gz log` does",
		Long: "Describe a log that Pergola or Gazebo recorded, or export it as CSV. LOG is its folder or its zip file.\n" +
			"To record a world, use `pergola sim --record`; to play one, `pergola sim --playback LOG`.",
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to do: info, export, record or playback")
		},
	}
	command.AddCommand(newLogInfoCommand(), newLogExportCommand(), newLogRecordCommand(), newLogPlaybackCommand())
	return command
}

func withLog(command *cobra.Command, path string, use func(*statelog.Log) error) error {
	log, err := statelog.Open(command.Context(), path, func(p problem.Problem) { fmt.Fprintln(command.ErrOrStderr(), p) })
	if err != nil {
		return failed(err)
	}
	defer log.Close()
	return failed(use(log))
}

func newLogInfoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "info LOG",
		Short: "Print a log's span, models and topics, and check it for damage",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return withLog(command, args[0], func(log *statelog.Log) error {
				info, err := log.Info(command.Context())
				if err != nil {
					return err
				}
				return printLogInfo(command.OutOrStdout(), info)
			})
		},
	}
}

func printLogInfo(to io.Writer, info statelog.Info) error {
	const enoughModels = 20
	format := "Gazebo's"
	if info.Format > 0 {
		format = fmt.Sprintf("Gazebo's, with Pergola's additions of version %d", info.Format)
	}
	models := strings.Join(info.Models[:min(len(info.Models), enoughModels)], ", ")
	if more := len(info.Models) - enoughModels; more > 0 {
		models += fmt.Sprintf(" and %d more", more)
	}
	seconds := func(nanoseconds int64) string {
		return strconv.FormatFloat(float64(nanoseconds)/1e9, 'f', -1, 64) + " s"
	}
	end := seconds(int64(info.End))
	if info.Damaged {
		end += ", where the damage begins"
	}
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "World\t%s\nFormat\t%s\nStart\t%s\nEnd\t%s\nDuration\t%s\nSize\t%.2f MB\nModels\t%s\n\nTopic\tType\tMessages\n",
		printable(cmp.Or(info.World, "none")), format, seconds(int64(info.Start)), end, seconds(int64(info.End-info.Start)),
		float64(info.Bytes)/1e6, printable(cmp.Or(models, "none")))
	for _, topic := range info.Topics {
		fmt.Fprintf(table, "%s\t%s\t%d\n", printable(topic.Name), printable(topic.Type), topic.Messages)
	}
	return table.Flush()
}

// printable keeps a name in someone else's log from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func newLogExportCommand() *cobra.Command {
	var selection statelog.Selection
	var output string
	var poses, joints bool
	var from, to, period float64
	command := &cobra.Command{
		Use:   "export [flags] LOG",
		Short: "Write a log's poses and joint values as CSV",
		Long: "Write CSV with a row for each model, actor, link and joint axis at each recorded time.\n" +
			"Poses are in the world frame. What is static has a row at the start, and whenever it is moved.",
		Example: `  pergola log export run -o run.csv
  pergola log export run.zip --joints --entity rover --period 0.1`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var errs [3]error
			selection.From, errs[0] = readSeconds("from", from)
			selection.To, errs[1] = readSeconds("to", to)
			selection.Period, errs[2] = readSeconds("period", period)
			selection.NoPoses, selection.NoJoints = joints && !poses, poses && !joints
			if err := cmp.Or(errs[:]...); err != nil {
				return err
			}
			if command.Flags().Changed("to") {
				if selection.To = max(selection.To, 1); to < from {
					return errors.New("--to is before --from")
				}
			}
			return withLog(command, args[0], func(log *statelog.Log) error {
				return writeOutput(output, command.OutOrStdout(), func(w io.Writer) error { return log.Export(command.Context(), w, selection) })
			})
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&output, "output", "o", standardOutput, "write to `FILE`; - is standard output")
	flags.BoolVar(&poses, "poses", false, "write only poses")
	flags.BoolVar(&joints, "joints", false, "write only joint values")
	flags.StringArrayVar(&selection.Names, "entity", nil, "write only `NAME`, such as rover or rover::wheel, and what is in it; repeatable")
	flags.Float64Var(&from, "from", 0, "begin at `SECONDS` of simulated time")
	flags.Float64Var(&to, "to", 0, "end at `SECONDS` of simulated time")
	flags.Float64Var(&period, "period", 0, "leave at least `SECONDS` between the rows of an entity")
	return command
}

func writeOutput(path string, stdout io.Writer, write func(io.Writer) error) error {
	if path == standardOutput {
		return write(stdout)
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".tlog" || extension == ".zip" {
		return problem.Place{File: path}.Errorf("CSV is not written where it could replace a log").Advise("give a name that ends in .csv")
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return writeFile(path, write) // A device, a pipe or a link is written through.
	}
	// An export that fails or is interrupted leaves the last one as it was.
	draft := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	defer os.Remove(draft)
	if err := writeFile(draft, write); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	return cmp.Or(write(buffered), buffered.Flush(), file.Close())
}
