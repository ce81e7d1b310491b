// Package assets holds the files that are built into the program.
package assets

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed icon.png config worlds models
var files embed.FS

const worldExtension = ".sdf"

// Icon returns the program's icon as a PNG file.
func Icon() []byte { return read("icon.png") }

// ServerConfig returns the default server.config.
func ServerConfig() []byte { return read("config/server.config") }

// GUIConfig returns the default gui.config.
func GUIConfig() []byte { return read("config/gui.config") }

// PlaybackServerConfig returns the default playback_server.config.
func PlaybackServerConfig() []byte { return read("config/playback_server.config") }

// PlaybackGUIConfig returns the default playback_gui.config.
func PlaybackGUIConfig() []byte { return read("config/playback_gui.config") }

// Worlds returns the names of the example worlds, in alphabetical order.
func Worlds() []string {
	paths, _ := fs.Glob(files, "worlds/*"+worldExtension) // fails only for a malformed pattern
	names := make([]string, len(paths))
	for i, file := range paths {
		names[i] = strings.TrimSuffix(path.Base(file), worldExtension)
	}
	return names
}

// World returns the example world of a name, given with or without ".sdf".
func World(name string) ([]byte, bool) {
	content := read("worlds/" + strings.TrimSuffix(name, worldExtension) + worldExtension)
	return content, content != nil
}

// StandIn returns the SDF of a simple model or light, such as "ground_plane",
// that takes the place of one on Fuel.
func StandIn(name string) []byte { return read("models/" + name + ".sdf") }

func read(name string) []byte {
	content, _ := files.ReadFile(name) // a file that is not built in reads as nil
	return content
}
