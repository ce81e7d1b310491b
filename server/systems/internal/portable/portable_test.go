package portable

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		x := random.NormFloat64() * math.Pow(10, float64(random.IntN(8)-5))
		want := math.Exp(x)
		if got := Exp(x); math.Abs(got-want) > 1e-15*want {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
		if got, want := Log(want), math.Log(want); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Fatalf("Log(Exp(%v)) = %v, want %v", x, got, want)
		}
	}
	if Exp(0) != 1 || Log(1) != 0 || Exp(math.Inf(-1)) != 0 || !math.IsNaN(Log(-1)) || Pow(0, 2) != 0 {
		t.Error("a special value is wrong")
	}
}
