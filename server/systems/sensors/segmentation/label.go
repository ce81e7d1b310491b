package segmentation

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// label is the class of a visual, or of all that a model or an actor holds.
var label = ecs.NewComponent[uint8]("segmentation.Label")

// labeller is the Label system.
type labeller struct {
	entities *ecs.Store
	entity   ecs.Entity
}

func (l *labeller) Configure(setup *system.Setup) error {
	var settings struct {
		Label int `sdf:"label,required"`
	}
	e, entities := setup.Entity, setup.Entities
	switch err := setup.Params.Decode(&settings); {
	case err != nil:
		return err
	case settings.Label < 0 || settings.Label > 255:
		return setup.Params.Place("label").Errorf("<label> is %d, expected 0 to 255", settings.Label)
	case !component.Visual.Has(entities, e) && !component.Model.Has(entities, e) && !component.Actor.Has(entities, e):
		return problem.Place{}.Errorf("a Label belongs in a <visual>, a <model> or an <actor>")
	}
	l.entities, l.entity = entities, e
	label.Set(entities, e, uint8(settings.Label))
	return nil
}

func (l *labeller) Close() {
	if l.entities != nil {
		label.Unset(l.entities, l.entity)
	}
}

// labelOf returns the label of an entity, or else of the nearest that holds it. Zero is the background.
func labelOf(view ecs.View, e ecs.Entity) uint8 {
	for ; e != ecs.None; e = view.Parent(e) {
		if value, ok := label.Get(view, e); ok {
			return value
		}
	}
	return 0
}
