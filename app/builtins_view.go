package app

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/cameratracking"
	"github.com/pergola-sim/pergola/app/plugins/gridconfig"
	"github.com/pergola-sim/pergola/app/plugins/markermanager"
	"github.com/pergola-sim/pergola/app/plugins/minimalscene"
	"github.com/pergola-sim/pergola/app/plugins/screenshot"
	"github.com/pergola-sim/pergola/app/plugins/tapemeasure"
	"github.com/pergola-sim/pergola/app/plugins/videorecorder"
	"github.com/pergola-sim/pergola/app/plugins/viewangle"
	"github.com/pergola-sim/pergola/app/plugins/visualizations"
	"github.com/pergola-sim/pergola/app/plugins/visualizecontacts"
	"github.com/pergola-sim/pergola/app/plugins/visualizelidar"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/rendering"
)

// registerViewing offers the plugins that draw in the 3D view or move its camera.
func registerViewing(registry *plugin.Registry) {
	cameratracking.Register(registry)
	gridconfig.Register(registry)
	markermanager.Register(registry)
	screenshot.Register(registry)
	tapemeasure.Register(registry)
	videorecorder.Register(registry)
	viewangle.Register(registry)
	visualizations.Register(registry)
	visualizecontacts.Register(registry)
	visualizelidar.Register(registry)
}

// renderEngines finds the 3D view's engine where a server finds those of its cameras.
func (s *shell) renderEngines() minimalscene.Engines {
	return minimalscene.Engines{Chosen: s.options.RenderEngine, Find: func(name string) (rendering.Factory, error) {
		registry := server.NewRegistry(s.Getenv, s.Report)
		if register := s.options.Server.Register; register != nil {
			register(registry)
		}
		return registry.RenderEngine(name)
	}}
}
