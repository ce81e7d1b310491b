package roster

import (
	"reflect"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

// misfits warns of each method that has the name of a phase but not its signature.
// The compiler accepts that, and the method would silently never be called.
func (m *Member) misfits() (warnings problem.List) {
	// The names are constants, or the linker would have to keep every method of the program.
	value := reflect.ValueOf(m.system)
	for _, phase := range []struct {
		method    reflect.Value
		fits      bool
		signature string
	}{
		{value.MethodByName("PreUpdate"), is[system.PreUpdater](m.system), "PreUpdate(system.Step, *ecs.Store)"},
		{value.MethodByName("Update"), is[system.Updater](m.system), "Update(system.Step, *ecs.Store)"},
		{value.MethodByName("PostUpdate"), is[system.PostUpdater](m.system), "PostUpdate(system.Step, ecs.View)"},
		{value.MethodByName("Reset"), is[system.Resetter](m.system), "Reset(system.Step, *ecs.Store)"},
		{value.MethodByName("Close"), is[system.Closer](m.system), "Close()"},
	} {
		if phase.method.IsValid() && !phase.fits {
			warnings.Add(problem.Place{}.Warningf("a method of %s is never called, as it is not %s", m.Title(), phase.signature).
				Advise("give it those parameters and no result, or another name"))
		}
	}
	return warnings
}

func is[Phase any](s system.System) bool {
	_, ok := s.(Phase)
	return ok
}
