package plugin

import "github.com/pergola-sim/pergola/render/overlay"

// Layer holds shapes that a plugin draws in the 3D view. They stay when the view
// is replaced, and go when the plugin is unloaded.
type Layer struct {
	host   Host
	shapes []overlay.Shape
	closed bool
}

// NewLayer returns an empty layer. Keep what changes often in a layer of its own.
func NewLayer(host Host) *Layer {
	layer := &Layer{host: host}
	On(host, func(SceneChanged) { layer.Show(layer.shapes...) })
	host.OnClose(func() {
		layer.Clear()
		layer.closed = true // A drag that the plugin has captured may go on.
	})
	return layer
}

// Show replaces the layer's shapes. They are drawn on another thread, so neither
// they nor their points may change afterwards.
func (l *Layer) Show(shapes ...overlay.Shape) {
	if l.closed {
		return
	}
	l.shapes = shapes
	if scene := l.host.Scene(); scene != nil {
		scene.Draw(l, shapes)
	}
}

// Clear empties the layer.
func (l *Layer) Clear() { l.Show() }
