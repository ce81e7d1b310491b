// Package appearance applies messages that change lights and visuals. The server
// does this itself, so that lamps flash in a world with no other system.
package appearance

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/transport"
)

// Subscribe listens on Gazebo Classic's light and visual topics and on Gazebo Sim's light_config.
func Subscribe(node *transport.Node, worldName string, entities *ecs.Store, report problem.Reporter) error {
	return errors.Join(
		listen(node, "/gazebo/"+worldName+"/light/modify", entities, report, changeLight),
		listen(node, "/world/"+worldName+"/light_config", entities, report, changeLight),
		listen(node, "/gazebo/"+worldName+"/visual", entities, report, changeVisual),
	)
}

func listen[M proto.Message](
	node *transport.Node, topic string, entities *ecs.Store, report problem.Reporter, apply func(*ecs.Store, M) error,
) error {
	var lastRefusal string // a sender that repeats its mistake at every step is told once
	_, err := transport.Subscribe(node, topic, func(message M) {
		if err := apply(entities, message); err != nil && err.Error() != lastRefusal {
			lastRefusal = err.Error()
			report(problem.Place{}.Warningf("a message on %s is ignored: %v", topic, err))
		}
	})
	return err
}

// identity is how a message names its entity.
type identity interface {
	GetId() uint32
	GetParentId() uint32
	GetName() string
}

func find[T any](entities *ecs.Store, kind ecs.Component[T], message identity, name string) (ecs.Entity, error) {
	found := ecs.Entity(message.GetId())
	if found == ecs.None && message.GetParentId() != 0 {
		found = component.Find(entities, ecs.Entity(message.GetParentId()), kind, message.GetName())
	}
	if found == ecs.None {
		found = component.FindAnywhere(entities, kind, name)
	}
	if !kind.Has(entities, found) {
		return ecs.None, fmt.Errorf("there is no %s with the name %q or the id %d", kind.Name(), name, message.GetId())
	}
	return found, nil
}

func changeLight(entities *ecs.Store, message *msgs.Light) error {
	e, err := find(entities, component.Light, message, message.GetName())
	if err != nil {
		return err
	}
	light, given := component.Light.Of(entities, e), message.SDF()
	light.On = given.On
	setColor(&light.Diffuse, message.GetDiffuse())
	setColor(&light.Specular, message.GetSpecular())
	if given.Direction.Length() != 0 {
		light.Direction = given.Direction
	}
	// A message cannot tell zero from absent. One with an intensity or an attenuation
	// describes the whole light, as in Gazebo Sim. Any other changes only what it
	// holds, and if it holds nothing but a name, its range of zero is meant.
	fading := given.Attenuation
	switch {
	case given.Intensity != 0 || fading.Constant != 0 || fading.Linear != 0 || fading.Quadratic != 0:
		light.Type, light.Intensity, light.Attenuation, light.Spot = given.Type, given.Intensity, fading, given.Spot
		light.CastShadows, light.Visualize = given.CastShadows, given.Visualize
	case fading.Range != 0 || proto.Equal(message, &msgs.Light{
		Header: message.GetHeader(), Name: message.GetName(), Id: message.GetId(), ParentId: message.GetParentId(),
	}):
		light.Attenuation.Range = fading.Range
	}
	if !finiteColors(light.Diffuse, light.Specular) || !light.Direction.IsFinite() || !given.Pose.IsFinite() ||
		!finite(light.Intensity, fading.Range, fading.Constant, fading.Linear, fading.Quadratic,
			light.Spot.InnerAngle, light.Spot.OuterAngle, light.Spot.Falloff) {
		return fmt.Errorf("a value for the light %q is not a finite number", message.GetName())
	}
	component.Light.Set(entities, e, light)
	if message.GetPose() != nil {
		component.Pose.Set(entities, e, given.Pose)
	}
	return nil
}

func changeVisual(entities *ecs.Store, message *msgs.Visual) error {
	e, err := find(entities, component.Visual, message, message.GetParentName()+"::"+message.GetName())
	if err != nil {
		if e, err = find(entities, component.Visual, message, message.GetName()); err != nil {
			return err
		}
	}
	material, hasMaterial := component.Material.Get(entities, e)
	if !hasMaterial {
		white := sdf.Color{R: 1, G: 1, B: 1, A: 1}
		material = sdf.Material{Ambient: white, Diffuse: white, Lighting: true}
	}
	given := message.GetMaterial()
	setColor(&material.Ambient, given.GetAmbient())
	setColor(&material.Diffuse, given.GetDiffuse())
	setColor(&material.Specular, given.GetSpecular())
	setColor(&material.Emissive, given.GetEmissive())
	if !finite(message.GetTransparency()) || !finiteColors(material.Ambient, material.Diffuse, material.Specular, material.Emissive) {
		return fmt.Errorf("a value for the visual %q is not a finite number", message.GetName())
	}
	style := component.Visual.Of(entities, e)
	style.Transparency = min(max(message.GetTransparency(), 0), 1)
	component.Visual.Set(entities, e, style)
	if given != nil {
		component.Material.Set(entities, e, material)
	}
	return nil
}

func setColor(color *sdf.Color, given *msgs.Color) {
	if given != nil {
		*color = given.SDF()
	}
}

func finiteColors(colors ...sdf.Color) bool {
	for _, c := range colors {
		if !finite(c.R, c.G, c.B, c.A) {
			return false
		}
	}
	return true
}

func finite(values ...float64) bool {
	for _, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return false
		}
	}
	return true
}
