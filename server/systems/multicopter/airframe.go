package multicopter

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
)

// effect holds a number for each of the torques of roll, pitch and yaw, and for thrust.
type effect [4]float64

// readRotors returns what each rotor does to the body for one (rad/s)².
func readRotors(setup *system.Setup, body system.Link) (rotors []effect) {
	store := setup.Entities
	for _, params := range setup.Params.Child("rotorConfiguration").Children("rotor") {
		var rotor struct {
			Force     float64 `sdf:"forceConstant,required"`
			Moment    float64 `sdf:"momentConstant,required"`
			Direction float64 `sdf:"direction,required"`
		}
		_ = params.Decode(&rotor) // its errors are among the reader's
		joint := port.Joint(setup, params, "jointName").Entity
		hub := body.Pose(store).Inverse().Mul(component.WorldPose(store, joint))
		thrust := rotor.Force * hub.Rotation.Rotate(component.Joint.Of(store, joint).Axes[0].Direction).Z
		rotors = append(rotors, effect{hub.Position.Y * thrust, -hub.Position.X * thrust, -rotor.Direction * rotor.Moment * thrust, thrust})
	}
	return rotors
}

// mixer gives each rotor's squared speed for one unit of each effect.
type mixer []effect

// newMixer finds the pseudo-inverse Aᵀ(AAᵀ)⁻¹ of the rotors' effects, by reducing [AAᵀ | A].
func newMixer(rotors []effect) (mixer, error) {
	if len(rotors) > maxRotors {
		return nil, fmt.Errorf("there are %d rotors", len(rotors))
	}
	const n = len(effect{})
	var rows [n][]float64
	var scale effect
	for i := range rows {
		rows[i] = make([]float64, n, n+len(rotors))
		for _, rotor := range rotors {
			for j := range n {
				rows[i][j] += float64(rotor[i] * rotor[j])
			}
			rows[i] = append(rows[i], rotor[i])
		}
		scale[i] = rows[i][i]
	}
	for i, pivot := range rows {
		// An arm of under a micrometre is rounding, so the thrust's scale counts too.
		if !(pivot[i] > 1e-12*max(scale[i], scale[n-1])) {
			return nil, errors.New("the rotors cannot set roll, pitch, yaw and thrust each on its own")
		}
		for k, row := range rows {
			if factor := row[i] / pivot[i]; k != i {
				for j := range row {
					row[j] -= float64(factor * pivot[j])
				}
			}
		}
	}
	m := make(mixer, len(rotors))
	for rotor := range m {
		for i, row := range rows {
			m[rotor][i] = row[n+rotor] / row[i]
		}
	}
	return m, nil
}

// speeds fills in the rotors' speeds. One that would have to pull downwards stops.
func (m mixer) speeds(speeds []float64, torque spatial.Vec3, thrust float64) {
	for i, share := range m {
		if square := torque.Dot(spatial.V(share[0], share[1], share[2])) + float64(thrust*share[3]); square > 0 {
			speeds[i] = math.Sqrt(square)
		}
	}
}

// lumpedMass adds up the links of a model as Gazebo's controller does: as if their
// frames coincided. The inertia only couples the gains, so that is near enough.
func lumpedMass(r ecs.Reader, model ecs.Entity) (mass float64, inertia spatial.Mat3) {
	var moment spatial.Vec3
	for link := range component.Link.All(r) {
		if slices.Contains(component.Path(r, link), model) {
			part := component.Inertial.Of(r, link)
			mass += part.Mass
			moment = moment.AddScaled(part.Pose.Position, part.Mass)
			inertia = inertia.Add(part.Inertia.Rotated(part.Pose.Rotation)).Add(pointInertia(part.Pose.Position).Scale(part.Mass))
		}
	}
	return mass, inertia.Add(pointInertia(moment).Scale(-1 / mass))
}

// pointInertia returns the inertia about the origin of one kilogram at p.
func pointInertia(p spatial.Vec3) spatial.Mat3 {
	square := p.Dot(p)
	return spatial.Diagonal(spatial.V(square, square, square)).Add(spatial.Mat3{X: p.Scale(-p.X), Y: p.Scale(-p.Y), Z: p.Scale(-p.Z)})
}
