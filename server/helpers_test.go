package server_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/system"
)

const patience = 30 * time.Second

// TestMain gives the examples, which use the real environment, a home of their own.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	os.Setenv("HOME", home)
	os.Setenv("USERPROFILE", home)
	os.Unsetenv("GZ_SIM_SERVER_CONFIG_PATH")
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		os.RemoveAll(home)
		os.Exit(status)
	}))
}

// journal records what probes are asked to do.
type journal struct{ lines []string }

func (j *journal) take() string {
	lines := j.lines
	j.lines = nil
	return strings.Join(lines, ", ")
}

// register offers the system "probe", and "keeper", which is a probe with a Reset.
func (j *journal) register(registry *system.Registry) {
	registry.AddSystem(system.Definition{Filename: "probe", Name: "test::Probe", New: func() system.System { return &probe{journal: j} }})
	registry.AddSystem(system.Definition{Filename: "keeper", Name: "test::Keeper", New: func() system.System { return &keeper{probe{journal: j}} }})
}

// probe writes the phases listed in <log> to the journal under its <tag>, panics
// in the phase <panic>, and creates an entity named <create> in Configure.
type probe struct {
	journal             *journal
	tag, log, panicking string
}

func (p *probe) note(phase string) {
	if strings.Contains(p.log, phase) {
		p.journal.lines = append(p.journal.lines, p.tag+" "+phase)
	}
	if phase == p.panicking {
		panic("as asked")
	}
}

func (p *probe) Configure(setup *system.Setup) error {
	p.tag = setup.Params.String("tag", "on "+component.Name.Of(setup.Entities, setup.Entity))
	p.log, p.panicking = setup.Params.String("log", "configure close reset"), setup.Params.String("panic", "")
	setup.Params.Float("gain", 0)
	if name := setup.Params.String("create", ""); name != "" {
		component.Name.Set(setup.Entities, setup.Entities.Create(setup.Entity), name)
	}
	p.note("configure")
	return nil
}

func (p *probe) PreUpdate(system.Step, *ecs.Store) { p.note("pre") }
func (p *probe) Update(system.Step, *ecs.Store)    { p.note("update") }
func (p *probe) PostUpdate(system.Step, ecs.View)  { p.note("post") }
func (p *probe) Close()                            { p.note("close") }

type keeper struct{ probe }

func (k *keeper) Reset(system.Step, *ecs.Store) { k.note("reset") }

// scripted is a system made of the functions that a test gives it.
type scripted struct {
	configure func(*system.Setup) error
	preUpdate func(system.Step, *ecs.Store)
}

func (s scripted) Configure(setup *system.Setup) error {
	if s.configure == nil {
		return nil
	}
	return s.configure(setup)
}

func (s scripted) PreUpdate(step system.Step, entities *ecs.Store) {
	if s.preUpdate != nil {
		s.preUpdate(step, entities)
	}
}

// withScripts attaches scripted systems to the world.
func withScripts(config server.Config, scripts ...scripted) server.Config {
	for i := range scripts {
		config.Plugins = append(config.Plugins, server.PluginInfo{EntityType: "world", EntityName: "*", Filename: fmt.Sprint("script", i)})
	}
	config.Register = func(registry *system.Registry) {
		for i, script := range scripts {
			registry.AddSystem(system.Definition{Filename: fmt.Sprint("script", i), New: func() system.System { return script }})
		}
	}
	return config
}

const (
	ownSystemsOnly = `<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>`
	fallingBall    = `<model name="ball"><pose>0 0 10 0 0 0</pose><link name="body"/></model>`
)

func plugin(filename, parameters string) string {
	return fmt.Sprintf(`<plugin filename=%q name="">%s</plugin>`, filename, parameters)
}

func entry(entityType, entityName, filename, parameters string) string {
	return fmt.Sprintf(`<plugin entity_type=%q entity_name=%q filename=%q name="">%s</plugin>`, entityType, entityName, filename, parameters)
}

func worldEntry(filename, parameters string) string { return entry("world", "*", filename, parameters) }

// configText puts the first entry on line 2, and each further one on the next line.
func configText(entries ...string) string {
	return "<server_config><plugins>\n" + strings.Join(entries, "\n") + "\n</plugins></server_config>"
}

// home is a user's home folder and variables.
type home struct {
	t         *testing.T
	variables map[string]string
	journal   journal
	changes   chan server.SystemsChange
	latest    server.SystemsChange
}

func newHome(t *testing.T) *home {
	folder := t.TempDir()
	return &home{t: t, variables: map[string]string{"HOME": folder, "USERPROFILE": folder}, changes: make(chan server.SystemsChange, 100)}
}

func (h *home) configPath() string {
	return filepath.Join(h.variables["HOME"], ".gz/sim/9/server.config")
}

// useVariable points GZ_SIM_SERVER_CONFIG_PATH at a file that does not exist yet.
func (h *home) useVariable() string {
	path := filepath.Join(h.t.TempDir(), "other.config")
	h.variables["GZ_SIM_SERVER_CONFIG_PATH"] = path
	return path
}

// save writes a file as careful editors do, by renaming a new one over it.
func (h *home) save(path, content string) {
	h.t.Helper()
	must(h.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(h.t, os.WriteFile(path+".new", []byte(content), 0o644))
	must(h.t, os.Rename(path+".new", path))
}

func (h *home) start(world string, plugins ...server.PluginInfo) *servertest.Fixture {
	h.t.Helper()
	f := servertest.Start(h.t, server.Config{
		SDF: servertest.World(world), Plugins: plugins, Register: h.journal.register, Getenv: servertest.Env(h.variables),
		OnSystems: func(change server.SystemsChange) { h.changes <- change },
	})
	h.nextChange()
	return f
}

func (h *home) nextChange() server.SystemsChange {
	h.t.Helper()
	select {
	case h.latest = <-h.changes:
	case <-time.After(patience):
		h.t.Fatal("no change of systems was announced")
	}
	return h.latest
}

func (h *home) expectLoaded(titles ...string) {
	h.t.Helper()
	if got := titlesOf(h.latest.Loaded); !slices.Equal(got, titles) {
		h.t.Errorf("loaded %q, want %q", got, titles)
	}
}

func (h *home) expectJournal(want string) {
	h.t.Helper()
	if got := h.journal.take(); got != want {
		h.t.Errorf("the systems did: %s\nwant: %s", got, want)
	}
}

func titlesOf(systems []server.SystemInfo) (titles []string) {
	for _, info := range systems {
		titles = append(titles, info.Title)
	}
	return titles
}

// background runs a server until the returned function is called or the test ends.
func background(t *testing.T, f *servertest.Fixture) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := f.Run(ctx, 0); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
