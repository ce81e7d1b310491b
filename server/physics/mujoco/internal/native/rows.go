package native

import (
	"unsafe"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Contact is MuJoCo's record of a point at which two shapes touch.
type Contact struct {
	// Distance is negative where the shapes overlap.
	Distance float64
	Position spatial.Vec3
	// Axes are the normal, from the first shape to the second, and the two directions of friction.
	Axes     [3]spatial.Vec3
	_        float64
	Friction [2]float64
	_        [7]float64
	// Impedance runs from 0, which gives way, to 1, which is rigid. It has a value for no overlap and one for much.
	Impedance [2]float64
	_         [41]float64
	// Rows is 1 for a contact with no friction, and otherwise 3.
	Rows   int32
	_      [2]int32
	Shapes [2]int32
	_      [7]int32
	// Row is the first of its rows, or negative if it has none.
	Row int32
}

// These compile only while Contact agrees with the layout.
var (
	_ [contactSize]byte   = [unsafe.Sizeof(Contact{})]byte{}
	_ [contactShapes]byte = [unsafe.Offsetof(Contact{}.Shapes)]byte{}
	_ [contactRow]byte    = [unsafe.Offsetof(Contact{}.Row)]byte{}
)

// Contacts returns what Collide found. They may be changed before Constrain.
func (s *Simulation) Contacts() []Contact {
	return array[Contact](s.data, dataContacts, s.count(dataContactCount))
}

// Gains say how a row's target follows from its error and its speed.
type Gains struct{ _, Damping, _, _ float64 }

// Rows are the constraints of a step. Each slice has one value for each row.
type Rows struct {
	// The rows from FirstHold up to EndHold each hold the degree of freedom that Owner names.
	FirstHold, EndHold int
	Owner              []int32
	// Target is the acceleration that a row aims for. It may be changed before Solve, which finds Force.
	Speed, Target, Force []float64
	Gains                []Gains
}

// Rows finds the rows that Constrain made.
func (s *Simulation) Rows(rows *Rows) {
	count := s.count(dataRows)
	rows.FirstHold = min(count, s.count(dataEqualityRows))
	rows.EndHold = min(count, rows.FirstHold+s.count(dataFrictionRows))
	rows.Owner, rows.Gains = array[int32](s.data, dataRowOwner, count), array[Gains](s.data, dataRowGains, count)
	rows.Speed, rows.Target = array[float64](s.data, dataRowSpeed, count), array[float64](s.data, dataRowTarget, count)
	rows.Force = array[float64](s.data, dataRowForce, count)
}
