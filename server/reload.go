package server

import (
	"slices"

	"github.com/pergola-sim/pergola/server/filewatch"
	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/problem"
)

// watchConfig signals on the channel when server.config may have changed.
func (s *Server) watchConfig() (changed <-chan struct{}, stop func()) {
	if s.configSource == nil {
		return nil, func() {}
	}
	signal := make(chan struct{}, 1)
	notify := func() {
		select {
		case signal <- struct{}{}:
		default:
		}
	}
	watcher, err := filewatch.Watch(s.configSource.Paths(), notify)
	if err != nil {
		s.reporter.report(problem.Place{File: s.configFile}.Warningf("changes to this file will not be noticed: %v", err).
			Advise("start again after editing it"))
		return nil, func() {}
	}
	notify() // the file may have been saved between New and now
	return signal, func() { watcher.Close() }
}

// reload reads server.config again and applies the difference. It is called between steps.
func (s *Server) reload() {
	if !s.configSource.Changed() {
		return
	}
	var change SystemsChange
	rejected := s.reporter.during(func() {
		file, problems, usable := s.configSource.Reload()
		problem.Reporter(s.reporter.report).All(problems)
		if usable {
			s.configFile = file.Path
			change = s.replaceConfigSystems(s.configRequests(file))
		}
	})
	change.Reloaded, change.Rejected = true, rejected
	s.announce(change)
	if len(change.Removed) > 0 {
		s.auditSensors()
	}
}

// replaceConfigSystems leaves unchanged systems alone, closes those no longer
// wanted, and then starts the new and the changed.
func (s *Server) replaceConfigSystems(requests []roster.Request) (change SystemsChange) {
	members := make([]*roster.Member, len(requests))
	for i, request := range requests {
		for _, m := range s.systems.Members() {
			if m.Origin == roster.FromConfig && m.Running() && sameRequest(m.Request, request) {
				members[i] = m
			}
		}
	}
	stopped := s.systems.Remove(func(m *roster.Member) bool {
		return m.Origin == roster.FromConfig && !slices.Contains(members, m)
	})
	for i, request := range requests {
		if members[i] != nil {
			continue
		}
		started := s.systems.Add(s.now, request)
		members[i] = started[0]
		if !started[0].Running() {
			continue
		}
		if at := slices.IndexFunc(stopped, func(m *roster.Member) bool { return sameSystem(m.Request, request) }); at >= 0 {
			stopped = slices.Delete(stopped, at, at+1)
			change.Restarted = append(change.Restarted, describe(started)...)
		} else {
			change.Added = append(change.Added, describe(started)...)
		}
	}
	s.systems.Order(members)
	change.Removed = describe(stopped)
	return change
}
