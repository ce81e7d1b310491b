package server

import (
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/internal/serverconfig"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// startSystems loads the world's systems, then the program's, then those of server.config.
func (s *Server) startSystems() {
	var requests []roster.Request
	for e := range component.Plugins.All(s.View()) {
		requests = append(requests, s.pluginsOf(e, roster.FromWorld)...)
	}
	requests = append(requests, s.match(s.programEntries(), roster.FromProgram)...)
	s.systems.Add(s.now, requests...)

	var rejected problem.List
	if s.world.Policies.IncludeServerConfigPlugins || len(requests) == 0 {
		rejected = s.reporter.during(func() {
			source, file, problems := serverconfig.Open(s.config.Getenv, s.playback != nil)
			problem.Reporter(s.reporter.report).All(problems)
			s.configSource, s.configFile = source, file.Path
			s.systems.Add(s.now, s.configRequests(file)...)
		})
	}
	s.auditSensors()
	s.announce(SystemsChange{Rejected: rejected})
}

func (s *Server) pluginsOf(e ecs.Entity, origin roster.Origin) []roster.Request {
	var requests []roster.Request
	for _, plugin := range component.Plugins.Of(s.View(), e) {
		requests = append(requests, roster.Request{Plugin: plugin, Entity: e, Origin: origin})
	}
	return requests
}

func (s *Server) programEntries() []serverconfig.Entry {
	var entries []serverconfig.Entry
	for i, info := range s.config.Plugins {
		element, ok := s.parameterElement(info.Parameters, fmt.Sprintf("(Config.Plugins[%d])", i))
		if !ok {
			continue
		}
		entries = append(entries, serverconfig.Entry{
			EntityName: info.EntityName, EntityType: info.EntityType,
			Plugin: sdf.Plugin{Filename: info.Filename, Name: info.Name, Element: element},
		})
	}
	return entries
}

func (s *Server) match(entries []serverconfig.Entry, origin roster.Origin) []roster.Request {
	var requests []roster.Request
	for _, entry := range entries {
		if target := entry.Target(s.View(), s.reporter.report); target != ecs.None {
			requests = append(requests, roster.Request{Plugin: entry.Plugin, Entity: target, Origin: origin})
		}
	}
	return requests
}

// configRequests returns what a server.config adds to the systems that the world
// and the program asked for.
func (s *Server) configRequests(file serverconfig.File) []roster.Request {
	var requests []roster.Request
	for _, request := range s.match(file.Entries, roster.FromConfig) {
		plugin := request.Plugin
		alreadyOnWorld := func(m *roster.Member) bool {
			return m.Running() && m.Origin != roster.FromConfig && m.Entity == s.worldEntity && sameLibrary(m.Plugin, plugin)
		}
		switch place := plugin.Element.Place(); {
		case slices.ContainsFunc(s.systems.Members(), alreadyOnWorld):
			s.reporter.report(place.Notef("%s is left out: the world has it already", plugin.Filename))
		case slices.ContainsFunc(requests, func(earlier roster.Request) bool { return sameRequest(earlier, request) }):
			s.reporter.report(place.Warningf("%s is listed twice with the same parameters, and is loaded once", plugin.Filename).
				Advise("remove one of the two"))
		default:
			requests = append(requests, request)
		}
	}
	return requests
}

func sameLibrary(a, b sdf.Plugin) bool {
	return system.LibraryName(a.Filename) == system.LibraryName(b.Filename)
}

// sameSystem reports whether two requests are for one system on one entity, whatever its parameters.
func sameSystem(a, b roster.Request) bool {
	return a.Entity == b.Entity && sameLibrary(a.Plugin, b.Plugin) && a.Plugin.Name == b.Plugin.Name
}

func sameRequest(a, b roster.Request) bool {
	return sameSystem(a, b) &&
		slices.EqualFunc(a.Plugin.Element.Children(""), b.Plugin.Element.Children(""), (*xmlfile.Element).Equal)
}

// followEntities starts the systems of new entities and closes those of removed ones.
func (s *Server) followEntities() {
	if !s.newEntities.Changed() {
		return
	}
	delta := s.newEntities.Take()
	if len(delta.Removed) > 0 {
		s.removeLooseJoints()
	}
	for _, e := range delta.Removed {
		if !s.isFromFile(e) {
			delete(s.idleSensors, e)
		}
	}
	var change SystemsChange
	orphaned := func(m *roster.Member) bool { return !s.entities.Exists(m.Entity) }
	change.Removed = describe(s.systems.Stop(orphaned))
	// A reset brings back the entities of the file, and their systems with them.
	s.systems.Remove(func(m *roster.Member) bool { return orphaned(m) && !s.isFromFile(m.Entity) })
	// The entities of the file have their systems already, also after a reset.
	isNew := func(e ecs.Entity) bool {
		_, created := slices.BinarySearch(delta.Created, e)
		return created && !s.isFromFile(e)
	}
	var requests []roster.Request
	for e := range component.Plugins.Changed(delta) {
		if isNew(e) {
			requests = append(requests, s.pluginsOf(e, roster.FromNewEntity)...)
		}
	}
	change.Added = describeRunning(s.systems.Add(s.now, requests...))
	for e := range component.Sensor.Changed(delta) {
		if isNew(e) {
			s.auditSensor(e)
		}
	}
	s.announceIfAny(change)
}

// removeLooseJoints removes the joints that have lost a link, as one of the world's does when a model goes.
func (s *Server) removeLooseJoints() {
	gone := func(link ecs.Entity) bool { return link != ecs.None && !s.entities.Exists(link) }
	for e, joint := range component.Joint.All(s.View()) {
		if gone(joint.Parent) || gone(joint.Child) {
			s.entities.Remove(e)
		}
	}
}

func (s *Server) isFromFile(e ecs.Entity) bool {
	return e <= s.pristine.Created[len(s.pristine.Created)-1]
}
