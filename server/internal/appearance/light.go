package appearance

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
)

func changeLight(entities *ecs.Store, message *msgs.Light) (ecs.Entity, error) {
	e, err := find(entities, component.Light, message, message.GetName())
	if err != nil {
		return ecs.None, err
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
		return ecs.None, fmt.Errorf("a value for the light %q is not a finite number", message.GetName())
	}
	component.Light.Set(entities, e, light)
	if message.GetPose() != nil {
		component.Pose.Set(entities, e, given.Pose)
	}
	return e, nil
}
