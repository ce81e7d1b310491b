package roster

import (
	"math"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// resolve finds the definition that a member's plugin names, or reports that there is none.
func (r *Roster) resolve(m *Member) bool {
	report := func(p problem.Problem) { r.shared.Report(m.locate(p)) }
	filename := m.Plugin.Filename
	offered, err := r.shared.Registry.Systems(filename)
	if err != nil {
		problem.Reporter(report).All(problem.From(err, problem.Place{}))
		return false
	}
	name := strings.Replace(strings.TrimSpace(m.Plugin.Name), "ignition::gazebo", "gz::sim", 1)
	if strings.Contains(filename, "ignition-gazebo") || strings.Contains(m.Plugin.Name, "ignition::gazebo") {
		report(problem.Place{}.Warningf("the plugin %q is named as it was before Ignition became Gazebo", filename).
			Advise("it is loaded; today's spelling is filename=%q name=%q", system.LibraryName(filename), name))
	}
	var names []string
	for _, definition := range offered {
		if name == "" || definition.Name == "" || name == definition.Name {
			m.Definition = definition
			return true
		}
		names = append(names, definition.Name)
	}
	if len(offered) == 1 {
		m.Definition = offered[0]
		// Classic's plugins take any label as their name.
		if strings.Contains(m.Definition.Name, "::") {
			report(problem.Place{}.Warningf("%s has no system called %q, so its only one is loaded", filename, name).
				Advise("write name=%q", m.Definition.Name))
		}
		return true
	}
	report(problem.Place{}.Warningf("system %q not loaded: %s has none of that name", name, filename).
		Advise("it has %s", strings.Join(names, ", ")))
	return false
}

// readPriority takes both the specified spelling and the one in Gazebo's own examples.
func readPriority(params *xmlfile.Reader, fallback int32) (int32, error) {
	priority := params.Int("gz:system_priority", params.Int("gz::system_priority", int(fallback)))
	if priority < math.MinInt32 || priority > math.MaxInt32 {
		return 0, problem.Place{}.Errorf("<gz:system_priority> is %d, which does not fit in 32 bits", priority)
	}
	return int32(priority), nil
}
