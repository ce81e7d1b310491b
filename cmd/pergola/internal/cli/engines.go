package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/pergola-sim/pergola/server/problem"
)

// engineFlags choose the engines. Gazebo's flags for what Pergola lacks are here
// too, so that a script that passes one still runs.
type engineFlags struct {
	physics                         string
	render, renderGUI, renderServer string
	backends                        [3]string
	levels                          bool
	networkRole                     string
	secondaries                     int
}

func (e *engineFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&e.physics, "physics-engine", "", "run the physics engine `NAME`, whatever the world names")
	flags.StringVar(&e.render, "render-engine", "", "draw the window and the cameras with the render engine `NAME`")
	flags.StringVar(&e.renderGUI, "render-engine-gui", "", "draw the window with the render engine `NAME`")
	flags.StringVar(&e.renderServer, "render-engine-server", "", "draw the cameras with the render engine `NAME`")
	ignored := []string{"levels", "network-role", "network-secondaries"}
	flags.BoolVar(&e.levels, ignored[0], false, "")
	flags.StringVar(&e.networkRole, ignored[1], "", "")
	flags.IntVar(&e.secondaries, ignored[2], 0, "")
	for i, name := range []string{"render-engine-api-backend", "render-engine-gui-api-backend", "render-engine-server-api-backend"} {
		flags.StringVar(&e.backends[i], name, "", "")
		ignored = append(ignored, name)
	}
	for _, name := range ignored {
		flags.Lookup(name).Hidden = true
	}
}

func (e *engineFlags) forWindow() string  { return cmp.Or(e.renderGUI, e.render) }
func (e *engineFlags) forCameras() string { return cmp.Or(e.renderServer, e.render) }

func (e *engineFlags) caveats() (caveats problem.List) {
	for _, backend := range e.backends {
		if backend != "" && backend != "opengl" {
			caveats.Add(problem.Place{}.Warningf("the graphics API %q is not loaded, so OpenGL is used", backend))
			break
		}
	}
	if e.levels {
		caveats.Add(problem.Place{}.Warningf("--levels is ignored: the whole world is always loaded"))
	}
	if e.networkRole != "" || e.secondaries != 0 {
		caveats.Add(problem.Place{}.Warningf("--network-role and --network-secondaries are ignored: this process simulates the whole world"))
	}
	return caveats
}
