// Package server is the simulator without a window: it loads a world, runs its
// systems step by step, and follows changes to server.config.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/actors"
	"github.com/pergola-sim/pergola/server/internal/appearance"
	"github.com/pergola-sim/pergola/server/internal/event"
	"github.com/pergola-sim/pergola/server/internal/roster"
	"github.com/pergola-sim/pergola/server/internal/serverconfig"
	"github.com/pergola-sim/pergola/server/internal/worlditems"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// Server simulates one world. Several can run in one process.
//
// [Server.Bus], [Server.Feed] and [Server.World] may be called from any goroutine.
// The other methods belong to the one that steps the world.
type Server struct {
	config   Config
	reporter *reporter
	paths    resourcePaths
	loader   sdf.Loader
	world    *sdf.World
	// stopDownloads fails those under way and all later ones.
	stopDownloads context.CancelFunc

	entities    ecs.Store
	worldEntity ecs.Entity
	pristine    *ecs.Delta // the entities before any system touched them
	origins     origins
	newEntities *ecs.Tracker // finds the plugins and sensors that come and go

	bus          *transport.Bus
	leaveNetwork func() // nil off the network
	feed         state.Feed
	messages     *transport.Inbox // delivered at the start of a step
	commands     *transport.Inbox // delivered between steps, also while the loop waits
	messageNode  *transport.Node
	commandNode  *transport.Node
	systems      *roster.Roster
	configSource *serverconfig.Source // nil if the world's policy shuts server.config out
	configFile   string
	registry     *system.Registry
	idleSensors  map[ecs.Entity]bool // those that have had their warning

	// firstFactor is the real-time factor at the start: the world's, or what the update rate comes to.
	firstFactor float64

	now       system.Step // the last step taken
	control   control
	telemetry *telemetry
	recording recording
	playback  *playback // nil unless a log is being played
	profile   profile

	introspection *introspect.Manager
	worldItems    *worlditems.Source
}

// New loads a world and configures its systems. If the world is refused, the
// error is a [problem.List] that says why.
func New(config Config) (*Server, error) { return Load(context.Background(), config) }

// Load is like [New], but gives up its downloads and returns ctx's error if ctx
// ends. Once it has returned, ctx has no hold on the server.
func Load(ctx context.Context, config Config) (*Server, error) {
	if config.Getenv == nil {
		config.Getenv = os.Getenv
	}
	if err := config.validate(); err != nil {
		return nil, err
	}
	s := &Server{
		config: config, reporter: &reporter{to: config.Report},
		bus: transport.NewBus(), messages: transport.NewInbox(), commands: transport.NewInbox(),
		now: system.Step{SimTime: config.InitialSimTime}, control: control{paused: !config.Running},
	}
	s.paths.environment = config.Getenv
	s.bus.OnProblem(s.reporter.report)
	s.loader = sdf.Loader{Finder: s.newFinder(), Meshes: cmp.Or(config.Meshes, &mesh.Manager{})}
	detach := context.AfterFunc(ctx, s.stopDownloads)
	defer detach()
	if err := s.openWorld(ctx); err != nil || ctx.Err() != nil {
		s.closeLogs()
		s.stopDownloads()
		return nil, cmp.Or(ctx.Err(), err)
	}
	s.worldEntity = component.CreateWorld(&s.entities, s.world)
	s.applyUpdateRate()
	actors.Play(&s.entities, s.now.SimTime)
	s.pristine = s.View().Snapshot()
	s.newEntities = s.View().Track(component.Plugins, component.Sensor)
	s.newEntities.Skip()

	if err := s.connect(s.loader); err != nil {
		s.Close()
		return nil, problem.From(err, s.world.Element.Place())
	}
	s.setProfiling(config.Profile)
	s.startSystems()
	if !detach() { // Its downloads have been stopped for good.
		s.Close()
		return nil, ctx.Err()
	}
	s.origins.newest = s.View().Newest()
	if err := s.startLogs(); err != nil {
		s.Close()
		return nil, problem.From(err, problem.Place{})
	}
	if config.Network {
		s.leaveNetwork = s.joinNetwork()
	}
	return s, nil
}

func (c Config) validate() error {
	switch {
	case c.File != "" && c.SDF != "":
		return problem.List{problem.Place{}.Errorf("the configuration has both File and SDF").Advise("give one of them")}
	case c.Playback != "" && (c.File != "" || c.SDF != "" || c.Record != nil):
		return problem.List{problem.Place{}.Errorf("the configuration has Playback, and also File, SDF or Record").Advise("give Playback alone")}
	case !(c.UpdateRate >= 0) || math.IsInf(c.UpdateRate, 0):
		return problem.List{problem.Place{}.Errorf("the update rate is %v", c.UpdateRate).Advise("give a positive number of hertz")}
	case c.InitialSimTime < 0:
		return problem.List{problem.Place{}.Errorf("the initial simulated time is %v", c.InitialSimTime).Advise("give zero or more")}
	}
	return nil
}

// connect makes the empty roster, and the server's own topics, services and event handlers.
func (s *Server) connect(loader sdf.Loader) (err error) {
	registry := NewRegistry(s.config.Getenv, s.reporter.report)
	s.registry = registry
	if s.config.Register != nil {
		s.config.Register(registry)
	}
	// A world's name may hold what a topic's may not, such as a space.
	topicName, usable := transport.RepairName(s.world.Name)
	s.messageNode, s.commandNode = s.bus.NewNodeWithInbox(s.messages), s.bus.NewNodeWithInbox(s.commands)
	s.worldItems = worlditems.New(s.View(), &s.now)
	s.introspection, err = introspect.NewManager(s.commandNode, introspect.Options{Source: s.worldItems, Report: s.reporter.report})
	hub := &event.Hub{}
	s.systems = roster.New(system.Setup{
		Entities: &s.entities, Report: s.reporter.report, WorldName: topicName,
		Loader: loader, Feed: &s.feed, Registry: registry, Introspection: s.introspection.Scope,
		Options: system.Options{
			Seed: s.config.Seed, NoSleep: s.config.NoSleep, Workers: s.config.Workers,
			HeadlessRendering: s.config.HeadlessRendering, PhysicsEngine: s.config.PhysicsEngine, RenderEngine: s.config.RenderEngine,
		},
	}, s.bus, s.messages, hub)
	if err != nil {
		return err
	}
	if !usable {
		return fmt.Errorf("the world's name %q cannot be part of a topic's name; use letters, digits and underscores", s.world.Name)
	}
	if s.telemetry, err = newTelemetry(s.commandNode, topicName); err != nil {
		return err
	}
	return errors.Join(
		s.serveControl(topicName, event.Connect(hub, func(handler func()) { handler() })),
		s.serveWorld(topicName, registry, loader),
		s.paths.serve(s.commandNode, s.reporter.report),
		appearance.Serve(s.messageNode, topicName, &s.entities, s.reporter.report),
	)
}

// Close stops every system and withdraws the server's topics and services.
func (s *Server) Close() {
	s.closeLogs()
	s.stopDownloads()
	s.systems.Remove(func(*roster.Member) bool { return true })
	s.messageNode.Close()
	s.commandNode.Close()
	if s.leaveNetwork != nil {
		s.leaveNetwork()
	}
}

// Bus returns the server's topics and services.
func (s *Server) Bus() *transport.Bus { return s.bus }

// Feed returns the changes to the world, for readers on other goroutines.
func (s *Server) Feed() *state.Feed { return &s.feed }

// World returns the description that the server was loaded from.
func (s *Server) World() *sdf.World { return s.world }

// View returns the entities as they are between steps.
func (s *Server) View() ecs.View { return s.entities.View() }

// SimTime returns the simulated time.
func (s *Server) SimTime() time.Duration { return s.now.SimTime }

// Iterations returns the number of steps since the start or the last reset.
func (s *Server) Iterations() uint64 { return s.now.Iterations }
