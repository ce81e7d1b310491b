package server

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// recording is the state of the server's one recorder.
type recording struct {
	// recorder is nil while nothing is being recorded.
	recorder *statelog.Recorder
	// asker is the LogRecord system in charge, if one is. Its log starts with the next step,
	// paused or not, so that merely checking a world leaves none.
	asker   *logRecord
	pending bool
}

// Recording returns the folder of the log that is being recorded, or nothing.
func (s *Server) Recording() string {
	if s.recording.recorder == nil {
		return ""
	}
	return s.recording.recorder.Folder()
}

func (s *Server) serveRecording(worldName string, events *system.Events) error {
	r := &s.recording
	system.On(events, func(started logRecordStarted) {
		if started.refusal = s.whyNotRecord(); started.refusal == nil {
			r.asker, r.pending = started.logRecord, true
		}
	})
	system.On(events, func(closed logRecordClosed) {
		if closed.logRecord == r.asker {
			s.stopRecording()
		}
	})
	service := "/world/" + worldName + "/log/control"
	return transport.Serve(s.commandNode, service, func(request *msgs.LogControl, reply func(*msgs.Boolean)) {
		path, err := s.controlRecording(request)
		answer := s.answer(service, err)
		if err == nil {
			answer.Header = &msgs.Header{}
			answer.Header.Add("path", path)
		}
		reply(answer)
	})
}

func (s *Server) whyNotRecord() error {
	switch {
	case s.playback != nil:
		return errors.New("a log that is being played cannot be recorded")
	case s.recording.recorder != nil || s.recording.pending:
		return errors.New("the world is being recorded already")
	}
	return nil
}

// controlRecording returns the path of the log that has started or stopped.
func (s *Server) controlRecording(request *msgs.LogControl) (string, error) {
	switch {
	case request.GetStart() == request.GetStop() || request.GetPaused():
		return "", errors.New("ask for either start or stop; a recording pauses only with the world")
	case request.GetStop() && s.recording.recorder == nil:
		return "", errors.New("nothing is being recorded")
	case request.GetStop():
		return s.stopRecording(), nil
	}
	if err := s.whyNotRecord(); err != nil {
		return "", err
	}
	options := statelog.Options{Path: request.GetBasePath(), Resources: slices.Contains([]string{"true", "1"}, request.GetRecordResources())}
	for _, entry := range request.GetHeader().GetData() {
		if entry.GetKey() == "topics" {
			options.Topics = append(options.Topics, entry.GetValue()...)
		}
	}
	err := s.startRecording(options)
	return s.Recording(), err
}

// recordAsConfigured starts the log that the config asks for, whose options beat a LogRecord's.
func (s *Server) recordAsConfigured() error {
	if s.config.Record == nil {
		return nil
	}
	options := *s.config.Record
	if asker := s.recording.asker; asker != nil {
		given := asker.options
		if options.Path == "" {
			options.Path, options.CompressPath = given.Path, cmp.Or(options.CompressPath, given.CompressPath)
		}
		options.Period, options.Topics = cmp.Or(options.Period, given.Period), slices.Concat(given.Topics, options.Topics)
		options.Resources, options.Compress = options.Resources || given.Resources, options.Compress || given.Compress
	}
	s.recording = recording{}
	return s.startRecording(options)
}

func (s *Server) startRecording(options statelog.Options) (err error) {
	if s.recording.recorder, err = statelog.Record(options, s.logSetup(), s.config.Getenv); err == nil {
		s.reporter.report(problem.Place{File: s.Recording()}.Notef("recording has started"))
		s.telemetry.hurry()
	}
	return err
}

func (s *Server) logSetup() *system.Setup {
	worldName, _ := transport.RepairName(s.world.Name)
	return &system.Setup{
		Entities: &s.entities, Node: s.commandNode, Loader: s.loader, Report: s.reporter.report,
		WorldName: worldName, SimTime: s.now.SimTime,
	}
}

// stopRecording returns where the log is, if there was one.
func (s *Server) stopRecording() (path string) {
	if recorder := s.recording.recorder; recorder != nil {
		path = recorder.Close()
		s.telemetry.hurry()
	}
	s.recording = recording{}
	return path
}

func (s *Server) recordBeforeStep() {
	r := &s.recording
	if r.pending {
		r.pending = false
		problem.Reporter(s.reporter.report).All(problem.From(s.startRecording(r.asker.options), problem.Place{}))
	}
	if r.recorder != nil {
		r.recorder.BeforeStep()
	}
}

func (s *Server) recordAfterStep() {
	if recorder := s.recording.recorder; recorder != nil {
		if recorder.AfterStep(s.now); recorder.Failed() {
			s.stopRecording()
		}
	}
}
