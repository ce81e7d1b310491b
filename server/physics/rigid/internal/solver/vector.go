package solver

import "slices"

// bodyDofs is the length of most spans, for which the kernels are written out.
const bodyDofs = 6

type six = [bodyDofs]float64

func sixAt(values []float64, at int32) *six { return (*six)(values[at : int(at)+bodyDofs]) }

// dot returns the scalar product of a and the start of b. With two sums, neither waits on its last term.
func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	i, odd := 1, 0.0
	for ; i < len(a); i += 2 {
		sum += float64(a[i-1] * b[i-1])
		odd += float64(a[i] * b[i])
	}
	if i == len(a) {
		sum += float64(a[i-1] * b[i-1])
	}
	return sum + odd
}

func dot6(a, b *six) float64 {
	return (float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])) +
		(float64(a[3]*b[3]) + float64(a[4]*b[4]) + float64(a[5]*b[5]))
}

// addScaled adds s·x to the start of y.
func addScaled(y, x []float64, s float64) {
	y = y[:len(x)]
	for i, value := range x {
		y[i] += float64(s * value)
	}
}

func addScaled6(y, x *six, s float64) {
	y[0] += float64(s * x[0])
	y[1] += float64(s * x[1])
	y[2] += float64(s * x[2])
	y[3] += float64(s * x[3])
	y[4] += float64(s * x[4])
	y[5] += float64(s * x[5])
}

// clamp is faster than min and max, which must order NaNs and signed zeros.
func clamp(x, lower, upper float64) float64 {
	if x < lower {
		return lower
	}
	if x > upper {
		return upper
	}
	return x
}

// resized returns a slice of length n, with any contents, in buffer if it fits.
func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }
