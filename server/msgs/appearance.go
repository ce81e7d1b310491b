package msgs

import "github.com/pergola-sim/pergola/server/sdf"

// NewColor returns c as a message.
func NewColor(c sdf.Color) *Color {
	return &Color{R: float32(c.R), G: float32(c.G), B: float32(c.B), A: float32(c.A)}
}

// SDF returns the colour.
func (x *Color) SDF() sdf.Color {
	return sdf.Color{R: float64(x.GetR()), G: float64(x.GetG()), B: float64(x.GetB()), A: float64(x.GetA())}
}

// NewLight returns light as a message with no id or parent id.
func NewLight(light sdf.Light) *Light {
	return &Light{
		Name:                 light.Name,
		Type:                 newLightType(light.Type),
		Pose:                 NewPose(light.Pose),
		IsLightOff:           !light.On,
		VisualizeVisual:      light.Visualize,
		CastShadows:          light.CastShadows,
		Intensity:            float32(light.Intensity),
		Diffuse:              NewColor(light.Diffuse),
		Specular:             NewColor(light.Specular),
		Direction:            NewVector3d(light.Direction),
		Range:                float32(light.Attenuation.Range),
		AttenuationConstant:  float32(light.Attenuation.Constant),
		AttenuationLinear:    float32(light.Attenuation.Linear),
		AttenuationQuadratic: float32(light.Attenuation.Quadratic),
		SpotInnerAngle:       float32(light.Spot.InnerAngle),
		SpotOuterAngle:       float32(light.Spot.OuterAngle),
		SpotFalloff:          float32(light.Spot.Falloff),
	}
}

// SDF returns the light. What the sender left out is zero, not SDF's default.
func (x *Light) SDF() sdf.Light {
	return sdf.Light{
		Name:        x.GetName(),
		Type:        x.GetType().sdf(),
		Pose:        x.GetPose().Spatial(),
		On:          !x.GetIsLightOff(),
		Visualize:   x.GetVisualizeVisual(),
		CastShadows: x.GetCastShadows(),
		Intensity:   float64(x.GetIntensity()),
		Diffuse:     x.GetDiffuse().SDF(),
		Specular:    x.GetSpecular().SDF(),
		Direction:   x.GetDirection().Vec3(),
		Attenuation: sdf.Attenuation{
			Range:     float64(x.GetRange()),
			Constant:  float64(x.GetAttenuationConstant()),
			Linear:    float64(x.GetAttenuationLinear()),
			Quadratic: float64(x.GetAttenuationQuadratic()),
		},
		Spot: sdf.Spot{
			InnerAngle: float64(x.GetSpotInnerAngle()),
			OuterAngle: float64(x.GetSpotOuterAngle()),
			Falloff:    float64(x.GetSpotFalloff()),
		},
	}
}

func newLightType(t sdf.LightType) Light_LightType {
	switch t {
	case sdf.SpotLight:
		return Light_SPOT
	case sdf.DirectionalLight:
		return Light_DIRECTIONAL
	default:
		return Light_POINT
	}
}

func (x Light_LightType) sdf() sdf.LightType {
	switch x {
	case Light_SPOT:
		return sdf.SpotLight
	case Light_DIRECTIONAL:
		return sdf.DirectionalLight
	default:
		return sdf.PointLight
	}
}
