package physics

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
)

// collisionGroups says which links count as one model for self-collision. As in
// Gazebo, nested models that are jointed together are one robot, while a nested
// model that is not, such as a cup in a kitchen, collides with the rest.
type collisionGroups struct {
	entities *ecs.Store
	top      ecs.Entity                // the top-level model that merged describes
	merged   map[ecs.Entity]ecs.Entity // a union-find forest of its models
}

func (g *collisionGroups) of(link ecs.Entity) ecs.Entity {
	if top := component.TopLevel(g.entities, link); top != g.top {
		g.top, g.merged = top, nil
		g.mergeJointed(top)
	}
	return g.root(g.entities.Parent(link))
}

func (g *collisionGroups) mergeJointed(model ecs.Entity) {
	for child := range g.entities.Children(model) {
		if component.Model.Has(g.entities, child) {
			g.mergeJointed(child)
		}
		joint := component.Joint.Of(g.entities, child)
		if joint.Parent == ecs.None {
			continue
		}
		if a, b := g.root(g.entities.Parent(joint.Parent)), g.root(g.entities.Parent(joint.Child)); a != b {
			if g.merged == nil {
				g.merged = map[ecs.Entity]ecs.Entity{}
			}
			g.merged[max(a, b)] = min(a, b)
		}
	}
}

func (g *collisionGroups) root(model ecs.Entity) ecs.Entity {
	for g.merged[model] != ecs.None {
		model = g.merged[model]
	}
	return model
}
