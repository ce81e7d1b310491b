package sdf

import (
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func (l *loading) readWorld(f *frame) *World {
	r := f.r
	profile := chooseProfile(r)
	gravity := spatial.V(0, 0, -9.8)
	if f.version < gravityInWorld {
		gravity = profile.Vec3("gravity", gravity)
	}
	return &World{
		Name:     readName(r, f.version),
		Gravity:  r.Vec3("gravity", gravity),
		Wind:     r.Child("wind").Vec3("linear_velocity", spatial.Vec3{}),
		Physics:  readPhysics(profile),
		Scene:    readScene(r.Child("scene")),
		Policies: readPolicies(r.Child("gz:policies")),
		Globe:    readGlobe(r),
		Models:   l.readModels(f),
		Lights:   l.readWorldLights(f),
		Actors:   l.readActors(f),
		Joints:   l.readJoints(f),
		Frames:   l.readFrames(f),
		Plugins:  f.scope.plugins,
		GUI:      r.Element().Child("gui"),
		Element:  r.Element(),
	}
}

// DefaultProfile returns the first <physics> of a world that is marked default, or else the first.
func DefaultProfile(world *xmlfile.Reader) *xmlfile.Reader {
	for _, profile := range world.Children("physics") {
		if profile.BoolAttr("default", false) {
			return profile
		}
	}
	return world.Child("physics")
}

func chooseProfile(world *xmlfile.Reader) *xmlfile.Reader {
	profile := DefaultProfile(world)
	if used := profile.Element(); used != world.Element().Child("physics") {
		profile.Report(used.Place().Notef("this <physics> is used, as it is the default; Gazebo 9 would use the first"))
	}
	return profile
}

func readPhysics(r *xmlfile.Reader) Physics {
	const shortest, longest = 1e-9, 3600 // seconds
	step := readWithin(r, "max_step_size", 0.001, shortest, longest)
	factor := r.Float("real_time_factor", 1)
	if factor < 0 {
		r.Report(r.Place("real_time_factor").Notef("<real_time_factor> is %g and is read as 0, as in Gazebo: the world runs as fast as it can", factor))
	}
	return Physics{
		StepSize:       time.Duration(math.Round(step * float64(time.Second))),
		RealTimeFactor: max(0, factor),
	}
}

func readPolicies(r *xmlfile.Reader) Policies {
	return Policies{
		IncludeServerConfigPlugins: r.Bool("include_server_config_plugins", true),
		IncludeGUIDefaultPlugins:   r.Bool("include_gui_default_plugins", true),
	}
}

func readScene(r *xmlfile.Reader) Scene {
	return Scene{
		Ambient:    ReadColor(r, "ambient", grey(0.4)),
		Background: ReadColor(r, "background", grey(0.7)),
		Shadows:    r.Bool("shadows", true),
		Grid:       r.Bool("grid", true),
		Sky:        r.Has("sky"),
		Fog:        readFog(r.Child("fog")),
		Element:    r.Element(),
	}
}

func readFog(r *xmlfile.Reader) Fog {
	fog := Fog{
		Type:    FogType(r.String("type", string(NoFog))),
		Color:   ReadColor(r, "color", grey(1)),
		Start:   readNonNegative(r, "start", 1),
		End:     readNonNegative(r, "end", 100),
		Density: readNonNegative(r, "density", 1),
	}
	switch fog.Type {
	case NoFog, ConstantFog, LinearFog, QuadraticFog:
	default:
		r.Report(r.Place("type").Warningf("<fog> is not loaded: its <type> is %q, expected none, constant, linear or quadratic", fog.Type))
		fog.Type = NoFog
	}
	return fog
}
