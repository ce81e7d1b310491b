package hands

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// mass is that of some links together. Its inertia is about its centre.
type mass struct {
	kilograms float64
	centre    spatial.Vec3
	inertia   spatial.Mat3
}

// massOf sums a link and those that joints tie to it, in the link's frame.
func massOf(s *ecs.Store, link ecs.Entity, onlyFixed bool) (sum mass) {
	var moment spatial.Vec3
	toLink := component.WorldPose(s, link).Inverse()
	for _, part := range jointed(s, link, onlyFixed) {
		inertial := component.Inertial.Of(s, part)
		pose := toLink.Mul(component.WorldPose(s, part)).Mul(inertial.Pose)
		sum.kilograms += inertial.Mass
		moment = moment.AddScaled(pose.Position, inertial.Mass)
		sum.inertia = sum.inertia.Add(inertial.Inertia.Rotated(pose.Rotation)).Add(pointInertia(inertial.Mass, pose.Position))
	}
	if sum.kilograms > 0 {
		sum.centre = moment.Scale(1 / sum.kilograms)
		sum.inertia = sum.inertia.Add(pointInertia(-sum.kilograms, sum.centre))
	}
	return sum
}

// jointed goes no further than the world or a static model.
func jointed(s *ecs.Store, link ecs.Entity, onlyFixed bool) []ecs.Entity {
	neighbours := map[ecs.Entity][]ecs.Entity{}
	for _, joint := range component.Joint.All(s) {
		if !onlyFixed || joint.Type == sdf.Fixed {
			neighbours[joint.Parent] = append(neighbours[joint.Parent], joint.Child)
			neighbours[joint.Child] = append(neighbours[joint.Child], joint.Parent)
		}
	}
	found, seen := []ecs.Entity{link}, map[ecs.Entity]bool{ecs.None: true, link: true}
	for i := 0; i < len(found); i++ {
		for _, next := range neighbours[found[i]] {
			if !seen[next] && !component.Static.Has(s, s.Parent(next)) {
				seen[next], found = true, append(found, next)
			}
		}
	}
	return found
}

func pointInertia(kilograms float64, at spatial.Vec3) spatial.Mat3 {
	lever := crossMatrix(at)
	return lever.Transposed().Mul(lever).Scale(kilograms)
}

// crossMatrix returns the matrix that takes any b to v × b.
func crossMatrix(v spatial.Vec3) spatial.Mat3 {
	return spatial.Mat3{X: spatial.V(0, -v.Z, v.Y), Y: spatial.V(v.Z, 0, -v.X), Z: spatial.V(-v.Y, v.X, 0)}
}

func scalar(s float64) spatial.Mat3 { return spatial.Diagonal(spatial.V(s, s, s)) }
func trace(m spatial.Mat3) float64  { return m.X.X + m.Y.Y + m.Z.Z }
