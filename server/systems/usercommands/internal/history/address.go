package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
)

var errGone = errors.New("is no longer in the world")

// address finds an entity by its names, which outlast its id: what is deleted comes
// back with new ids, and a reset gives old ids out again.
type address struct {
	path []part
	// likely is the id that it had, which saves a search as long as it holds.
	likely ecs.Entity
}

// part has a kind since a link and a joint, or a visual and a collision, may share a name.
type part struct {
	name string
	kind int
}

func partOf(s *ecs.Store, e ecs.Entity) part {
	kind := slices.Index([]bool{
		component.Model.Has(s, e), component.Link.Has(s, e), component.Joint.Has(s, e),
		component.Visual.Has(s, e), component.Collision.Has(s, e), component.Light.Has(s, e), component.Sensor.Has(s, e),
	}, true)
	return part{component.Name.Of(s, e), kind}
}

func addressOf(s *ecs.Store, e ecs.Entity) address {
	a := address{likely: e}
	for _, step := range component.Path(s, e) {
		a.path = append(a.path, partOf(s, step))
	}
	return a
}

func (a address) find(s *ecs.Store) (ecs.Entity, error) {
	if s.Exists(a.likely) && slices.Equal(addressOf(s, a.likely).path, a.path) {
		return a.likely, nil
	}
	e := component.WorldEntity(s)
	for _, wanted := range a.path {
		if e = childOf(s, e, wanted); e == ecs.None {
			return ecs.None, fmt.Errorf("%q %w", a, errGone)
		}
	}
	return e, nil
}

func childOf(s *ecs.Store, parent ecs.Entity, wanted part) ecs.Entity {
	for child := range s.Children(parent) {
		if component.Name.Of(s, child) == wanted.name && partOf(s, child) == wanted {
			return child
		}
	}
	return ecs.None
}

func (a address) String() string {
	var names []string
	for _, p := range a.path {
		names = append(names, p.name)
	}
	return strings.Join(names, "::")
}
