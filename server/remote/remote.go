// Package remote follows a Pergola server that runs in another process, and
// offers a window what a server in its own process would.
package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/worldtext"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/transport"
)

const (
	worldsService = "/gazebo/worlds"
	loadedService = "/system/loaded"
	lookupTime    = 5 * time.Second
)

// ErrGone means that the server has ended, or can no longer be reached.
var ErrGone = errors.New("the server has gone")

// Config says where to look for a server, and whom to tell of it. Each field may be nil.
type Config struct {
	// Getenv reads GZ_PARTITION and the other variables. The default is [os.Getenv].
	Getenv func(name string) string
	Report problem.Reporter
	// OnSystems is called by [Server.Run], at the start and when the server's systems change.
	OnSystems func(server.SystemsChange)
}

// Server is a server in another process.
type Server struct {
	config Config
	bus    *transport.Bus
	inbox  *transport.Inbox
	node   *transport.Node
	feed   state.Feed
	world  *sdf.World
	loader sdf.Loader
	prefix string // of the world's topics and services
	// address is where the server answers. One that takes its place has another.
	address string
}

// Connect waits until there is a server in the partition, or ctx ends.
func Connect(ctx context.Context, config Config) (*Server, error) {
	if config.Getenv == nil {
		config.Getenv = os.Getenv
	}
	if config.Report == nil {
		config.Report = func(problem.Problem) {}
	}
	s := &Server{config: config, bus: transport.NewBus(), inbox: transport.NewInbox()}
	s.bus.OnProblem(config.Report)
	s.node = s.bus.NewNodeWithInbox(s.inbox)
	err := errors.New("other processes cannot be reached, so there is no server to show")
	if s.bus.JoinNetwork(config.Getenv) {
		err = s.meet(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// meet learns the world's name, how it wants its window, and where its files are.
func (s *Server) meet(ctx context.Context) error {
	if _, err := s.bus.WaitForService(ctx, worldsService); err != nil {
		return err
	}
	worlds, err := transport.Call[*msgs.StringMsg_V](ctx, s.node, worldsService, &msgs.Empty{})
	if err != nil || len(worlds.GetData()) == 0 {
		return errors.Join(errors.New("the server names no world"), err)
	}
	name := worlds.GetData()[0]
	s.prefix = "/world/" + name
	gui, guiErr := transport.Call[*msgs.GUI](ctx, s.node, s.prefix+"/gui/info", &msgs.Empty{})
	paths, pathsErr := transport.Call[*msgs.StringMsg_V](ctx, s.node, "/gazebo/resource_paths/get", &msgs.Empty{})
	if err := errors.Join(guiErr, pathsErr); err != nil {
		return err
	}
	// Gazebo has every other service, but numbers its states in no way that can be followed.
	lookup, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	provider, err := s.bus.WaitForService(lookup, s.prefix+loadedService)
	if err != nil {
		return fmt.Errorf("the server of the world %q is not Pergola, so this window cannot show it; use its own, or set another GZ_PARTITION", name)
	}
	s.address = provider.Address
	s.loader = sdf.Loader{Meshes: &mesh.Manager{}, Finder: resource.NewFinder(func(variable string) string {
		value := s.config.Getenv(variable)
		if variable == "GZ_SIM_RESOURCE_PATH" {
			value = strings.Join(append(paths.GetData(), value), string(filepath.ListSeparator))
		}
		return value
	})}
	document, problems := s.loader.Parse(outline(name, gui), "(the server's world)")
	if document == nil || document.World == nil {
		return fmt.Errorf("the server's description of its window cannot be read: %w", problems)
	}
	s.world = document.World
	return nil
}

// outline returns the world without its entities, which come with the state.
func outline(name string, gui *msgs.GUI) []byte {
	text := fmt.Appendf(nil, `<sdf version="1.12"><world name="%s">`, worldtext.Escape(name))
	for _, entry := range gui.GetHeader().GetData() {
		text = append(text, strings.Join(entry.GetValue(), "")...)
	}
	if len(gui.GetPlugin()) > 0 {
		text = append(text, "<gui>"...)
		for _, p := range gui.GetPlugin() {
			text = fmt.Appendf(text, `<plugin filename="%s" name="%s">%s</plugin>`,
				worldtext.Escape(p.GetFilename()), worldtext.Escape(p.GetName()), p.GetInnerxml())
		}
		text = append(text, "</gui>"...)
	}
	return append(text, "</world></sdf>"...)
}

// Bus returns the topics and services, the server's among them.
func (s *Server) Bus() *transport.Bus { return s.bus }

// Feed returns the changes to the world, which flow while [Server.Run] runs.
func (s *Server) Feed() *state.Feed { return &s.feed }

// World returns the world's name, scene and GUI. It has no models or lights.
func (s *Server) World() *sdf.World { return s.world }

// Close leaves the network. The server runs on.
func (s *Server) Close() {
	s.node.Close()
	s.bus.Close()
}
