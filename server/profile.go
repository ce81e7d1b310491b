package server

import (
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/msgs"
)

// profileLease is how long steps are timed after a request for their profile.
const profileLease = 5 * time.Second

// profile times the steps, if the configuration or a recent request asks for that.
type profile struct {
	on    bool
	until time.Time // when the last request's lease ends
	total tally
	// answered is where things stood at the last request.
	answered tally
}

type tally struct {
	steps   uint64
	took    time.Duration
	systems map[*roster.Member]roster.Timing
}

// Profile says where the time of the steps so far has gone. It covers them all only
// if [Config.Profile] is set.
func (s *Server) Profile() *msgs.SystemProfile { return s.profileSince(tally{}) }

func (s *Server) setProfiling(on bool) {
	s.profile.on = on
	s.systems.SetTimed(on)
}

// countStep ends a step that was timed.
func (s *Server) countStep(began time.Time) {
	p := &s.profile
	p.total.steps++
	p.total.took += time.Since(began)
	if !s.config.Profile && began.After(p.until) {
		s.setProfiling(false)
	}
}

// answerProfile tells of the steps since the last request.
func (s *Server) answerProfile(_ *msgs.Empty, reply func(*msgs.SystemProfile)) {
	p := &s.profile
	answer := s.profileSince(p.answered)
	p.answered = tally{p.total.steps, p.total.took, map[*roster.Member]roster.Timing{}}
	for _, m := range s.systems.Members() {
		p.answered.systems[m] = roster.Timing{Total: m.Timing.Total, Stages: slices.Clone(m.Timing.Stages)}
	}
	p.until = time.Now().Add(profileLease)
	s.setProfiling(true)
	reply(answer)
}

func (s *Server) profileSince(then tally) *msgs.SystemProfile {
	steps := s.profile.total.steps - then.steps
	perStep := func(took time.Duration) float64 { return took.Seconds() / float64(max(steps, 1)) }
	answer := &msgs.SystemProfile{Steps: steps, StepSeconds: perStep(s.profile.total.took - then.took)}
	for _, m := range running(s.systems.Members()) {
		before := then.systems[m]
		entry := &msgs.SystemProfile_System{
			Name: m.Definition.Name, Filename: m.Definition.Filename, Title: m.Title(), Entity: m.EntityName,
			Seconds: perStep(m.Timing.Total - before.Total),
		}
		for i, stage := range m.Timing.Stages {
			if i < len(before.Stages) {
				stage.Total -= before.Stages[i].Total
			}
			entry.Stages = append(entry.Stages, &msgs.SystemProfile_Stage{Name: stage.Name, Seconds: perStep(stage.Total)})
		}
		answer.Systems = append(answer.Systems, entry)
	}
	return answer
}
