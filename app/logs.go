package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/statelog"
)

const (
	recentLogs = 8
	// logsLookedAt bounds the search for those, as Gazebo leaves a folder after every run, recorded or not.
	logsLookedAt = 100
)

func (s *shell) logCommands() []plugin.Command {
	commands := []plugin.Command{{Menu: plugin.FileMenu, Section: "Logs", Label: "Open a log…", Run: s.chooseLog}}
	folder := s.logFolder()
	entries, _ := os.ReadDir(folder) // There may be none yet.
	for _, entry := range slices.Backward(entries[max(0, len(entries)-logsLookedAt):]) {
		if path := filepath.Join(folder, entry.Name()); len(commands) <= recentLogs && isLog(path) {
			commands = append(commands, plugin.Command{
				Menu: plugin.FileMenu, Section: "Logs", Submenu: "Recent logs", Label: logName(path), Run: func() { s.openFile(path) },
			})
		}
	}
	return commands
}

func (s *shell) logFolder() string {
	folder, _ := statelog.DefaultFolder(s.Getenv) // With no home there is none.
	return folder
}

func (s *shell) chooseLog() {
	folder := s.logFolder()
	if _, err := os.Stat(folder); err != nil {
		folder = "."
	}
	s.chooseFile("Open a log: its "+statelog.FileName+" or its zip file", folder, ".tlog", ".zip")
}

// awaitLogs gives the worlds that have been closed time to finish their logs, as one of those may be about to be played.
func awaitLogs(ctx context.Context, replaced []*outcome) {
	ctx, cancel := context.WithTimeout(ctx, stopDeadline)
	defer cancel()
	for _, ended := range replaced {
		select {
		case <-ended.stopped:
		case <-ctx.Done():
		}
	}
}

// playsLog takes a nil world for the first one, which has yet to load.
func (s *shell) playsLog(world *sdf.World) bool {
	if world == nil {
		return s.options.Server.Playback != ""
	}
	return slices.ContainsFunc(world.Plugins, func(p sdf.Plugin) bool { return strings.HasSuffix(p.Name, "::LogPlayback") })
}

func isLog(path string) bool {
	_, err := os.Stat(filepath.Join(path, statelog.FileName))
	return err == nil || slices.Contains([]string{".tlog", ".zip"}, strings.ToLower(filepath.Ext(path)))
}

// logName is that of a log's folder, or the date and time that it stands for.
func logName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if filepath.Base(path) == statelog.FileName {
		path = filepath.Dir(path)
	}
	if recorded, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(filepath.Base(path), ".zip")); err == nil {
		return "Log of " + recorded.Format("2 Jan 2006, 15:04:05")
	}
	return filepath.Base(path)
}
