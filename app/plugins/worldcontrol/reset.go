package worldcontrol

import (
	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

// resets lists the kinds of reset. A whole one pauses the world, and the others leave it playing.
func (c *control) resets() []plugin.Command {
	keepSpawned := &msgs.Header{}
	keepSpawned.Add("keep_spawned", "true")
	ask := func(reset *msgs.WorldReset) func() {
		return func() { c.send(&msgs.WorldControl{Pause: c.paused || reset.GetAll(), Reset_: reset}) }
	}
	live := func() plugin.CommandState { return plugin.CommandState{Disabled: c.playingLog} }
	return []plugin.Command{
		{Label: "Reset everything", State: live, Run: ask(&msgs.WorldReset{All: true})},
		{Label: "Reset, but keep inserted models", State: live, Run: ask(&msgs.WorldReset{All: true, Header: keepSpawned})},
		{Label: "Reset only the time", State: live, Run: ask(&msgs.WorldReset{TimeOnly: true})},
		{Label: "Reset only the models", State: live, Run: ask(&msgs.WorldReset{ModelOnly: true})},
		{Label: "Reset the selected model", State: c.selectionState, Run: c.resetSelection},
	}
}

func (c *control) offerResets() {
	menu := fyne.NewMenu("")
	for _, command := range c.resets() {
		state := command.Now()
		menu.Items = append(menu.Items, &fyne.MenuItem{Label: state.Label, Disabled: state.Disabled, Action: command.Run})
	}
	widgets.ShowMenuAbove(menu, c.host.Window().Canvas(), c.reset)
}

func (c *control) selectedModels() (models []ecs.Entity) {
	view := c.host.Entities()
	for _, e := range c.host.Selection() {
		if top := component.TopLevel(view, e); component.Model.Has(view, top) || component.Actor.Has(view, top) {
			models = append(models, top)
		}
	}
	return models
}

func (c *control) selectionState() plugin.CommandState {
	models := c.selectedModels()
	state := plugin.CommandState{Disabled: c.playingLog || len(models) == 0}
	if len(models) == 1 {
		state.Label = "Reset only " + component.Name.Of(c.host.Entities(), models[0])
	} else if len(models) > 1 {
		state.Label = "Reset the selected models"
	}
	return state
}

func (c *control) resetSelection() {
	for _, model := range c.selectedModels() {
		// The server reports its own refusals.
		transport.CallAsync(c.host.Node(), c.service+"/reset_model", &msgs.Entity{Id: uint64(model)}, func(_ *msgs.Boolean, err error) {
			if err != nil {
				c.host.Report(problem.Place{}.Errorf("the model cannot be reset: %v", err))
			}
		})
	}
}
