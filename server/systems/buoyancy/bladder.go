package buoyancy

import (
	"cmp"
	"math"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// bladder is the BuoyancyEngine system. Its volumes are in cubic metres.
type bladder struct {
	MinVolume        float64  `sdf:",nonnegative"`
	MaxVolume        float64  `sdf:",nonnegative"`
	DefaultVolume    *float64 `sdf:",nonnegative"`
	NeutralVolume    float64  `sdf:",nonnegative"`
	MaxInflationRate float64  `sdf:",nonnegative"`
	FluidDensity     float64  `sdf:",nonnegative"`
	// Surface is the height above which the bladder displaces nothing.
	Surface   float64
	Namespace string

	world  system.World
	link   system.Link
	target actuator.Target
	volume float64
	status *transport.Publisher[*msgs.Double]
}

func (b *bladder) Configure(setup *system.Setup) error {
	if _, err := setup.Model(); err != nil {
		return err
	}
	*b = bladder{
		MinVolume: 30e-6, MaxVolume: 990e-6, NeutralVolume: 300e-6, MaxInflationRate: 3e-6, FluidDensity: waterDensity,
		Surface: math.Inf(1), world: setup.World(), link: port.Link(setup, setup.Params, "link_name"),
	}
	if err := setup.Params.Decode(b); err != nil {
		return err
	}
	if b.MaxVolume < b.MinVolume {
		return setup.Params.Place("max_volume").Errorf("<max_volume> is below <min_volume>")
	}
	b.DefaultVolume = cmp.Or(b.DefaultVolume, &b.MinVolume)
	b.volume = *b.DefaultVolume
	topic := "/buoyancy_engine"
	if b.Namespace != "" {
		topic = "/model/" + b.Namespace + topic
	}
	b.status = port.Advertise[*msgs.Double](setup, "namespace", topic+"/current_volume")
	return b.target.Listen(setup, topic, b.volume)
}

func (b *bladder) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused {
		return
	}
	target := b.target.Value
	if target != *b.DefaultVolume {
		target = max(b.MinVolume, min(b.MaxVolume, target))
	}
	most := b.MaxInflationRate * step.Dt.Seconds()
	b.volume += max(-most, min(most, target-b.volume))
	if b.status.HasSubscribers() {
		b.status.Publish(&msgs.Double{Data: b.volume})
	}
	excess := -b.NeutralVolume
	if b.link.Pose(store).Position.Z < b.Surface {
		excess += b.volume
	}
	b.link.AddForceAt(store, b.world.Gravity(store).Scale(-b.FluidDensity*excess), spatial.Vec3{})
}

func (b *bladder) Reset(system.Step, *ecs.Store) {
	b.target.Reset()
	b.volume = *b.DefaultVolume
}
