// Package detachablejoint is the DetachableJoint system, which welds a link of another
// model to one of its own, and lets go and takes hold again when told to.
package detachablejoint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-detachable-joint-system",
		Name:     "gz::sim::systems::DetachableJoint",
		New:      func() system.System { return &coupling{} },
	})
}

// coupling has no Reset, since it owns an entity.
type coupling struct {
	ChildModel           string `sdf:",required"`
	ChildLink            string `sdf:",required"`
	SuppressChildWarning bool

	setup  *system.Setup
	parent system.Link
	state  *transport.Publisher[*msgs.StringMsg]

	wanted bool
	joint  ecs.Entity
	// searched is the newest entity at the last search that found no child.
	searched ecs.Entity
}

func (c *coupling) Configure(setup *system.Setup) error {
	model, err := setup.Model()
	if err != nil {
		return err
	}
	params := setup.Params
	c.setup, c.parent, c.wanted = setup, port.Link(setup, params, "parent_link"), true
	if err := params.Decode(c); err != nil {
		return err
	}
	base := "/model/" + model.Name(setup.Entities) + "/detachable_joint"
	detach := params.String("detach_topic", params.String("topic", base+"/detach"))
	if params.String("topic", detach) != detach {
		port.Inert(params, "beside <detach_topic>", "topic")
	}
	port.Subscribe(setup, "detach_topic", detach, func(*msgs.Empty) { c.wanted = false })
	port.OnAny(setup, "attach_topic", params.String("attach_topic", base+"/attach"), func() { c.wanted = true })
	c.state = port.Advertise[*msgs.StringMsg](setup, "output_topic", params.String("output_topic", "/model/"+c.ChildModel+"/detachable_joint/state"))
	return nil
}

func (c *coupling) PreUpdate(_ system.Step, store *ecs.Store) {
	if c.joint == ecs.None {
		if c.wanted && c.searched != store.View().Newest() {
			c.attach(store)
		}
	} else if !c.wanted || !store.Exists(component.Joint.Of(store, c.joint).Child) {
		store.Remove(c.joint)
		c.joint, c.wanted = ecs.None, false
		c.state.Publish(&msgs.StringMsg{Data: "detached"})
	}
}

func (c *coupling) attach(store *ecs.Store) {
	child := c.findChild(store)
	if child == ecs.None || !store.Exists(c.parent.Entity) {
		if c.searched == ecs.None && !c.SuppressChildWarning {
			c.setup.Report(c.setup.Params.Place("child_model").Warningf("there is no model %q with a link %q to attach", c.ChildModel, c.ChildLink).
				Advise("it is attached once it appears; if that is meant, set <suppress_child_warning>"))
		}
		c.searched = store.View().Newest()
		return
	}
	// Below the link the joint goes when that does, and is not taken for a part of the model.
	c.joint, c.searched = store.Create(c.parent.Entity), ecs.None
	component.Name.Set(store, c.joint, "detachable_joint")
	component.Joint.Set(store, c.joint, component.JointSpec{Type: sdf.Fixed, Parent: c.parent.Entity, Child: child})
	c.state.Publish(&msgs.StringMsg{Data: "attached"})
}

// findChild prefers a model within the system's own, so that each copy of a robot holds its own load.
func (c *coupling) findChild(store *ecs.Store) (child ecs.Entity) {
	if c.ChildModel == "__model__" {
		return component.Find(store, c.setup.Entity, component.Link, c.ChildLink)
	}
	for model := range component.Model.All(store) {
		if !strings.HasSuffix("::"+c.setup.WorldName+"::"+component.ScopedName(store, model), "::"+c.ChildModel) {
			continue
		}
		link := component.Find(store, model, component.Link, c.ChildLink)
		if link != ecs.None && slices.Contains(component.Path(store, model), c.setup.Entity) {
			return link
		}
		child = cmp.Or(child, link)
	}
	return child
}

func (c *coupling) Close() {
	if c.joint != ecs.None {
		c.setup.Entities.Remove(c.joint)
	}
}
