// Package check holds what every built-in engine asks of its input, so that they refuse the same things in the same words.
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

// IsModerateTwist is IsModerate for both halves of a twist.
func IsModerateTwist(t spatial.Twist) bool { return IsModerate(t.Linear) && IsModerate(t.Angular) }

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
