package host

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// additions is what a plugin has added to the window's shell.
type additions struct {
	commands []plugin.Command
	releases []release
	status   []fyne.CanvasObject
	keepers  []func(*xmlfile.Draft)
}

type release struct {
	key      fyne.KeyName
	released func()
}

// Commands returns those of every plugin, in load order. They do nothing once their plugin has ended.
func (h *Hub) Commands() (commands []plugin.Command) {
	for _, instance := range h.instances {
		commands = append(commands, instance.added.commands...)
	}
	return commands
}

// StatusItems returns what the plugins have put in the status bar.
func (h *Hub) StatusItems() (items []fyne.CanvasObject) {
	for _, instance := range h.instances {
		items = append(items, instance.added.status...)
	}
	return items
}

// Scene returns the 3D view, or nil.
func (h *Hub) Scene() plugin.Scene { return h.scene }

// WriteParameters lets the plugin bring its <plugin> up to date.
func (i *Instance) WriteParameters(element *xmlfile.Draft) {
	for _, write := range i.added.keepers {
		i.guard(func() { write(element) })
	}
}

// show tells the shell of an addition, and again when the plugin has gone.
func (s services) show() {
	shell, added := s.instance.hub.shell, s.instance.added
	if len(added.commands)+len(added.status) == 1 {
		s.OnClose(shell.AdditionsChanged)
	}
	shell.AdditionsChanged()
}

// ReleaseKey tells the plugins that wait for a key to go up.
func (h *Hub) ReleaseKey(key fyne.KeyName) {
	for _, instance := range slices.Clone(h.instances) {
		for _, waiting := range instance.added.releases {
			if waiting.key == key {
				instance.guard(waiting.released)
			}
		}
	}
}

func (s services) AddCommand(command plugin.Command) {
	i, run, state := s.instance, command.Run, command.State
	command.Section = cmp.Or(command.Section, i.Definition.Title)
	if run != nil {
		command.Run = func() { i.guard(run) }
	}
	if state != nil {
		command.State = func() plugin.CommandState {
			now := plugin.CommandState{Disabled: true}
			i.guard(func() { now = state() })
			return now
		}
	}
	i.added.commands = append(i.added.commands, command)
	s.show()
}

func (s services) AddStatus(item fyne.CanvasObject) {
	s.instance.added.status = append(s.instance.added.status, item)
	s.show()
}

func (s services) KeepParameters(write func(*xmlfile.Draft)) {
	s.instance.added.keepers = append(s.instance.added.keepers, write)
}

func (s services) OnKeyUp(key fyne.KeyName, released func()) {
	s.instance.added.releases = append(s.instance.added.releases, release{key, released})
}

func (s services) Problems() problem.List     { return s.instance.hub.shell.Reported() }
func (s services) Forget(mended problem.List) { s.instance.hub.shell.Forget(mended) }
func (s services) ShowPlugin(filename string) { s.instance.hub.shell.ShowPlugin(filename) }

func (s services) Systems() (running []plugin.System, configFile string) {
	systems := s.instance.hub.systems
	for _, system := range systems.Loaded {
		running = append(running, plugin.System{Title: system.Title, Filename: system.Filename, Entity: system.Entity, Place: system.Place})
	}
	return running, systems.ConfigFile
}
