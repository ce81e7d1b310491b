package topics

// EchoRequested asks that a topic's messages be shown.
type EchoRequested struct {
	Topic string
	// Taken keeps a second listener from acting too.
	Taken *bool
}

// PlotRequested asks that a field of a topic be plotted.
type PlotRequested struct {
	Topic, Field string
	Taken        *bool
}

// GUIEvent implements plugin.Event.
func (EchoRequested) GUIEvent() {}

// GUIEvent implements plugin.Event.
func (PlotRequested) GUIEvent() {}
