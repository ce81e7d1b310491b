package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/g3n/engine/core"
	"github.com/g3n/engine/light"
	"github.com/g3n/engine/math32"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Light is a g3n light together with the parts of Gazebo's light model that g3n lacks.
type Light struct {
	source
	// Entity is zero for a part of the ghost.
	Entity      ecs.Entity
	Description sdf.Light
	// Origin and Aim, the unit direction in which it shines, are in the world frame.
	Origin, Aim spatial.Vec3

	scene  *Scene
	marker *Visual
}

// source is what g3n's three kinds of light have in common.
type source interface {
	core.INode
	Color() math32.Color
	Intensity() float32
}

// Shines reports whether the light adds anything to a picture.
func (l *Light) Shines() bool {
	return l.Description.On && l.Intensity() > 0 && l.Origin.IsFinite() && l.Aim.IsFinite()
}

// UpdateMatrixWorld is g3n's call for a node that has moved, or whose parent has.
func (l *Light) UpdateMatrixWorld() {
	l.source.UpdateMatrixWorld()
	world, aim := l.GetNode().MatrixWorld(), l.GetNode().Direction()
	l.Origin = column(&world, 3)
	l.Aim = column(&world, 0).Scale(float64(aim.X)).
		AddScaled(column(&world, 1), float64(aim.Y)).
		AddScaled(column(&world, 2), float64(aim.Z)).Normalized()
	l.scene.Version++
}

func newSource(description sdf.Light) source {
	color, intensity := Linear(description.Diffuse), nonNegative(description.Intensity)
	var made source
	switch description.Type {
	case sdf.DirectionalLight:
		made = light.NewDirectional(&color, intensity)
	case sdf.SpotLight:
		made = light.NewSpot(&color, intensity)
	default:
		made = light.NewPoint(&color, intensity)
	}
	direction := description.Direction
	if !(direction.Length() > 0) {
		direction = spatial.V(0, 0, -1)
	}
	made.GetNode().SetDirectionVec(vector(direction.Normalized()))
	return made
}

// addLight hangs a light, and its marker if it has one, from a node.
func (s *Scene) addLight(parent *core.Node, entity ecs.Entity, description sdf.Light) *Light {
	l := &Light{source: newSource(description), Entity: entity, Description: description, scene: s}
	parent.Add(l)
	l.UpdateMatrixWorld()
	// Lights are summed in the order of their entities, whatever the order of past changes.
	at, _ := s.findLight(entity)
	s.Lights = slices.Insert(s.Lights, at, l)
	if description.Visualize {
		l.marker = s.addVisual(parent, &Visual{
			Entity:   entity,
			Shape:    s.meshes.Marker(description),
			Material: s.finishes.convert(markerMaterial(description.On), 0, nil, false),
			Flags:    math.MaxUint32,
			Overlay:  true,
		})
	}
	return l
}

// HasLight reports whether an entity is a light of the scene.
func (s *Scene) HasLight(entity ecs.Entity) bool {
	_, found := s.findLight(entity)
	return found
}

func (s *Scene) findLight(entity ecs.Entity) (index int, found bool) {
	return slices.BinarySearchFunc(s.Lights, entity, func(l *Light, e ecs.Entity) int { return cmp.Compare(l.Entity, e) })
}

// markerMaterial is amber for a light that is on and grey for one that is off.
// Both stand out from light and from dark backgrounds.
func markerMaterial(on bool) sdf.Material {
	if on {
		return sdf.Material{Diffuse: sdf.Color{R: 0.9, G: 0.35, A: 1}}
	}
	return sdf.Material{Diffuse: sdf.Color{R: 0.15, G: 0.15, B: 0.15, A: 1}}
}

// removeLight accepts nil.
func (s *Scene) removeLight(l *Light) {
	if l == nil {
		return
	}
	if l.marker != nil {
		s.removeVisual(l.marker)
	}
	l.Parent().GetNode().Remove(l)
	at := slices.Index(s.Lights, l)
	s.Lights = slices.Delete(s.Lights, at, at+1)
	s.Version++
}
