// Package spawn is the Spawn plugin, which lets the user place what other plugins
// offer: a ghost follows the cursor, a click inserts it, and Esc cancels.
package spawn

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{Filename: "Spawn", Summary: "Place what is inserted or pasted", Group: plugin.BehindGroup, Load: load})
}

type spawner struct {
	host plugin.Host
	// current is the request being carried out, if stopReading is not nil.
	current     plugin.SpawnRequested
	stopReading context.CancelFunc
	// placing is nil until what was asked for has been read.
	placing *item
	// pointer is the last thing that the mouse did in the 3D view.
	pointer widgets.Pointer
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	s := &spawner{host: host, pointer: widgets.Pointer{Action: widgets.Leave}}
	plugin.On(host, s.request)
	plugin.On(host, s.paste)
	plugin.On(host, s.point)
	plugin.On(host, func(plugin.SceneChanged) { s.end() })
	host.OnKey(fyne.KeyEscape, s.end)
	host.OnClose(s.end)
	return nil, nil
}

// request reads the thing in the background, since that may take a download.
// Asking again for the same cancels it.
func (s *spawner) request(request plugin.SpawnRequested) {
	again := s.current == request
	if s.end(); again {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	s.current, s.stopReading = request, stop
	s.host.Emit(plugin.Spawning{Request: request})
	if request.URI != "" {
		s.host.Hint("Fetching " + filepath.Base(request.URI) + "… Esc to cancel")
	}
	finder := resource.NewFinder(s.host.Getenv).WithFuel(ctx, s.host.Fuel())
	s.host.Go(func(context.Context) {
		thing, err := readItem(finder, request)
		s.host.Do(func() {
			if ctx.Err() == nil {
				s.begin(thing, err)
			}
		})
	})
}

func (s *spawner) paste(request plugin.PasteRequested) {
	s.end()
	thing := &item{name: "copy"}
	if scene := s.host.Scene(); scene != nil && len(request.Entities) > 0 {
		thing = copiesOf(s.host.Entities(), scene, request.Entities)
	} else if scene != nil {
		return
	}
	s.stopReading = func() {}
	s.host.Emit(plugin.Spawning{Pasting: true})
	s.begin(thing, nil)
}

func (s *spawner) begin(thing *item, err error) {
	switch {
	case err != nil:
	case s.host.Scene() == nil:
		err = refusal(thing, "there is no 3D view to place it in").Advise("add one from the Plugins menu")
	case !s.host.HasSystem("user-commands"):
		err = withoutUserCommands(thing)
	default:
		s.placing = thing
		s.host.Hint(thing.hint())
		s.point(plugin.ScenePointer{Pointer: s.pointer})
		return
	}
	problem.Reporter(s.host.Report).All(problem.From(err, problem.Place{}))
	s.end()
}

func (s *spawner) end() {
	if s.stopReading == nil {
		return
	}
	s.stopReading()
	s.current, s.stopReading, s.placing = plugin.SpawnRequested{}, nil, nil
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
	label, edits := thing.edits(pose)
	s.host.Try(label, func(outcome plugin.Outcome) {
		if outcome.Err == nil {
			s.host.Select(outcome.Created...)
		}
		for _, p := range problem.From(outcome.Err, problem.Place{}) {
			s.host.Report(refusal(thing, p.Message).Advise("%s", p.Advice))
		}
	}, edits...)
}

func refusal(thing *item, cause string) problem.Problem {
	return problem.Place{}.Errorf("the %s cannot be inserted: %s", thing.name, cause)
}

func withoutUserCommands(thing *item) problem.Problem {
	return refusal(thing, "the UserCommands system is not running").
		Advise("add gz-sim-user-commands-system to server.config or to the world")
}
