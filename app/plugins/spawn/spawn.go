// Package spawn is the Spawn plugin, which lets the user place what other plugins
// offer: a ghost follows the cursor, a click inserts it, and Esc cancels.
package spawn

import (
	"context"
	"errors"
	"os"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "Spawn", Load: load})
}

type spawner struct {
	host    plugin.Host
	service string
	// placing is nil unless the user is choosing a place.
	placing *item
	// requests counts requests and cancellations, so that one read too late is dropped.
	requests int
	// pointer is the last thing that the mouse did in the 3D view.
	pointer widgets.Pointer
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	s := &spawner{host: host, service: plugin.WorldTopic(host, "create/blocking"), pointer: widgets.Pointer{Action: widgets.Leave}}
	plugin.On(host, s.request)
	plugin.On(host, s.point)
	plugin.On(host, func(plugin.SceneChanged) { s.end() })
	host.OnKey(fyne.KeyEscape, s.end)
	host.OnClose(s.end)
	return nil, nil
}

// request reads the SDF in the background, since it may include files. Asking
// again for what is being placed cancels it.
func (s *spawner) request(request plugin.SpawnRequested) {
	again := s.placing != nil && s.placing.request == request
	s.end()
	if again {
		return
	}
	number := s.requests
	s.host.Go(func(context.Context) {
		loader := sdf.Loader{Finder: resource.NewFinder(os.Getenv)}
		document, problems := loader.Parse([]byte(request.SDF), "inserted SDF")
		s.host.Do(func() {
			if number != s.requests {
				return
			}
			if err := problems.Err(); err != nil {
				problem.Reporter(s.host.Report).All(problem.From(err, problem.Place{}))
				return
			}
			s.begin(newItem(request, document))
		})
	})
}

func (s *spawner) begin(thing *item) {
	switch {
	case thing == nil:
		s.host.Report(problem.Place{}.Errorf("only a model or a light can be inserted, not a world"))
	case s.host.Scene() == nil:
		s.host.Report(refusal(thing, "there is no 3D view to place it in").Advise("add one from the Plugins menu"))
	case !s.host.Node().Bus().HasService(s.service):
		s.host.Report(withoutUserCommands(thing))
	default:
		s.placing = thing
		s.host.Hint(thing.hint())
		s.host.Emit(plugin.Spawning{SDF: thing.request.SDF})
		s.point(plugin.ScenePointer{Pointer: s.pointer})
	}
}

func (s *spawner) end() {
	s.requests++
	if s.placing == nil {
		return
	}
	s.placing = nil
	if scene := s.host.Scene(); scene != nil {
		scene.HideGhost()
	}
	s.host.Hint("")
	s.host.Emit(plugin.Spawning{})
}

func (s *spawner) point(event plugin.ScenePointer) {
	if s.placing == nil && event.Action == widgets.Click {
		return // It must not be taken for a placing when the next request comes.
	}
	s.pointer = event.Pointer
	scene := s.host.Scene()
	if s.placing == nil || scene == nil {
		return
	}
	if event.Action == widgets.Leave {
		scene.HideGhost()
		return
	}
	hit := plugin.Aim(scene, event.X, event.Y)
	if event.Action == widgets.Click && event.Button == desktop.MouseButtonPrimary {
		s.pointer.Action = widgets.Hover
		s.insert(s.placing, s.placing.poseAt(hit, event.Modifiers&fyne.KeyModifierShift == 0))
		s.end()
		return
	}
	scene.ShowGhost(s.placing.ghostAt(hit))
}

func (s *spawner) insert(thing *item, pose spatial.Pose) {
	request := &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: thing.request.SDF}, Pose: msgs.NewPose(pose), AllowRenaming: true}
	transport.CallAsync(s.host.Node(), s.service, request, func(reply *msgs.Boolean, err error) {
		switch {
		case errors.Is(err, transport.ErrNoService):
			s.host.Report(withoutUserCommands(thing))
		case err != nil:
			s.host.Report(refusal(thing, err.Error()))
		case !reply.GetData():
			s.host.Report(refusal(thing, reason(reply)))
		}
	})
}

func refusal(thing *item, cause string) problem.Problem {
	return problem.Place{}.Errorf("the %s cannot be inserted: %s", thing.name, cause)
}

func withoutUserCommands(thing *item) problem.Problem {
	return refusal(thing, "the UserCommands system is not running").
		Advise("add gz-sim-user-commands-system to server.config or to the world")
}

func reason(reply *msgs.Boolean) string {
	for _, entry := range reply.GetHeader().GetData() {
		if entry.GetKey() == "error" {
			return strings.Join(entry.GetValue(), "; ")
		}
	}
	return "the server refused it"
}
