// Package portable has the logarithm and the exponential with the same bits on every
// machine. Those of package math use whatever instructions the processor has.
package portable

import "math"

// The logarithm of two in two parts, the first of which is exact when multiplied by an exponent.
const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10

// Log returns the natural logarithm, to a few units in the last place.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x)
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = float64(2*fraction), exponent-1
	}
	// log f = 2 artanh s = 2 (s + s³/3 + s⁵/5 + ...), and |s| < 0.172.
	s := (fraction - 1) / (fraction + 1)
	square, sum := float64(s*s), 0.0
	for _, term := range [...]float64{2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		sum = float64(sum*square) + term
	}
	k := float64(exponent)
	return float64(k*ln2High) + (float64(s*sum) + float64(k*ln2Low))
}

// Exp returns e to the power x, to a few units in the last place.
func Exp(x float64) float64 {
	const beyondRange = 750
	if !(math.Abs(x) < beyondRange) {
		return math.Exp(x)
	}
	k := math.Round(float64(x * math.Log2E))
	rest := (x - float64(k*ln2High)) - float64(k*ln2Low)
	sum := 1.0
	for n := 14.0; n > 0; n-- {
		sum = 1 + float64(sum*rest)/n
	}
	return math.Ldexp(sum, int(k))
}

// Pow returns a positive x to the power y.
func Pow(x, y float64) float64 { return Exp(float64(y * Log(x))) }
