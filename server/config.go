package server

import (
	"time"

	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/statelog"
	"github.com/pergola-sim/pergola/server/system"
)

// Config says what a [Server] runs and how: Gazebo's ServerConfig. Its zero value
// gives an empty world with a ground and a sun, and the systems of server.config.
type Config struct {
	// File is a world or a model. It is sought as given, under
	// GZ_SIM_RESOURCE_PATH, and then among the built-in examples.
	File string
	// SDF is the text of a world or a model, in place of File.
	SDF string
	// Playback is a log's folder or zip file, which is played in place of a world.
	Playback string
	// Record, if set, records the run. Its options beat those of a LogRecord system.
	Record *statelog.Options
	// Plugins are loaded after the world's own systems and before those of server.config.
	Plugins []PluginInfo
	// Meshes holds the meshes that "name://" stands for. Servers that share a manager
	// share what it has read. Systems reach it through their Loader.
	Meshes *mesh.Manager
	// Register offers the program's own systems and engines, beside the built-in ones.
	Register func(*system.Registry)

	// Running makes [Server.Run] start playing instead of paused.
	Running bool
	// UpdateRate, in steps per second of real time, replaces the world's real-time factor.
	UpdateRate     float64
	InitialSimTime time.Duration
	// Seed is where all noise comes from.
	Seed uint64
	// NoSleep keeps resting bodies awake.
	NoSleep bool
	// Workers limits the goroutines that share a step; zero is one per core.
	Workers int
	// Profile times every step, for [Server.Profile].
	Profile bool
	// HeadlessRendering makes sensors render without any window, even a hidden one.
	HeadlessRendering bool
	// PhysicsEngine, and RenderEngine for the cameras, replace those that the world names.
	PhysicsEngine, RenderEngine string

	// Download lets the server fetch from Fuel what the cache lacks, unless PERGOLA_OFFLINE is set.
	Download bool
	// Progress follows the downloads. It is called from any goroutine, one call at a time.
	Progress func(fuel.Progress)
	// Network opens the topics and services to other processes. Only those of this
	// host can reach them, unless GZ_IP says otherwise.
	Network bool

	// Getenv reads HOME and the GZ_ variables. The default is [os.Getenv].
	Getenv func(name string) string
	// Report gets each problem, one at a time, except the errors that [New]
	// returns. By default warnings and errors are printed to standard error.
	Report problem.Reporter
	// OnSystems is called on the step loop, at the start and whenever systems
	// come or go or server.config is reloaded. It must not block.
	OnSystems func(SystemsChange)
}

// PluginInfo asks for a system on an entity, as a <plugin> in server.config does.
type PluginInfo struct {
	// EntityType is "world", "model", "sensor" or "visual". EntityName is the
	// world's name or "*", a model's plain name, or the full name
	// "world::model::link::name" of a sensor or a visual.
	EntityName, EntityType string
	// Filename and Name say which system. An empty Name takes the library's first.
	Filename, Name string
	// Parameters is the XML that would stand inside <plugin>.
	Parameters string
}
