package usercommands

import (
	"errors"
	"fmt"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// setWheelSlip changes the tyre of a link, or those of all the links of a model.
func (c *commands) setWheelSlip(request *msgs.WheelSlipParametersCmd) error {
	compliance := vehicle.Compliance{Lateral: request.GetSlipComplianceLateral(), Longitudinal: request.GetSlipComplianceLongitudinal()}
	if !compliance.IsValid() {
		return errors.New("a slip compliance is negative, too large or not a number")
	}
	target := request.GetEntity()
	e, err := c.find(target.GetId(), target.GetName())
	if err != nil && target.GetId() == 0 {
		e = component.FindAnywhere(c.entities, component.Name, target.GetName())
	}
	if e == ecs.None {
		return err
	}
	changed := false
	for link := range vehicle.SlipCompliance.All(c.entities) {
		if link == e || c.entities.Parent(link) == e {
			vehicle.SlipCompliance.Set(c.entities, link, compliance)
			changed = true
		}
	}
	if !changed {
		return fmt.Errorf("no WheelSlip system lists %q, or a link of it, as a <wheel>", component.ScopedName(c.entities, e))
	}
	return nil
}
