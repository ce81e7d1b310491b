package host

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
)

// additions is what a plugin has added to the window's shell.
type additions struct {
	commands []plugin.Command
	releases []release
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
}

func (s services) OnKeyUp(key fyne.KeyName, released func()) {
	s.instance.added.releases = append(s.instance.added.releases, release{key, released})
}

func (s services) Problems() problem.List { return s.instance.hub.shell.Reported() }
