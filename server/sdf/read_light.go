package sdf

import (
	"cmp"
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

var lightTypes = []string{string(PointLight), string(DirectionalLight), string(SpotLight)}

// lightSource is a light of a world, written in place or included.
type lightSource struct {
	name       string
	r, include *xmlfile.Reader
	// placer holds the <pose>, and version is that of its file.
	placer  *xmlfile.Reader
	version version
}

func (l *loading) readWorldLights(world *frame) []*Light {
	var lights []*Light
	names := siblings{}
	for _, source := range world.scope.lights {
		source.r.About(source.name)
		names.claim(source.name, cmp.Or(source.include, source.r))
		ref := relativeTo(source.placer, source.version)
		ref.lenient = true
		base := l.follow(world, ref)
		lights = append(lights, readLight(source.r, source.name, l.reexpress(readPose(source.placer), base, world, world)))
	}
	return lights
}

func readLight(r *xmlfile.Reader, name string, pose spatial.Pose) *Light {
	kind := cmp.Or(attr(r.Element(), "type"), string(PointLight))
	checkType(r, kind, lightTypes)
	attenuation, spot := r.Child("attenuation"), r.Child("spot")
	const most = math.MaxFloat64
	light := &Light{
		Name:        name,
		Type:        LightType(kind),
		Pose:        pose,
		On:          r.Bool("light_on", true),
		Visualize:   r.Bool("visualize", true),
		CastShadows: r.Bool("cast_shadows", false),
		Intensity:   readNonNegative(r, "intensity", 1),
		Diffuse:     ReadColor(r, "diffuse", grey(1)),
		Specular:    ReadColor(r, "specular", grey(0.1)),
		Direction:   spatial.V(0, 0, -1),
		Attenuation: Attenuation{
			Range:     readClamped(attenuation, "range", 10, most),
			Constant:  readClamped(attenuation, "constant", 1, 1),
			Linear:    readClamped(attenuation, "linear", 1, 1),
			Quadratic: readClamped(attenuation, "quadratic", 0, most),
		},
		Spot: Spot{
			InnerAngle: readClamped(spot, "inner_angle", 0, most),
			OuterAngle: readClamped(spot, "outer_angle", 0, most),
			Falloff:    readClamped(spot, "falloff", 0, most),
		},
		Element: r.Element(),
	}
	if direction := r.Vec3("direction", light.Direction); direction != (spatial.Vec3{}) {
		light.Direction = direction
	} else if light.Type != PointLight {
		r.Report(r.Place("direction").Warningf("<direction> of <light> is zero, so the light points down"))
	}
	return light
}
