package noise

import (
	"math"
	"strconv"
	"testing"
	"time"
)

func series(spec Spec, key Key, count int, dt time.Duration) []float64 {
	model, values := New(spec, key), make([]float64, count)
	for i := range values {
		values[i] = model.Apply(0, time.Duration(i)*dt)
	}
	return values
}

func moments(values []float64) (mean, deviation float64) {
	for _, v := range values {
		mean += v / float64(len(values))
	}
	for _, v := range values {
		deviation += (v - mean) * (v - mean) / float64(len(values))
	}
	return mean, math.Sqrt(deviation)
}

func correlation(a, b []float64) (sum float64) {
	meanA, deviationA := moments(a)
	meanB, deviationB := moments(b)
	for i := range a {
		sum += (a[i] - meanA) * (b[i] - meanB)
	}
	return sum / float64(len(a)) / deviationA / deviationB
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g within %g", what, got, want, tolerance)
	}
}

// Tolerances are four standard errors.
func TestWhiteNoiseIsGaussianAndIndependent(t *testing.T) {
	const n = 40000
	spec := Spec{Mean: 3, StdDev: 2}
	values := series(spec, NewKey(1, "a"), n, time.Millisecond)
	mean, deviation := moments(values)
	near(t, "the mean", mean, 3, 0.04)
	near(t, "the deviation", deviation, 2, 0.03)
	beyond := 0.0
	for _, v := range values {
		if math.Abs(v-3) > 4 {
			beyond++
		}
	}
	near(t, "the share beyond two deviations", beyond/n, 0.0455, 0.0042)
	near(t, "the correlation of neighbours", correlation(values[1:], values[:n-1]), 0, 0.02)
	near(t, "the correlation of two names", correlation(values, series(spec, NewKey(1, "b"), n, time.Millisecond)), 0, 0.02)
	near(t, "the correlation of two seeds", correlation(values, series(spec, NewKey(2, "a"), n, time.Millisecond)), 0, 0.02)
}

func TestBiasIsDrawnOnceWithEitherSign(t *testing.T) {
	var biases, sizes []float64
	for i := range 4000 {
		values := series(Spec{BiasMean: 5, BiasStdDev: 0.5}, NewKey(0, strconv.Itoa(i)), 2, time.Second)
		near(t, "the change of bias", values[1]-values[0], 0, 0)
		biases, sizes = append(biases, values[0]), append(sizes, math.Abs(values[0]))
	}
	mean, _ := moments(biases)
	near(t, "the mean bias", mean, 0, 0.32)
	mean, deviation := moments(sizes)
	near(t, "the mean size", mean, 5, 0.032)
	near(t, "the size's deviation", deviation, 0.5, 0.023)
}

func TestDynamicBiasIsAGaussMarkovProcessAtAnyRate(t *testing.T) {
	for _, lag := range []int{1, 8} {
		values := series(Spec{DynamicBiasStdDev: 0.3, CorrelationTime: 8}, NewKey(3, "gyro"), 20000*lag, 8*time.Second/time.Duration(lag))
		_, deviation := moments(values)
		near(t, "the deviation", deviation, 0.3*math.Sqrt(8./2), 0.015)
		near(t, "the correlation after one correlation time", correlation(values[lag:], values[:len(values)-lag]), 1/math.E, 0.03)
	}
}

func TestPrecisionRounds(t *testing.T) {
	model := New(Spec{Precision: 0.25}, 0)
	near(t, "1.13", model.Apply(1.13, 0), 1.25, 0)
	near(t, "-1.12", model.Apply(-1.12, 0), -1, 0)
}

func TestNoiseDependsOnTheTimeAndNotOnWhoAskedBefore(t *testing.T) {
	spec, key := Spec{StdDev: 1, BiasStdDev: 1}, NewKey(7, "imu")
	late := New(spec, key)
	near(t, "the tenth value", late.Apply(0, 9*time.Second), series(spec, key, 10, time.Second)[9], 0)
	late.Reset()
	near(t, "the first value after a reset", late.Apply(0, 0), series(spec, key, 1, time.Second)[0], 0)
}
