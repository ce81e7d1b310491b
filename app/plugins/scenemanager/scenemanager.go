// Package scenemanager is the GzSceneManager plugin, which puts the world's
// entities in the 3D view and keeps them in step with the server.
package scenemanager

import (
	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "GzSceneManager", Title: "Scene manager", Summary: "Puts the world's entities in the view", Group: plugin.BehindGroup,
		Load: load,
	})
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	follow := func(feed *state.Feed) {
		if scene := host.Scene(); scene != nil {
			scene.Follow(feed)
		}
	}
	follow(host.Feed())
	plugin.On(host, func(plugin.SceneChanged) { follow(host.Feed()) })
	host.OnClose(func() { follow(nil) })
	return nil, nil
}
