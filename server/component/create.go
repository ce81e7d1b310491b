package component

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// CreateWorld makes the entities of a world and returns its root.
func CreateWorld(s *ecs.Store, world *sdf.World) ecs.Entity {
	e := s.Create(ecs.None)
	World.Set(s, e, Tag{})
	Name.Set(s, e, world.Name)
	Element.Set(s, e, world.Element)
	Gravity.Set(s, e, world.Gravity)
	Wind.Set(s, e, world.Wind)
	Physics.Set(s, e, world.Physics)
	Scene.Set(s, e, world.Scene)
	if world.Globe != nil {
		Globe.Set(s, e, *world.Globe)
	}
	setIfAny(s, e, Plugins, world.Plugins)
	setIfAny(s, e, Frames, world.Frames)
	for _, model := range world.Models {
		CreateModel(s, e, model)
	}
	for _, light := range world.Lights {
		CreateLight(s, e, light)
	}
	for _, actor := range world.Actors {
		CreateActor(s, e, actor)
	}
	createJoints(s, e, world.Joints)
	return e
}

// CreateModel makes the entities of a model under the world or another model.
func CreateModel(s *ecs.Store, parent ecs.Entity, model *sdf.Model) ecs.Entity {
	e := create(s, parent, model.Name, model.Pose, model.Element)
	Model.Set(s, e, Tag{})
	if model.Include != nil {
		Include.Set(s, e, model.Include)
	}
	tagIf(s, e, Static, model.Static)
	tagIf(s, e, SelfCollide, model.SelfCollide)
	tagIf(s, e, NoSleep, !model.AllowSleep)
	setIfAny(s, e, Plugins, model.Plugins)
	setIfAny(s, e, Frames, model.Frames)
	for _, link := range model.Links {
		createLink(s, e, link)
	}
	for _, nested := range model.Models {
		CreateModel(s, e, nested)
	}
	createJoints(s, e, model.Joints)
	if link := Find(s, e, Link, model.CanonicalLink); link != ecs.None {
		CanonicalLink.Set(s, e, link)
	}
	return e
}

// CreateLight makes a light under the world or a link.
func CreateLight(s *ecs.Store, parent ecs.Entity, light *sdf.Light) ecs.Entity {
	e := create(s, parent, light.Name, light.Pose, light.Element)
	Light.Set(s, e, *light)
	return e
}

func createLink(s *ecs.Store, model ecs.Entity, link *sdf.Link) {
	e := create(s, model, link.Name, link.Pose, link.Element)
	Link.Set(s, e, Tag{})
	Inertial.Set(s, e, link.Inertial)
	if link.AddedMass != nil {
		AddedMass.Set(s, e, link.AddedMass)
	}
	tagIf(s, e, NoGravity, !link.Gravity)
	tagIf(s, e, Windblown, link.Windblown)
	tagIf(s, e, Kinematic, link.Kinematic)
	tagIf(s, e, SelfCollide, link.SelfCollide)
	for _, visual := range link.Visuals {
		createVisual(s, e, visual)
	}
	for _, collision := range link.Collisions {
		shape := create(s, e, collision.Name, collision.Pose, collision.Element)
		Collision.Set(s, shape, Tag{})
		Geometry.Set(s, shape, collision.Geometry)
		Surface.Set(s, shape, collision.Surface)
	}
	for _, light := range link.Lights {
		CreateLight(s, e, light)
	}
	createSensors(s, e, link.Sensors)
}

func createVisual(s *ecs.Store, link ecs.Entity, visual *sdf.Visual) {
	e := create(s, link, visual.Name, visual.Pose, visual.Element)
	Visual.Set(s, e, VisualStyle{visual.Transparency, visual.CastShadows, visual.VisibilityFlags})
	Geometry.Set(s, e, visual.Geometry)
	if visual.Material != nil {
		Material.Set(s, e, *visual.Material)
	}
	setIfAny(s, e, Plugins, visual.Plugins)
}

func createSensors(s *ecs.Store, parent ecs.Entity, sensors []*sdf.Sensor) {
	for _, sensor := range sensors {
		e := create(s, parent, sensor.Name, sensor.Pose, sensor.Element)
		Sensor.Set(s, e, sensor)
		setIfAny(s, e, Plugins, sensor.Plugins)
	}
}

// linkFinder is Find for many links, which would otherwise take the square of their number.
func linkFinder(s *ecs.Store, scope ecs.Entity) func(name string) ecs.Entity {
	own := map[string]ecs.Entity{}
	for child := range s.Children(scope) {
		if name := Name.Of(s, child); Link.Has(s, child) && own[name] == ecs.None {
			own[name] = child
		}
	}
	return func(name string) ecs.Entity {
		if link := own[name]; link != ecs.None {
			return link
		}
		return Find(s, scope, Link, name)
	}
}

func createJoints(s *ecs.Store, scope ecs.Entity, joints []*sdf.Joint) {
	if len(joints) == 0 {
		return
	}
	entities, findLink := make([]ecs.Entity, len(joints)), linkFinder(s, scope)
	for i, joint := range joints {
		e := create(s, scope, joint.Name, joint.Pose, joint.Element)
		spec := JointSpec{
			Type: joint.Type, Child: findLink(joint.Child), Axes: joint.Axes,
			ThreadPitch: joint.ThreadPitch, GearboxRatio: joint.GearboxRatio,
		}
		if joint.Parent != sdf.WorldFrame {
			spec.Parent = findLink(joint.Parent)
		}
		if joint.GearboxReference != "" {
			spec.GearboxReference = findLink(joint.GearboxReference)
		}
		Joint.Set(s, e, spec)
		JointState.Set(s, e, JointMotion{Position: [MaxAxes]float64{joint.Position[0], joint.Position[1]}})
		createSensors(s, e, joint.Sensors)
		entities[i] = e
	}
	// A leader may be written after the joint that mimics it.
	for i, e := range entities {
		for axis := range joints[i].Axes {
			if leader := joints[i].Axes[axis].Mimic.Joint; leader != "" {
				spec := Joint.Of(s, e)
				spec.Leaders[axis] = Find(s, scope, Joint, leader)
				Joint.Set(s, e, spec)
			}
		}
	}
}

func create(s *ecs.Store, parent ecs.Entity, name string, pose spatial.Pose, element *xmlfile.Element) ecs.Entity {
	e := s.Create(parent)
	Name.Set(s, e, name)
	Pose.Set(s, e, pose)
	Element.Set(s, e, element)
	return e
}

func tagIf(s *ecs.Store, e ecs.Entity, tag ecs.Component[Tag], wanted bool) {
	if wanted {
		tag.Set(s, e, Tag{})
	}
}

func setIfAny[T any](s *ecs.Store, e ecs.Entity, list ecs.Component[[]T], values []T) {
	if len(values) > 0 {
		list.Set(s, e, values)
	}
}
