package app

import (
	"github.com/pergola-sim/pergola/app/internal/minimalscene"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/applyforcetorque"
	"github.com/pergola-sim/pergola/app/plugins/cameratracking"
	"github.com/pergola-sim/pergola/app/plugins/contextmenu"
	"github.com/pergola-sim/pergola/app/plugins/copypaste"
	"github.com/pergola-sim/pergola/app/plugins/entitytree"
	"github.com/pergola-sim/pergola/app/plugins/gridconfig"
	"github.com/pergola-sim/pergola/app/plugins/imagedisplay"
	"github.com/pergola-sim/pergola/app/plugins/inspector"
	"github.com/pergola-sim/pergola/app/plugins/jointpositioncontroller"
	"github.com/pergola-sim/pergola/app/plugins/keypublisher"
	"github.com/pergola-sim/pergola/app/plugins/lights"
	"github.com/pergola-sim/pergola/app/plugins/markermanager"
	"github.com/pergola-sim/pergola/app/plugins/mousedrag"
	"github.com/pergola-sim/pergola/app/plugins/playbackscrubber"
	"github.com/pergola-sim/pergola/app/plugins/plotting"
	"github.com/pergola-sim/pergola/app/plugins/problems"
	"github.com/pergola-sim/pergola/app/plugins/publisher"
	"github.com/pergola-sim/pergola/app/plugins/resourcespawner"
	"github.com/pergola-sim/pergola/app/plugins/scenemanager"
	"github.com/pergola-sim/pergola/app/plugins/screenshot"
	"github.com/pergola-sim/pergola/app/plugins/selectentities"
	"github.com/pergola-sim/pergola/app/plugins/shapes"
	"github.com/pergola-sim/pergola/app/plugins/spawn"
	"github.com/pergola-sim/pergola/app/plugins/systems"
	"github.com/pergola-sim/pergola/app/plugins/tapemeasure"
	"github.com/pergola-sim/pergola/app/plugins/teleop"
	"github.com/pergola-sim/pergola/app/plugins/topicecho"
	"github.com/pergola-sim/pergola/app/plugins/topicviewer"
	"github.com/pergola-sim/pergola/app/plugins/transformcontrol"
	"github.com/pergola-sim/pergola/app/plugins/videorecorder"
	"github.com/pergola-sim/pergola/app/plugins/viewangle"
	"github.com/pergola-sim/pergola/app/plugins/viewcontrol"
	"github.com/pergola-sim/pergola/app/plugins/visualizations"
	"github.com/pergola-sim/pergola/app/plugins/visualizecontacts"
	"github.com/pergola-sim/pergola/app/plugins/visualizelidar"
	"github.com/pergola-sim/pergola/app/plugins/worldcontrol"
	"github.com/pergola-sim/pergola/app/plugins/worldstats"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/rendering"
)

func registerBuiltIns(registry *plugin.Registry, renderer *minimalscene.Renderer) {
	renderer.Register(registry)
	applyforcetorque.Register(registry)
	cameratracking.Register(registry)
	contextmenu.Register(registry)
	copypaste.Register(registry)
	entitytree.Register(registry)
	gridconfig.Register(registry)
	imagedisplay.Register(registry)
	inspector.Register(registry)
	jointpositioncontroller.Register(registry)
	keypublisher.Register(registry)
	lights.Register(registry)
	markermanager.Register(registry)
	mousedrag.Register(registry)
	playbackscrubber.Register(registry)
	plotting.Register(registry)
	problems.Register(registry)
	publisher.Register(registry)
	resourcespawner.Register(registry)
	scenemanager.Register(registry)
	screenshot.Register(registry)
	selectentities.Register(registry)
	shapes.Register(registry)
	spawn.Register(registry)
	systems.Register(registry)
	tapemeasure.Register(registry)
	teleop.Register(registry)
	topicecho.Register(registry)
	topicviewer.Register(registry)
	transformcontrol.Register(registry)
	videorecorder.Register(registry)
	viewangle.Register(registry)
	viewcontrol.Register(registry)
	visualizations.Register(registry)
	visualizecontacts.Register(registry)
	visualizelidar.Register(registry)
	worldcontrol.Register(registry)
	worldstats.Register(registry)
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
