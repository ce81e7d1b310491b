package server

import (
	"time"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/system"
)

const (
	logLibrary   = "gz-sim-log-system"
	playbackName = "gz::sim::systems::LogPlayback"
)

// registerLogs offers recording and playback. The server does both itself, since one comes
// after every system and outlasts a reset, and the other sets the clock. These only ask for them.
func registerLogs(registry *system.Registry) {
	registry.AddSystem(system.Definition{Filename: logLibrary, Name: "gz::sim::systems::LogRecord", New: func() system.System { return &logRecord{} }})
	registry.AddSystem(system.Definition{Filename: logLibrary, Name: playbackName, New: func() system.System {
		return refusal{problem.Place{}.Warningf("LogPlayback not loaded: it must be among the world's own plugins").Advise("use --playback")}
	}})
}

// logRecord is the LogRecord system.
type logRecord struct {
	events  *system.Events
	options statelog.Options
	// refusal is the server's answer.
	refusal error
}

// The events by which a LogRecord tells the server that it has come or gone.
type (
	logRecordStarted struct{ *logRecord }
	logRecordClosed  struct{ *logRecord }
)

func (l *logRecord) Configure(setup *system.Setup) error {
	params := setup.Params
	l.events, l.options = setup.Events, statelog.Options{
		Path: params.String("record_path", ""), Resources: params.Bool("record_resources", false),
		Compress: params.Bool("compress", false), CompressPath: params.String("compress_path", ""), Topics: params.Strings("record_topic"),
	}
	period := params.Float("record_period", 0)
	if !(period >= 0 && period < 1e9) {
		return params.Place("record_period").Errorf("<record_period> is %v", period).Advise("give the seconds between states, or 0 for every step")
	}
	l.options.Period = time.Duration(float64(period*1e9) + 0.5)
	if err := l.options.Validate(); err != nil {
		return err
	}
	system.Emit(l.events, logRecordStarted{l})
	return l.refusal
}

// Reset lets the log go on through it.
func (*logRecord) Reset(system.Step, *ecs.Store) {}

func (l *logRecord) Close() { system.Emit(l.events, logRecordClosed{l}) }

// logPlayback is the LogPlayback system of a world that is playing a log.
type logPlayback struct{}

func (logPlayback) Configure(setup *system.Setup) error {
	setup.Params.Skip("playback_path") // The server has read it.
	return nil
}

// refusal stands in for a system that cannot run here.
type refusal struct{ reason problem.Problem }

func (r refusal) Configure(*system.Setup) error { return r.reason }
