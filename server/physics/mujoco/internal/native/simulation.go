package native

import (
	"errors"
	"strings"
	"unsafe"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Stage is a part of MuJoCo's pipeline.
type Stage int

// The stages. A step is Collide, Constrain, Solve and Kinematics.
const (
	// Prepare follows a change of Inertia, and resets Position.
	Prepare Stage = iota
	// Kinematics finds Origin, Rotation, Centre and Twist from Position and Speed.
	Kinematics
	// Collide factors the mass matrix and finds the contacts.
	Collide
	// Constrain makes the rows and the islands.
	Constrain
	// Solve finds the forces, and advances Speed and Position.
	Solve
	// Transmit finds Transmitted from the forces that Solve found.
	Transmit
)

// Filter says what a shape touches: those whose Mask shares a bit with its own, unless
// both have the same Group and that is not zero.
type Filter struct {
	Group uint64
	Mask  uint32
	_     uint32
}

// Motion is a twist or a wrench in the world's axes, at the Centre of a tree's root.
type Motion struct{ Angular, Linear spatial.Vec3 }

// Simulation is a compiled model and its state. Its slices and pointers are MuJoCo's
// own memory, and last until Close.
type Simulation struct {
	Step    *float64
	Gravity *spatial.Vec3
	Heights []float32
	// Filters has one for each shape.
	Filters []Filter

	Position []float64
	// These have one for each degree of freedom. Friction bounds the force of a row that holds it.
	Speed, WarmStart, Force, Friction []float64

	// These have one for each body. Offset and Turn place it in its parent, and Wrench acts at its centre of mass.
	Offset, Inertia, Origin, Centre []spatial.Vec3
	Turn, Rotation                  []spatial.Quat
	Wrench                          []spatial.Wrench
	Twist, Transmitted              []Motion

	// Warning is the first that MuJoCo has given since it was last cleared.
	Warning string

	handle      simulationHandle
	model, data unsafe.Pointer
}

func field[T any](base unsafe.Pointer, offset int) *T { return (*T)(unsafe.Add(base, offset)) }

func array[T any](base unsafe.Pointer, offset, length int) []T {
	if length == 0 {
		return nil
	}
	return unsafe.Slice(*field[*T](base, offset), length)
}

// Compile makes a simulation of a model in MuJoCo's own format.
func (l *Library) Compile(mjcf []byte) (*Simulation, error) {
	s := &Simulation{}
	if err := s.outcome(s.compile(l.handle, mjcf)); err != nil {
		s.Close()
		return nil, err
	}
	m, d := s.model, s.data
	size := func(offset int) int { return int(*field[int64](m, offset)) }
	speeds, bodies := size(modelSpeeds), size(modelBodies)
	s.Step, s.Gravity = field[float64](m, modelStep), field[spatial.Vec3](m, modelGravity)
	s.Heights = array[float32](m, modelHeights, size(modelHeightCount))
	s.Position, s.Speed = array[float64](d, dataPosition, size(modelPositions)), array[float64](d, dataSpeed, speeds)
	s.WarmStart, s.Force = array[float64](d, dataWarmStart, speeds), array[float64](d, dataForce, speeds)
	s.Friction = array[float64](m, modelFriction, speeds)
	s.Offset, s.Turn = array[spatial.Vec3](m, modelOffset, bodies), array[spatial.Quat](m, modelTurn, bodies)
	s.Origin, s.Rotation = array[spatial.Vec3](d, dataOrigin, bodies), array[spatial.Quat](d, dataRotation, bodies)
	s.Inertia, s.Centre = array[spatial.Vec3](m, modelInertia, bodies), array[spatial.Vec3](d, dataCentre, bodies)
	s.Wrench = array[spatial.Wrench](d, dataWrench, bodies)
	s.Twist, s.Transmitted = array[Motion](d, dataTwist, bodies), array[Motion](d, dataTransmitted, bodies)
	s.share(size(modelShapes))
	return s, nil
}

// Run carries out a stage. After an error the simulation is good only for Close.
func (s *Simulation) Run(stage Stage) error { return s.outcome(s.run(stage)) }

func (s *Simulation) outcome(succeeded bool) error {
	message := s.message()
	if succeeded && message == "" {
		return nil
	}
	// Further lines point into the generated text, which the user never sees.
	message, _, _ = strings.Cut(strings.TrimPrefix(message, "Error: "), "\n")
	if !succeeded {
		return errors.New(message)
	}
	if s.Warning == "" {
		s.Warning = message
	}
	return nil
}

// Close frees the simulation.
func (s *Simulation) Close() {
	if s.handle != nil {
		s.free()
	}
	*s = Simulation{}
}

// UseNewton chooses between Newton's method and conjugate gradients, with at most some iterations.
func (s *Simulation) UseNewton(isNewton bool, iterations int32) {
	solver := int32(conjugateGradient)
	if isNewton {
		solver = newton
	}
	*field[int32](s.model, modelSolver), *field[int32](s.model, modelIterations) = solver, iterations
}

func (s *Simulation) count(offset int) int { return int(*field[int32](s.data, offset)) }

// IslandSizes returns each island's degrees of freedom, after Constrain.
func (s *Simulation) IslandSizes() []int32 {
	return array[int32](s.data, dataIslandSpeeds, s.count(dataIslands))
}
