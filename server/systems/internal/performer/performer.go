// Package performer marks the models that performer detectors notice.
package performer

import (
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Size is that of the box around a model's origin that stands for it. The box does not turn.
var Size = ecs.NewComponent[spatial.Vec3]("performer.Size")

// ReadBox reads the size of the box that must be the <geometry> of an element.
func ReadBox(params *xmlfile.Reader) spatial.Vec3 {
	geometry := params.Child("geometry")
	if !geometry.Has("box") {
		params.Report(params.Place("geometry").Errorf("<%s> needs a <geometry> with a <box>", params.Element().Name()))
	}
	return geometry.Child("box").Vec3("size", spatial.V(1, 1, 1))
}
