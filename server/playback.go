package server

import (
	"context"
	"errors"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const minSpeed, maxSpeed = 0.001, 1000

// playback is the state of a server that plays a log.
type playback struct {
	log *statelog.Log
	// player is nil until the systems have started.
	player *statelog.Player
	speed  float64
}

// openWorld loads the world, and opens the log that the config or the world asks for.
func (s *Server) openWorld(ctx context.Context) (err error) {
	if path := s.config.Playback; path != "" {
		if err := s.openLog(ctx, path); err != nil {
			return err
		}
		// What is wrong with a recorded <scene> was said when it was recorded.
		quiet := func(problem.Problem) {}
		if s.world, err = loadWorld(Config{SDF: playbackWorld(path, s.playback.log.WorldSDF())}, s.loader, quiet); err != nil {
			s.world, err = loadWorld(Config{SDF: playbackWorld(path, "")}, s.loader, quiet)
		}
		return err
	}
	if s.world, err = loadWorld(s.config, s.loader, s.reporter.report); err != nil {
		return err
	}
	at := slices.IndexFunc(s.world.Plugins, isPlayback)
	if at < 0 {
		return nil
	}
	element := s.world.Plugins[at].Element
	if path := element.Child("playback_path").Text(); path != "" && s.config.Record == nil {
		return s.openLog(ctx, path)
	}
	return problem.List{element.Place().Errorf("LogPlayback needs a <playback_path>, and cannot be recorded")}
}

func isPlayback(p sdf.Plugin) bool {
	return system.LibraryName(p.Filename) == logLibrary && strings.HasSuffix(strings.TrimSpace(p.Name), "::LogPlayback")
}

func (s *Server) openLog(ctx context.Context, path string) error {
	log, err := statelog.Open(ctx, path, s.reporter.report)
	if err != nil {
		return err
	}
	s.playback = &playback{log: log, speed: 1}
	return log.CheckWorld()
}

// playbackWorld is empty but for the sky and the ambient light of the one that was recorded.
func playbackWorld(path, recorded string) string {
	var scene string
	if document, err := xmlfile.Parse([]byte(recorded), path); err == nil {
		scene = document.Roots()[0].Child("scene").String()
	}
	return fmt.Sprintf(`<sdf version="1.12"><world name=%q>%s<plugin filename=%q name=%q><playback_path>%s</playback_path></plugin></world></sdf>`,
		defaultWorldName, scene, logLibrary, playbackName, html.EscapeString(path))
}

func (s *Server) servePlayback(worldName string) error {
	if s.playback != nil {
		s.registry.AddSystem(system.Definition{Filename: logLibrary, Name: playbackName, New: func() system.System { return logPlayback{} }})
		s.registry.AddSystem(system.Definition{Filename: physicsLibrary, Name: "gz::sim::systems::Physics", New: func() system.System {
			return refusal{problem.Place{}.Warningf("Physics not loaded: the log says where things are")}
		}})
	}
	s.telemetry.extend = s.describeLogs
	service := "/world/" + worldName + "/playback/control"
	return transport.Serve(s.commandNode, service, func(request *msgs.LogPlaybackControl, reply func(*msgs.Boolean)) {
		reply(s.answer(service, s.controlPlayback(request)))
	})
}

// startLogs starts playing or recording, once the systems have started.
func (s *Server) startLogs() error {
	if s.playback == nil {
		return s.recordAsConfigured()
	}
	s.followEntities()
	s.playback.player = s.playback.log.Play(s.logSetup())
	s.newEntities.Skip()
	s.setSpeed(1)
	s.seek(s.config.InitialSimTime)
	return nil
}

// closeLogs ends playing or recording.
func (s *Server) closeLogs() {
	s.stopRecording()
	if p := s.playback; p != nil {
		if p.player != nil {
			p.player.Close()
		}
		p.log.Close()
	}
}

// describeLogs adds to the statistics what is being played or recorded.
func (s *Server) describeLogs(stats *msgs.WorldStatistics) {
	if recorder := s.recording.recorder; recorder != nil {
		stats.Header = &msgs.Header{}
		stats.Header.Add("recording", recorder.Folder())
		stats.Header.Add("recorded", strconv.FormatFloat(recorder.Length().Seconds(), 'f', 3, 64))
	}
	if p := s.playback; p != nil {
		start, end := p.player.Span()
		stats.LogPlaybackStats = &msgs.LogPlaybackStatistics{Header: &msgs.Header{}, StartTime: msgs.NewTime(start), EndTime: msgs.NewTime(end)}
		stats.LogPlaybackStats.Header.Add("speed", strconv.FormatFloat(p.speed, 'g', -1, 64))
	}
}

// controlPlayback follows Gazebo, and adds the speed, steps back, and forward.
func (s *Server) controlPlayback(request *msgs.LogPlaybackControl) error {
	if s.playback == nil {
		return errors.New("no log is being played; start with --playback")
	}
	if text, given := request.GetHeader().Lookup("speed"); given {
		speed, err := strconv.ParseFloat(text, 64)
		if err != nil || !(speed >= minSpeed && speed <= maxSpeed) {
			return fmt.Errorf("the speed is %.20q; give a number from %v to %v", text, minSpeed, maxSpeed)
		}
		s.setSpeed(speed)
	}
	start, end := s.playback.player.Span()
	steps := request.GetMultiStep()
	switch {
	case request.GetSeek() != nil:
		s.seek(request.GetSeek().Duration())
	case request.GetRewind():
		s.seek(start)
	case request.GetForward():
		s.seek(end)
	case steps < 0:
		s.seek(s.now.SimTime + time.Duration(steps)*min(s.stepSize(), time.Second))
	case !request.GetPause():
		s.replayIfEnded()
	}
	s.pace(&msgs.WorldControl{Pause: request.GetPause(), MultiStep: uint32(max(0, steps))})
	return nil
}

// setSpeed slows a log by spacing its steps. It hastens one by making them longer: see playOn.
func (s *Server) setSpeed(speed float64) {
	physics := component.Physics.Of(&s.entities, s.worldEntity)
	s.playback.speed, physics.RealTimeFactor = speed, min(speed, 1)
	component.Physics.Set(&s.entities, s.worldEntity, physics)
}

func (s *Server) seek(to time.Duration) {
	s.followEntities()
	s.now = system.Step{SimTime: s.playback.player.Seek(to)}
	s.newEntities.Skip() // The log's sensors and plugins have had their run.
	s.control.cancelSteps()
	s.telemetry.reset()
}

func (s *Server) logHasEnded() bool {
	if s.playback == nil {
		return false
	}
	_, end := s.playback.player.Span()
	return s.now.SimTime >= end
}

func (s *Server) replayIfEnded() {
	if s.logHasEnded() {
		s.seek(0)
	}
}

// playOn brings the entities to the step's time, and pauses at the end of the log.
func (s *Server) playOn() {
	if speed := s.playback.speed; speed > 1 && !s.control.paused {
		s.now.SimTime += time.Duration(float64(s.now.Dt) * (speed - 1))
		if until := s.control.pauseAt; until > 0 {
			s.now.SimTime = min(s.now.SimTime, until)
		}
	}
	s.followEntities()
	s.now.SimTime = s.playback.player.Advance(s.now.SimTime)
	s.newEntities.Skip()
	if !s.now.Paused && s.logHasEnded() {
		if s.control.pendingSteps > 1 || s.control.pauseAt > s.now.SimTime {
			s.control.cancelSteps()
		}
		s.control.paused = true
		s.telemetry.hurry()
	}
}
