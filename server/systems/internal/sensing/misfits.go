package sensing

import (
	"reflect"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// misfits warns of each method of a sensor that looks like a phase, but would silently never be called.
func misfits(device system.Sensor, kind string) (warnings problem.List) {
	const mend = "give it those parameters and no result, or another name"
	// The names are constants, or the linker would have to keep every method of the program.
	value := reflect.ValueOf(device)
	for _, method := range []struct {
		idle                bool
		name, cause, advice string
	}{
		{value.MethodByName("PostUpdate").IsValid() && !is[system.PostUpdater](device), "PostUpdate", "it is not PostUpdate(system.Step, ecs.View)", mend},
		{value.MethodByName("Close").IsValid() && !is[system.Closer](device), "Close", "it is not Close()", mend},
		{is[system.PreUpdater](device), "PreUpdate", "only systems have that phase", "use PostUpdate"},
		{is[system.Updater](device), "Update", "only systems have that phase", "use PostUpdate"},
		{is[system.Resetter](device), "Reset", "a reset makes a sensor afresh", "remove it"},
	} {
		if method.idle {
			warnings.Add(problem.Place{}.Warningf("the method %s of the sensor type %s is never called, as %s", method.name, kind, method.cause).
				Advise("%s", method.advice))
		}
	}
	return warnings
}

func is[Phase any](device system.Sensor) bool {
	_, ok := device.(Phase)
	return ok
}
