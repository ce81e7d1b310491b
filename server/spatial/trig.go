package spatial

import "math"

// π/2 in three parts. The first two have 33 bits, so their products with a
// count of quarter turns below 2^20 are exact (Cody and Waite's reduction).
const (
	quarterTurnHigh = 0x1.921fb544p0
	quarterTurnMid  = 0x1.0b4611a6p-34
	quarterTurnLow  = math.Pi/2 - quarterTurnHigh - quarterTurnMid

	largestExactAngle = 1 << 20
)

// Taylor coefficients after the first term, highest power first.
var (
	sinSeries = [...]float64{
		1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
		1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6,
	}
	cosSeries = [...]float64{
		1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
		1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2,
	}
	atanSeries = [...]float64{
		-1.0 / 23, 1.0 / 21, -1.0 / 19, 1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3,
	}
)

func polynomial(coefficients []float64, x float64) float64 {
	sum := 0.0
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}

// Sincos returns the sine and cosine of an angle in radians.
func Sincos(angle float64) (sin, cos float64) {
	if !finite(angle) {
		return math.NaN(), math.NaN()
	}
	if math.Abs(angle) > largestExactAngle {
		angle = math.Mod(angle, 2*math.Pi)
	}
	quarters := math.Floor(float64(angle*(2/math.Pi)) + 0.5)
	x := angle - float64(quarters*quarterTurnHigh) - float64(quarters*quarterTurnMid) - float64(quarters*quarterTurnLow)
	xx := float64(x * x)
	// The two series advance together, so that neither waits on its own last term.
	sin, cos = sinSeries[0], cosSeries[0]
	for i := 1; i < len(sinSeries); i++ {
		sin, cos = float64(sin*xx)+sinSeries[i], float64(cos*xx)+cosSeries[i]
	}
	sin, cos = x+float64(float64(x*xx)*sin), 1+float64(xx*cos)
	switch int(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle of the point (x, y), from -π to π.
func Atan2(y, x float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	var angle float64
	switch {
	case ax == 0 && ay == 0:
	case ay <= ax:
		angle = atan(ay / ax)
	default:
		angle = math.Pi/2 - atan(ax/ay)
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atan takes 0 ≤ t ≤ 1. Halving the angle twice makes the series short.
func atan(t float64) float64 {
	for range 2 {
		t /= 1 + math.Sqrt(1+float64(t*t))
	}
	tt := float64(t * t)
	return float64(4 * (t + float64(float64(t*tt)*polynomial(atanSeries[:], tt))))
}
