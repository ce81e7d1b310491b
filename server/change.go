package server

import (
	"slices"

	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// SystemInfo describes a system that is or was loaded.
type SystemInfo struct {
	// Title is a short name for people, such as "Physics".
	Title          string
	Filename, Name string
	// Entity is the scoped name of what the system is attached to, or empty for the world.
	Entity string
	// Place is the <plugin> element that asked for the system.
	Place problem.Place
}

// SystemsChange says which systems run, and what has just happened to them. The
// first one of a server has nothing under Added.
type SystemsChange struct {
	// ConfigFile is the server.config in use, or empty if the world's policy shuts it out.
	ConfigFile string
	// Loaded holds every running system, in load order.
	Loaded                    []SystemInfo
	Added, Removed, Restarted []SystemInfo
	// Reloaded means that server.config was saved. Systems also come and go with
	// their models, on request, by failing and at a reset.
	Reloaded bool
	// Rejected holds what was wrong with server.config, at the start or on a reload. Each was also reported.
	Rejected problem.List
}

// Has reports whether a built-in system runs. It takes the middle of the
// filename: "physics" for gz-sim-physics-system.
func (c SystemsChange) Has(name string) bool {
	return slices.ContainsFunc(c.Loaded, func(info SystemInfo) bool {
		return system.LibraryName(info.Filename) == "gz-sim-"+name+"-system"
	})
}

func (s *Server) announce(change SystemsChange) {
	if s.config.OnSystems != nil {
		s.config.OnSystems(s.complete(change))
	}
}

func (s *Server) announceIfAny(change SystemsChange) {
	if len(change.Added)+len(change.Removed) > 0 {
		s.announce(change)
	}
}

// complete fills in the part of a change that says how things now stand.
func (s *Server) complete(change SystemsChange) SystemsChange {
	change.ConfigFile, change.Loaded = s.configFile, describeRunning(s.systems.Members())
	return change
}

func describe(members []*roster.Member) []SystemInfo {
	var infos []SystemInfo
	for _, m := range members {
		infos = append(infos, SystemInfo{
			Title: m.Title(), Filename: m.Definition.Filename, Name: m.Definition.Name,
			Entity: m.EntityName, Place: m.Plugin.Element.Place(),
		})
	}
	return infos
}

func describeRunning(members []*roster.Member) []SystemInfo { return describe(running(members)) }

func running(members []*roster.Member) []*roster.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m *roster.Member) bool { return !m.Running() })
}

func without(members, others []*roster.Member) []*roster.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m *roster.Member) bool { return slices.Contains(others, m) })
}
