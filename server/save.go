package server

import (
	"strings"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/worldtext"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

// generateWorld returns the handler of generate_world_sdf. The header key "path" names
// the file that the text is for; the reply's header has each "warning" and "error".
// With the key "locate" the reply is just the world's own file, if it has one.
func (s *Server) generateWorld(loader sdf.Loader) func(*msgs.SdfGeneratorConfig, func(*msgs.StringMsg)) {
	loader.Finder = loader.Finder.Offline(func() {})
	return func(request *msgs.SdfGeneratorConfig, reply func(*msgs.StringMsg)) {
		if _, asked := request.GetHeader().Lookup("locate"); asked {
			reply(&msgs.StringMsg{Data: worldtext.File(s.View())})
			return
		}
		s.removeLooseJoints() // Their model may have gone in the last step.
		options := worldtext.Options{Loaded: s.world, FirstFactor: s.firstFactor, Loader: loader, Expand: func(model string) bool {
			if choice := request.GetOverrideEntityGenConfigs()[model].GetExpandIncludeTags(); choice != nil {
				return choice.GetData()
			}
			return request.GetGlobalEntityGenConfig().GetExpandIncludeTags().GetData()
		}}
		unsaved := s.unsavedSystems()
		if options.Path, _ = request.GetHeader().Lookup("path"); options.Path == "" {
			reply(writeWorld(s.View(), options, unsaved))
			return
		}
		go func(snapshot *ecs.Delta) { // The world need not wait for a save.
			var entities ecs.Store
			entities.Apply(snapshot)
			reply(writeWorld(entities.View(), options, unsaved))
		}(s.View().Snapshot())
	}
}

func (s *Server) unsavedSystems() (warnings problem.List) {
	for _, m := range s.systems.Members() {
		if m.ByService && m.Running() {
			warnings.Add(problem.Place{}.Warningf("%s is not saved: it was added by a service, and needs a <plugin> in the file", m.Title()).About(m.EntityName))
		}
	}
	return warnings
}

func writeWorld(view ecs.View, options worldtext.Options, known problem.List) (reply *msgs.StringMsg) {
	reply = &msgs.StringMsg{Header: &msgs.Header{}}
	defer func() { // This may run where the server cannot catch a panic, and the edits must outlive it.
		if value := recover(); value != nil {
			reply.Header.Add("error", problem.Place{}.Errorf("writing the world failed: %v", value).Message)
		}
	}()
	text, problems := worldtext.Write(view, options)
	reply.Data = text
	for _, p := range append(problems, known...) {
		key := "warning"
		if p.Severity == problem.Error {
			key = "error"
		}
		reply.Header.Add(key, strings.TrimPrefix(p.Entity+": ", ": ")+p.Explanation())
	}
	return reply
}
