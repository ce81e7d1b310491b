package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/parameters"
	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// serveWorld offers the services that tell about the world and its systems.
func (s *Server) serveWorld(worldName string, registry *system.Registry, loader sdf.Loader) error {
	node, prefix := s.commandNode, "/world/"+worldName
	return errors.Join(
		transport.Serve(node, "/gazebo/worlds", func(_ *msgs.Empty, reply func(*msgs.StringMsg_V)) {
			reply(&msgs.StringMsg_V{Data: []string{worldName}})
		}),
		transport.Serve(node, prefix+"/gui/info", func(_ *msgs.Empty, reply func(*msgs.GUI)) { reply(describeGUI(s.world)) }),
		transport.Serve(node, prefix+"/generate_world_sdf", s.generateWorld(loader)),
		transport.Serve(node, prefix+"/system/info", func(_ *msgs.Empty, reply func(*msgs.EntityPlugin_V)) {
			offered := &msgs.EntityPlugin_V{}
			for _, filename := range registry.Libraries() {
				offered.Plugins = append(offered.Plugins, &msgs.Plugin{Filename: filename})
			}
			reply(offered)
		}),
		transport.Serve(node, prefix+"/system/loaded", func(_ *msgs.Empty, reply func(*msgs.EntityPlugin_V)) {
			loaded := &msgs.EntityPlugin_V{}
			for _, info := range describeRunning(s.systems.Members()) {
				loaded.Plugins = append(loaded.Plugins, &msgs.Plugin{Filename: info.Filename, Name: info.Name})
			}
			reply(loaded)
		}),
		transport.Serve(node, prefix+"/system/profile", s.answerProfile),
		transport.Serve(node, prefix+"/entity/system/add", func(request *msgs.EntityPlugin_V, reply func(*msgs.Boolean)) {
			reply(&msgs.Boolean{Data: s.addSystems(request, problem.Place{File: prefix + "/entity/system/add"})})
		}),
		parameters.Serve(node, prefix),
	)
}

func describeGUI(world *sdf.World) *msgs.GUI {
	// The header holds the other elements of the world that shape a window.
	gui := &msgs.GUI{Header: &msgs.Header{}}
	for _, name := range []string{"gz:policies", "scene"} {
		if element := world.Element.Child(name); element != nil {
			gui.Header.Data = append(gui.Header.Data, &msgs.Header_Map{Key: name, Value: []string{element.String()}})
		}
	}
	if at := slices.IndexFunc(world.Plugins, isPlayback); at >= 0 {
		gui.Header.Add("plugin", world.Plugins[at].Element.String())
	}
	for _, element := range world.GUI.Children("plugin") {
		plugin := &msgs.Plugin{}
		plugin.Filename, _ = element.Attr("filename")
		plugin.Name, _ = element.Attr("name")
		var inner strings.Builder
		for _, child := range element.Children("") {
			inner.WriteString(child.String() + "\n")
		}
		plugin.Innerxml = inner.String()
		gui.Plugin = append(gui.Plugin, plugin)
	}
	return gui
}

// addSystems reports whether every system that was asked for now runs.
func (s *Server) addSystems(request *msgs.EntityPlugin_V, place problem.Place) bool {
	target := s.worldEntity
	if id := request.GetEntity().GetId(); id != 0 {
		target = ecs.Entity(id)
	} else if name := request.GetEntity().GetName(); name != "" && name != s.world.Name {
		target = component.FindAnywhere(s.View(), component.Name, name)
	}
	if !s.entities.Exists(target) {
		s.reporter.report(place.Errorf("no system is added: there is no entity {%v}", request.GetEntity()))
		return false
	}
	var requests []roster.Request
	for _, plugin := range request.GetPlugins() {
		if element, ok := s.parameterElement(plugin.GetInnerxml(), place.File); ok {
			requests = append(requests, roster.Request{
				Plugin: sdf.Plugin{Filename: plugin.GetFilename(), Name: plugin.GetName(), Element: element},
				Entity: target, Origin: roster.FromNewEntity, ByService: true,
			})
		}
	}
	asked := s.systems.Add(s.now, requests...)
	// One that is refused is forgotten, or each reset would try it again.
	s.systems.Remove(func(m *roster.Member) bool { return !m.Running() && slices.Contains(asked, m) })
	added := describeRunning(asked)
	s.announceIfAny(SystemsChange{Added: added})
	return len(added) == len(request.GetPlugins())
}

// parameterElement makes a <plugin> of parameters that came as text, or reports why it cannot.
func (s *Server) parameterElement(parameters, source string) (*xmlfile.Element, bool) {
	document, err := xmlfile.Parse(fmt.Appendf(nil, "<plugin>%s</plugin>", parameters), source)
	if err != nil {
		problem.Reporter(s.reporter.report).All(problem.From(err, problem.Place{File: source}))
		return nil, false
	}
	return document.Roots()[0], true
}
