// Package wind is the WindEffects system, which makes the world's wind rise, veer and
// gust, and drags along the links that have <enable_wind>.
package wind

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/noise"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-wind-effects-system",
		Name:     "gz::sim::systems::WindEffects",
		New:      func() system.System { return &effects{} },
	})
}

const degree = math.Pi / 180

type effects struct {
	setup *system.Setup
	world ecs.Entity
	// described is the wind of the world's file.
	described spatial.Vec3
	coupling  field
	info      *transport.Publisher[*msgs.Wind]

	// The heading is in degrees.
	strength, heading, updraught quantity
	weather
}

type weather struct {
	// forecast is the wind that the quantities tend to.
	forecast                 spatial.Vec3
	disabled, begun, refused bool
	guard                    port.Guard
}

// quantity is one coordinate of the wind: a mean that lags its target, a swing about that, and noise.
type quantity struct {
	rise, swing, period float64
	noise               noise.Model
	mean                float64
}

func readQuantity(setup *system.Setup, params *xmlfile.Reader, name, swing string) quantity {
	var lag struct {
		TimeForRise float64 `sdf:",positive"`
	}
	lag.TimeForRise = 1
	_ = params.Decode(&lag) // its errors are among the reader's
	q := quantity{rise: lag.TimeForRise, period: 1, noise: noise.New(noise.Read(params.Child("noise")), noise.NewKey(setup.Options.Seed, "wind/"+name))}
	if swing != "" {
		sin := params.Child("sin")
		if q.swing, q.period = sin.Float(swing, 0), sin.Float("period", 1); q.period == 0 {
			sin.Report(sin.Place("period").Errorf("<period> is zero").Advise("give it in seconds"))
		}
	}
	return q
}

// next returns the value at a step. The swing is multiplied by the mean if it is relative.
func (q *quantity) next(step system.Step, target float64, relative bool) float64 {
	q.mean += float64((target - q.mean) * min(1, step.Dt.Seconds()/q.rise))
	swing, _ := spatial.Sincos(2 * math.Pi * step.SimTime.Seconds() / q.period)
	if relative {
		swing *= q.mean
	}
	return q.noise.Apply(q.mean+float64(q.swing*swing), step.SimTime)
}

func (e *effects) Configure(setup *system.Setup) error {
	params, horizontal := setup.Params, setup.Params.Child("horizontal")
	e.setup, e.world = setup, setup.World().Entity
	e.described = component.Wind.Of(setup.Entities, e.world)
	e.forecast = e.described
	e.strength = readQuantity(setup, horizontal.Child("magnitude"), "magnitude", "amplitude_percent")
	e.heading = readQuantity(setup, horizontal.Child("direction"), "direction", "amplitude")
	e.updraught = readQuantity(setup, params.Child("vertical"), "vertical", "")
	e.coupling = readField(params.Child("force_approximation_scaling_factor"))

	topic := "/world/" + setup.WorldName + "/wind"
	e.info = port.Advertise[*msgs.Wind](setup, "plugin", topic+"_info")
	port.Serve(setup, "plugin", topic+"_info", func(*msgs.Empty) *msgs.Wind {
		return &msgs.Wind{LinearVelocity: msgs.NewVector3d(e.forecast), EnableWind: !e.disabled}
	})
	port.Subscribe(setup, "plugin", topic, func(m *msgs.Wind) {
		if forecast := m.GetLinearVelocity().Vec3(); e.guard.Admit(port.Finite(forecast.Length()), setup.Report, topic, port.NotFinite) {
			e.forecast, e.disabled = forecast, !m.GetEnableWind()
		}
	})
	return nil
}

func (e *effects) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Paused || e.disabled {
		return
	}
	wind := e.blow(step)
	component.Wind.Set(store, e.world, wind)
	if e.info.HasSubscribers() {
		e.info.Publish(&msgs.Wind{LinearVelocity: msgs.NewVector3d(wind)})
	}
	for entity := range component.Windblown.All(store) {
		link := system.Link{Entity: entity}
		coupling := e.coupling.at(link.Pose(store).Position)
		if coupling > 0 {
			link.AddForce(store, wind.Sub(link.Velocity(store).Linear).Scale(link.Mass(store)*coupling))
		} else if coupling < 0 && !e.refused {
			e.refused = true
			e.setup.Report(e.setup.Params.Place("force_approximation_scaling_factor").
				Warningf("the scaling factor is negative where %s is, so it counts as zero", component.ScopedName(store, entity)))
		}
	}
}

func (e *effects) blow(step system.Step) spatial.Vec3 {
	bearing := spatial.Atan2(e.forecast.Y, e.forecast.X) / degree
	if !e.begun {
		e.heading.mean, e.begun = bearing, true
	}
	strength := e.strength.next(step, spatial.V(e.forecast.X, e.forecast.Y, 0).Length(), true)
	sin, cos := spatial.Sincos(e.heading.next(step, bearing, false) * degree)
	return spatial.V(strength*cos, strength*sin, e.updraught.next(step, e.forecast.Z, false))
}

func (e *effects) Reset(system.Step, *ecs.Store) {
	e.weather = weather{forecast: e.described}
	for _, q := range []*quantity{&e.strength, &e.heading, &e.updraught} {
		q.mean = 0
		q.noise.Reset()
	}
}

// Close leaves the world its steady wind, and not the last gust.
func (e *effects) Close() { component.Wind.Set(e.setup.Entities, e.world, e.described) }
