package app

import (
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/applyforcetorque"
	"github.com/pergola-sim/pergola/app/plugins/contextmenu"
	"github.com/pergola-sim/pergola/app/plugins/copypaste"
	"github.com/pergola-sim/pergola/app/plugins/inspector"
	"github.com/pergola-sim/pergola/app/plugins/mousedrag"
	"github.com/pergola-sim/pergola/app/plugins/selectentities"
	"github.com/pergola-sim/pergola/app/plugins/transformcontrol"
)

// registerEditing offers the plugins that select and change entities.
func registerEditing(registry *plugin.Registry) {
	selectentities.Register(registry)
	contextmenu.Register(registry)
	copypaste.Register(registry)
	inspector.Register(registry)
	transformcontrol.Register(registry)
	mousedrag.Register(registry)
	applyforcetorque.Register(registry)
}
