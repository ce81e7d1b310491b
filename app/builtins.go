package app

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/entitytree"
	"github.com/pergola-sim/pergola/app/plugins/imagedisplay"
	"github.com/pergola-sim/pergola/app/plugins/lights"
	"github.com/pergola-sim/pergola/app/plugins/minimalscene"
	"github.com/pergola-sim/pergola/app/plugins/resourcespawner"
	"github.com/pergola-sim/pergola/app/plugins/scenemanager"
	"github.com/pergola-sim/pergola/app/plugins/shapes"
	"github.com/pergola-sim/pergola/app/plugins/spawn"
	"github.com/pergola-sim/pergola/app/plugins/viewcontrol"
	"github.com/pergola-sim/pergola/app/plugins/worldcontrol"
	"github.com/pergola-sim/pergola/app/plugins/worldstats"
)

func registerBuiltIns(registry *plugin.Registry, renderer *minimalscene.Renderer) {
	renderer.Register(registry)
	scenemanager.Register(registry)
	viewcontrol.Register(registry)
	spawn.Register(registry)
	worldcontrol.Register(registry)
	worldstats.Register(registry)
	shapes.Register(registry)
	lights.Register(registry)
	entitytree.Register(registry)
	imagedisplay.Register(registry)
	resourcespawner.Register(registry)
	registerEditing(registry)
	registerViewing(registry)
	registerPanels(registry)
	registerLogs(registry)
	registerRobots(registry)
}
