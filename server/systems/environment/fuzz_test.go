package environment

import (
	"math"
	"testing"
)

func FuzzTable(f *testing.F) {
	f.Add("a,t,x,y,z\n1,0,-1,0,0\n3,0,1,0,0\n", 0.5)
	f.Fuzz(func(t *testing.T, text string, x float64) {
		table, err := parseTable([]byte(text), "data.csv", [axes]string{"t", "x", "y", "z"})
		if err != nil {
			return
		}
		if value, found := table.lookUp(0, [axes]float64{x, x, 0, 0}); found && (math.IsNaN(value) || math.IsInf(value, 0)) {
			t.Errorf("the value at %v is %v", x, value)
		}
	})
}
