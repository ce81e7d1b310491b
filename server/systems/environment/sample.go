package environment

import (
	"slices"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Sample returns three columns of the world's data at a time and a position. An empty
// name reads as zero. If there are no such values it returns zero, and a warning that says why.
func Sample(view ecs.View, now time.Duration, position spatial.Vec3, columns [3]string) (spatial.Vec3, *problem.Problem) {
	world := component.WorldEntity(view)
	f := loaded.Of(view, world)
	if f == nil {
		return gap("the world has no data", `add <plugin filename="gz-sim-environment-preload-system"> with a <data> file`)
	}
	at, ok := f.coordinates(view, world, now, position)
	if !ok {
		return gap("the data is by latitude and longitude", "add <spherical_coordinates> to the world")
	}
	var values [3]float64
	for i, variable := range columns {
		if variable == "" {
			continue
		}
		column := slices.Index(f.columns, variable)
		if column < 0 {
			return gap("the data has no column "+variable, "it has "+strings.Join(f.columns, ", "))
		}
		if values[i], ok = f.lookUp(column, at); !ok {
			return gap("it is where the data has no values", "it goes on when it returns")
		}
	}
	return spatial.V(values[0], values[1], values[2]), nil
}

func gap(cause, advice string) (spatial.Vec3, *problem.Problem) {
	return spatial.Vec3{}, &problem.Problem{Severity: problem.Warning, Message: cause, Advice: advice}
}
