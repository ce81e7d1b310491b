package usercommands

import (
	"fmt"
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// farthest, in metres, is as far as a file may place something, and as physics follows it.
const farthest = 1e10

func (c *commands) remove(request *msgs.Entity) error {
	e, err := c.find(request.GetId(), request.GetName())
	if err != nil {
		return err
	}
	name := component.Name.Of(c.entities, e)
	if !c.isTopLevel(e) {
		return fmt.Errorf("%q is not removed: only models, actors and lights directly in the world can be", name)
	}
	fits := c.isOfType(e, request.GetType())
	if !fits && request.GetId() == 0 {
		e, fits = c.findOfType(name, request.GetType())
	}
	if !fits {
		return fmt.Errorf("%q is not removed: it is not of the type %v", name, request.GetType())
	}
	c.entities.Remove(e)
	return nil
}

// findOfType tells a top-level light from a model or an actor of the same name.
func (c *commands) findOfType(name string, kind msgs.Entity_Type) (ecs.Entity, bool) {
	for e := range c.entities.Children(c.world) {
		if component.Name.Of(c.entities, e) == name && c.isOfType(e, kind) {
			return e, true
		}
	}
	return ecs.None, false
}

func (c *commands) isOfType(e ecs.Entity, kind msgs.Entity_Type) bool {
	return map[msgs.Entity_Type]bool{
		msgs.Entity_NONE:  true,
		msgs.Entity_MODEL: component.Model.Has(c.entities, e),
		msgs.Entity_LIGHT: component.Light.Has(c.entities, e),
		msgs.Entity_ACTOR: component.Actor.Has(c.entities, e),
	}[kind]
}

// setPose takes a pose relative to the entity's parent, which for a top-level model is the world.
func (c *commands) setPose(request *msgs.Pose) error {
	e, err := c.find(uint64(request.GetId()), request.GetName())
	if err != nil {
		return err
	}
	return c.put(e, request.Spatial())
}

func (c *commands) put(e ecs.Entity, pose spatial.Pose) error {
	name := component.Name.Of(c.entities, e)
	if !component.Pose.Has(c.entities, e) || component.Joint.Has(c.entities, e) {
		return fmt.Errorf("%q cannot be moved: it is a world or a joint", name)
	}
	if err := checkPose(name, pose); err != nil {
		return err
	}
	if !c.isTopLevel(e) {
		marked, tag := c.markOfMove(e)
		tag.Set(c.entities, marked, component.Tag{})
	}
	component.Pose.Set(c.entities, e, pose)
	return nil
}

func (c *commands) find(id uint64, name string) (ecs.Entity, error) {
	if id != 0 {
		if !c.entities.Exists(ecs.Entity(id)) {
			return ecs.None, fmt.Errorf("there is no entity with the id %d", id)
		}
		return ecs.Entity(id), nil
	}
	e := component.Find(c.entities, c.world, component.Name, name)
	if e == ecs.None {
		return ecs.None, fmt.Errorf("there is nothing called %q in the world; give a name such as model::link, or an id", name)
	}
	return e, nil
}

func checkPose(name string, pose spatial.Pose) error {
	if !pose.IsFinite() {
		return fmt.Errorf("the pose for %q has a value that is not a finite number", name)
	}
	if p := pose.Position; max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) > farthest {
		return fmt.Errorf("the pose for %q is over %g m from its parent", name, farthest)
	}
	return nil
}
