package transformcontrol

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// stance is how an entity stood before it was resized.
type stance struct {
	// solids are its collisions, or else its visuals.
	solids   []solid
	rotation spatial.Quat
	// up is the normal of what it stands on, in the world.
	up spatial.Vec3
	// free says that it can be moved to stay standing.
	free bool
}

// solid is a shape with its pose in the resized entity.
type solid struct {
	geometry sdf.Geometry
	pose     spatial.Pose
}

func stancesOf(view ecs.View, subjects []subject) (stances []stance) {
	slopes := slopesOf(view)
	for _, s := range subjects {
		shapes := entities.Within(view, s.entity, component.Collision)
		if len(shapes) == 0 {
			shapes = entities.Within(view, s.entity, component.Visual)
		}
		standing := stance{rotation: s.pose.Rotation, up: unitAxes[2], free: movable(view, s.entity) == s.entity}
		for _, shape := range shapes {
			standing.solids = append(standing.solids, solid{component.Geometry.Of(view, shape), s.pose.Inverse().Mul(component.WorldPose(view, shape))})
		}
		for _, f := range slopes {
			if !slices.Contains(shapes, f.collision) && f.bears(standing, s.pose.Position) {
				standing.up = f.normal
			}
		}
		stances = append(stances, standing)
	}
	return stances
}

// slope is a face of a box, or a plane, that is neither level nor too steep to stand on.
type slope struct {
	collision ecs.Entity
	// pose and half are those of the box. Height is the face's, along its normal.
	pose         spatial.Pose
	half, normal spatial.Vec3
	height       float64
}

func slopesOf(view ecs.View) (slopes []slope) {
	for collision := range component.Collision.All(view) {
		geometry := component.Geometry.Of(view, collision)
		normals, half := []spatial.Vec3{geometry.Normal}, spatial.V(1, 1, 1).Scale(math.Inf(1))
		if geometry.Shape == sdf.Box {
			normals, half = unitAxes[:], geometry.Size.Scale(0.5)
		} else if geometry.Shape != sdf.Plane {
			continue
		}
		pose := component.WorldPose(view, collision)
		for _, own := range normals {
			normal := pose.Rotation.Rotate(own)
			if normal = normal.Scale(math.Copysign(1, normal.Z)); normal.Z < 0.5 || normal.Z > 1-1e-9 {
				continue
			}
			f := slope{collision, pose, half, normal, pose.Position.Dot(normal)}
			if geometry.Shape == sdf.Box {
				f.height += half.Dot(own)
			}
			slopes = append(slopes, f)
		}
	}
	return slopes
}

// bears reports whether something at a position touches the face from above.
func (f slope) bears(s stance, position spatial.Vec3) bool {
	const touching = 0.005 // metres
	above := position.Dot(f.normal) - f.height
	foot := f.pose.Inverse().Apply(position.AddScaled(f.normal, -above-touching))
	return math.Abs(foot.X) <= f.half.X+touching && math.Abs(foot.Y) <= f.half.Y+touching && math.Abs(foot.Z) <= f.half.Z+touching &&
		math.Abs(above-s.extent(spatial.V(1, 1, 1), s.rotation.Inverse().Rotate(f.normal.Neg()))) < touching
}

// lift returns the move that keeps the underside where it was.
func (s stance) lift(factors spatial.Vec3) spatial.Vec3 {
	down := s.rotation.Inverse().Rotate(s.up.Neg())
	return s.up.Scale(s.extent(factors, down) - s.extent(spatial.V(1, 1, 1), down))
}

// size returns the lengths along the entity's own axes, once it is resized.
func (s stance) size(factors spatial.Vec3) spatial.Vec3 {
	side := func(axis int) float64 {
		return s.extent(factors, unitAxes[axis]) + s.extent(factors, unitAxes[axis].Neg())
	}
	return spatial.V(side(0), side(1), side(2))
}

// extent returns how far the resized entity reaches from its origin, in a direction of its own frame.
func (s stance) extent(factors, direction spatial.Vec3) float64 {
	if len(s.solids) == 0 {
		return 0
	}
	farthest := math.Inf(-1)
	for _, part := range s.solids {
		growth := func(axis int) float64 { return part.pose.Rotation.Rotate(unitAxes[axis]).Mul(factors).Length() }
		own := extentOf(part.geometry, spatial.V(growth(0), growth(1), growth(2)), part.pose.Rotation.Inverse().Rotate(direction))
		farthest = max(farthest, part.pose.Position.Mul(factors).Dot(direction)+own)
	}
	return farthest
}

// extentOf is the same for one shape, which grows as [plugin.Resize] has it.
func extentOf(g sdf.Geometry, by, direction spatial.Vec3) float64 {
	radius := g.Radius * by.X
	if max(by.Y, 1/by.Y) > max(by.X, 1/by.X) {
		radius = g.Radius * by.Y
	}
	stretched := direction.Mul(by)
	across, along := radius*math.Hypot(direction.X, direction.Y), stretched.Z*g.Length/2
	switch g.Shape {
	case sdf.Box:
		return (math.Abs(stretched.X)*g.Size.X + math.Abs(stretched.Y)*g.Size.Y + math.Abs(stretched.Z)*g.Size.Z) / 2
	case sdf.Plane:
		return (math.Abs(stretched.X)*g.Size.X + math.Abs(stretched.Y)*g.Size.Y) / 2
	case sdf.Sphere:
		return g.Radius * stretched.Length()
	case sdf.Ellipsoid:
		return g.Radii.Mul(stretched).Length()
	case sdf.Cylinder:
		return across + math.Abs(along)
	case sdf.Cone:
		return max(along, across-along)
	case sdf.Capsule:
		return radius + math.Abs(direction.Z)*max((g.Length/2+g.Radius)*by.Z-radius, 0)
	default:
		return meshExtent(g, stretched.Mul(g.Scale))
	}
}

func meshExtent(g sdf.Geometry, direction spatial.Vec3) float64 {
	if g.Mesh == nil {
		return 0
	}
	if longest := max(math.Abs(direction.X), math.Abs(direction.Y), math.Abs(direction.Z)); longest >= direction.Length()*(1-1e-12) {
		low, high := g.Mesh.Bounds() // Along an axis these say it all.
		return max(low.Dot(direction), high.Dot(direction))
	}
	farthest := math.Inf(-1)
	for corners := range g.Mesh.Triangles(spatial.V(1, 1, 1)) {
		farthest = max(farthest, corners[0].Dot(direction), corners[1].Dot(direction), corners[2].Dot(direction))
	}
	return farthest
}
