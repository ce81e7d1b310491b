package usercommands

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/history"
)

func (c *commands) create(o order) error {
	for _, p := range o.problems {
		if p.Severity < problem.Error {
			c.report(p)
		}
	}
	request, document, err := o.request, o.document, o.problems.Err()
	switch {
	case err != nil:
		return err
	case document == nil:
		return c.clone(component.Find(c.entities, c.world, component.Pose, request.GetCloneName()), request)
	case c.entities.View().Len()+entitiesIn(document) > sdf.MaxEntities:
		return errFull
	case document.Model != nil:
		model := *document.Model
		if model.Name, model.Pose, err = c.place(request, model.Name, model.Pose); err == nil {
			component.CreateModel(c.entities, c.world, &model)
		}
	case document.Light != nil:
		light := *document.Light
		if light.Name, light.Pose, err = c.place(request, light.Name, light.Pose); err == nil {
			component.CreateLight(c.entities, c.world, &light)
		}
	case document.Actor != nil:
		actor := *document.Actor
		if actor.Name, actor.Pose, err = c.place(request, actor.Name, actor.Pose); err == nil {
			component.CreateActor(c.entities, c.world, &actor)
		}
	default:
		err = errors.New("a world cannot be created inside a world; give a model, a light or an actor")
	}
	return err
}

var errFull = fmt.Errorf("this would take the world past the limit of %d entities; remove something first", sdf.MaxEntities)

// entitiesIn takes an actor's few parts for one.
func entitiesIn(document *sdf.Document) int {
	if document == nil || document.Model == nil {
		return 1
	}
	return document.Model.Entities()
}

func (c *commands) treeSize(e ecs.Entity) int {
	size := 1
	for child := range c.entities.Children(e) {
		size += c.treeSize(child)
	}
	return size
}

func (c *commands) clone(original ecs.Entity, request *msgs.EntityFactory) error {
	if !c.isTopLevel(original) {
		return fmt.Errorf("%q cannot be cloned: the world has no model, actor or light of that name", request.GetCloneName())
	}
	if c.entities.View().Len()+c.treeSize(original) > sdf.MaxEntities {
		return errFull
	}
	name, pose, err := c.place(request, component.Name.Of(c.entities, original), component.LocalPose(c.entities, original))
	if err == nil {
		e := component.Clone(c.entities, original)
		c.removeRemade(e)
		component.Name.Set(c.entities, e, name)
		component.Pose.Set(c.entities, e, pose)
	}
	return err
}

// removeRemade takes from a copy what its own systems will make.
func (c *commands) removeRemade(e ecs.Entity) {
	if history.IsRemade(c.entities, e) {
		c.entities.Remove(e)
	}
	for child := range c.entities.Children(e) {
		c.removeRemade(child)
	}
}

// place returns the name and pose of a new entity: the request's, or else its own.
func (c *commands) place(request *msgs.EntityFactory, name string, pose spatial.Pose) (string, spatial.Pose, error) {
	if request.GetName() != "" {
		name = request.GetName()
	}
	if request.GetPose() != nil {
		pose = request.GetPose().Spatial()
	}
	if frame := request.GetRelativeTo(); frame != "" && frame != sdf.WorldFrame {
		e := component.FindAnywhere(c.entities, component.Pose, frame)
		if e == ecs.None {
			return "", pose, fmt.Errorf("%q cannot be placed relative to %q, which is not in the world", name, frame)
		}
		pose = component.WorldPose(c.entities, e).Mul(pose)
	}
	if place := request.GetSphericalCoordinates(); place != nil {
		var err error
		if pose, err = c.locate(place); err != nil {
			return "", pose, err
		}
	}
	if err := checkPose(name, pose); err != nil {
		return "", pose, err
	}
	name, err := c.freeName(name, request.GetAllowRenaming())
	return name, pose, err
}

func (c *commands) freeName(wanted string, mayRename bool) (string, error) {
	if wanted == "" || wanted == sdf.WorldFrame || strings.Contains(wanted, "::") {
		return "", fmt.Errorf(`%q cannot be an entity's name; give one that is not empty or "world", and has no "::"`, wanted)
	}
	if !isWritable(wanted) {
		return "", fmt.Errorf(`%q cannot be an entity's name, as no SDF file could hold it; `+
			`give one with no control character, no space at either end, and no "__" at both`, wanted)
	}
	taken := map[string]bool{}
	for e := range c.entities.Children(c.world) {
		if name := component.Name.Of(c.entities, e); strings.HasPrefix(name, wanted) {
			taken[name] = true
		}
	}
	if taken[wanted] && !mayRename {
		return "", fmt.Errorf("the world already has something called %q; give another name, or set allow_renaming", wanted)
	}
	name := wanted
	for i := 0; taken[name]; i++ {
		name = fmt.Sprintf("%s_%d", wanted, i)
	}
	return name, nil
}

// isWritable reports whether a name comes back from a saved world as it is.
func isWritable(name string) bool {
	illegal := func(c rune) bool {
		return c < ' ' && !strings.ContainsRune("\t\n\r", c) || unicode.Is(unicode.Noncharacter_Code_Point, c)
	}
	reserved := len(name) >= 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
	return !reserved && name == strings.TrimSpace(strings.ToValidUTF8(name, "")) && !strings.ContainsFunc(name, illegal)
}
