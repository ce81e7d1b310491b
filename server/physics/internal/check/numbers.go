// Package check holds the checks of their input that the built-in engines share.
package check

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// BlownUp is the size, in SI units, past which a position or a speed has blown up.
	BlownUp = 1e10
	// Largest bounds the positions and speeds that an engine is given, with room below a blow-up.
	Largest = BlownUp / 10
)

// IsModerate reports whether a vector is made of numbers, and is no longer than Largest.
func IsModerate(v spatial.Vec3) bool { return v.Dot(v) <= Largest*Largest }

// AreAmounts reports whether all the values are finite and not negative.
func AreAmounts(values ...float64) bool {
	for _, value := range values {
		if !(value >= 0 && value <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }
