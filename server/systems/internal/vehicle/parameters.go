package vehicle

import (
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Topic returns the default topic of a system's model that has an ending, such as "cmd_vel".
func Topic(setup *system.Setup, ending string) string {
	return "/model/" + component.Name.Of(setup.Entities, setup.Entity) + "/" + ending
}

// ScopedTopic is like [Topic], but names each model that the system's is nested in.
func ScopedTopic(setup *system.Setup, ending string) (topic string) {
	for _, model := range component.Path(setup.Entities, setup.Entity) {
		topic += "/model/" + component.Name.Of(setup.Entities, model)
	}
	return topic + "/" + ending
}

// Dimension reads a number that speeds are divided by. It may be negative, which is
// how some robots make up for an axle that points the other way.
func Dimension(params *xmlfile.Reader, name string, fallback float64) float64 {
	value := params.Float(name, fallback)
	if !IsDimension(value) {
		params.Report(params.Place(name).Errorf("<%s> is %v", name, value).Advise("give a size from %v to %v", 1/largest, largest))
	}
	return value
}

// IsDimension reports whether a number is one that [Dimension] accepts.
func IsDimension(value float64) bool { return IsModerate(value) && IsModerate(1/value) }

// largest bounds commands and sizes, so that no product of a few of them overflows.
const largest = 1e9

// Immoderate is the fault of a command for which [IsModerate] is false.
const Immoderate = "it holds a speed that is out of range or not a number"

// IsModerate reports whether a command is a number of a size that can be followed.
func IsModerate(value float64) bool { return -largest <= value && value <= largest }

// Warn reports an error as a warning, for a system that can do without what it could not find.
func Warn(setup *system.Setup, err error, place problem.Place) {
	for _, p := range problem.From(err, place) {
		p.Severity = problem.Warning
		setup.Report(p)
	}
}
