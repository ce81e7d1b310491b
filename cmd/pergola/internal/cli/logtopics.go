package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/statelog"
)

const patternUsage = "take the topics whose whole names match `REGEX`"

func wholeNames(pattern string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, fmt.Errorf("--pattern: %w", err)
	}
	return regexp.Compile("^(?:" + pattern + ")$")
}

func newLogRecordCommand() *cobra.Command {
	var file, pattern string
	var force bool
	command := &cobra.Command{
		Use:   "record [flags]",
		Short: "Record the topics of any running program, until Ctrl-C",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			topics, err := wholeNames(pattern)
			if err != nil {
				return err
			}
			if file == "" {
				file = time.Now().Format("20060102_150405") + ".tlog"
			}
			return withClient(command, func(ctx context.Context, c *client) error {
				count, err := statelog.RecordTopics(ctx, c.bus, topics, file, force)
				if err == nil {
					fmt.Fprintf(c.stderr, "%s: %d messages\n", file, count)
				}
				return err
			})
		},
	}
	command.Flags().StringVar(&file, "file", "", "write to `FILE`; the default is named after the date and time")
	command.Flags().BoolVar(&force, "force", false, "replace FILE, if it is a log")
	command.Flags().StringVar(&pattern, "pattern", ".+", patternUsage)
	new(verbosity).addFlag(command)
	return command
}

func newLogPlaybackCommand() *cobra.Command {
	var file, pattern string
	var remaps []string
	var wait uint32
	var fast bool
	command := &cobra.Command{
		Use:   "playback --file LOG [flags]",
		Short: "Publish a log's topics at the pace at which they came",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			how := statelog.Broadcast{Renames: map[string]string{}, Wait: time.Duration(wait) * time.Millisecond, Fast: fast}
			if how.Topics, err = wholeNames(pattern); err != nil {
				return err
			}
			for _, remap := range remaps {
				from, to, _ := strings.Cut(remap, ":=")
				if how.Renames[from] = to; to == "" {
					return fmt.Errorf("--remap is %q; write FROM:=TO", remap)
				}
			}
			if file == "" {
				return errors.New("give the log with --file")
			}
			return withClient(command, func(ctx context.Context, c *client) error {
				log, err := statelog.Open(ctx, file, c.report)
				if err != nil {
					return err
				}
				defer log.Close()
				return c.delivering(func() error { return log.PublishTopics(ctx, c.node, how) })
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&file, "file", "", "play `LOG`")
	flags.StringVar(&pattern, "pattern", ".+", patternUsage)
	flags.StringArrayVar(&remaps, "remap", nil, "publish a topic under another name, as `FROM:=TO`; repeatable")
	flags.Uint32Var(&wait, "wait", 1000, "give subscribers `MILLISECONDS` to connect")
	flags.BoolVarP(&fast, "fast", "f", false, "leave no time between messages")
	new(verbosity).addFlag(command)
	return command
}
