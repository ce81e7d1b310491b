package assets

// PlaybackServerConfig returns the default playback_server.config.
func PlaybackServerConfig() []byte { return read("config/playback_server.config") }

// PlaybackGUIConfig returns the default playback_gui.config.
func PlaybackGUIConfig() []byte { return read("config/playback_gui.config") }
