// Package stage sets up small worlds of shapes and lights, without any SDF file.
package stage

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Stage is a world in the making.
type Stage struct {
	ecs.Store
	World ecs.Entity
}

// New returns a world with shadows, a black background and no light at all.
func New() *Stage {
	s := new(Stage)
	s.World = component.CreateWorld(&s.Store, &sdf.World{Scene: sdf.Scene{Shadows: true}})
	return s
}

// Prop is a model with one link and one visual.
type Prop struct{ Model, Link, Visual ecs.Entity }

// Add places a shape.
func (s *Stage) Add(geometry sdf.Geometry, pose spatial.Pose, material sdf.Material) Prop {
	model := component.CreateModel(&s.Store, s.World, Model(geometry, pose, material))
	link := component.Find(s, model, component.Link, "link")
	return Prop{model, link, component.Find(s, link, component.Visual, "visual")}
}

// AddGround lays a plane, 100 m across, through the origin.
func (s *Stage) AddGround(material sdf.Material) Prop {
	return s.Add(sdf.Geometry{Shape: sdf.Plane, Size: spatial.V(100, 100, 0), Normal: spatial.V(0, 0, 1)}, spatial.Identity(), material)
}

// AddLight places a light in the world.
func (s *Stage) AddLight(light sdf.Light) ecs.Entity {
	return component.CreateLight(&s.Store, s.World, &light)
}

// Model describes a model with one link and one visual.
func Model(geometry sdf.Geometry, pose spatial.Pose, material sdf.Material) *sdf.Model {
	visual := &sdf.Visual{
		Name: "visual", Pose: spatial.Identity(), Geometry: geometry, Material: &material,
		CastShadows: true, VisibilityFlags: math.MaxUint32,
	}
	link := &sdf.Link{Name: "link", Pose: spatial.Identity(), Visuals: []*sdf.Visual{visual}}
	return &sdf.Model{Pose: pose, CanonicalLink: link.Name, Links: []*sdf.Link{link}}
}

// Box returns a box with the given edges.
func Box(x, y, z float64) sdf.Geometry { return sdf.Geometry{Shape: sdf.Box, Size: spatial.V(x, y, z)} }

// Grey returns an opaque grey, from 0 for black to 1 for white.
func Grey(level float64) sdf.Color { return sdf.Color{R: level, G: level, B: level, A: 1} }

// Matte returns a material that has no highlights.
func Matte(color sdf.Color) sdf.Material { return sdf.Material{Diffuse: color, Lighting: true} }

// Sun returns a white directional light that casts shadows.
func Sun(direction spatial.Vec3) sdf.Light {
	return sdf.Light{
		Type: sdf.DirectionalLight, Pose: spatial.Identity(), Direction: direction,
		On: true, CastShadows: true, Intensity: 1, Diffuse: Grey(1),
	}
}
