package instruments

import (
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/geomagnetism"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// fieldConvention is how the Earth's field is given. Gazebo's defaults are odd, and autopilots count on them.
type fieldConvention struct {
	Gauss bool `sdf:"use_units_gauss"`
	// NorthEastDown takes the world's X, Y and Z for north, east and down, and not east, north and up.
	NorthEastDown bool `sdf:"use_earth_frame_ned"`
}

// convention is on the world, from the Magnetometer system for its sensors.
var convention = ecs.NewComponent[fieldConvention]("magnetometer.Convention")

// magnetometers is the Magnetometer system, which alone among these has parameters.
type magnetometers struct {
	*sensing.Runner
	wanted fieldConvention
}

func (m *magnetometers) Configure(setup *system.Setup) error {
	m.wanted = fieldConvention{Gauss: true, NorthEastDown: true}
	if err := setup.Params.Decode(&m.wanted); err != nil {
		return err
	}
	if err := m.Runner.Configure(setup); err != nil {
		return err
	}
	world := setup.World().Entity
	if inForce, set := convention.Get(setup.Entities, world); m.InCharge() || !set {
		convention.Set(setup.Entities, world, m.wanted)
	} else if inForce != m.wanted {
		setup.Report(problem.Place{}.Warningf("another Magnetometer system already runs the sensors, so this one's settings are ignored"))
	}
	return nil
}

// Reset sets the convention if the system that had set it has gone.
func (m *magnetometers) Reset(step system.Step, store *ecs.Store) {
	if world := component.WorldEntity(store); !convention.Has(store, world) {
		convention.Set(store, world, m.wanted)
	}
	m.Runner.Reset(step, store)
}

// magnetometer measures the Earth's field where the world has a place on the globe, and otherwise the world's <magnetic_field>.
type magnetometer struct {
	sensor, world ecs.Entity
	uniform       spatial.Vec3
	noise         axesNoise
}

func (s *magnetometer) Configure(setup *system.SensorSetup) error {
	s.sensor, s.world, s.noise = setup.Entity, component.WorldEntity(setup.Entities), readAxesNoise(setup, setup.Params)
	world := fieldHolder(xmlfile.NewReader(component.Element.Of(setup.Entities, s.world)))
	s.uniform = world.Vec3("magnetic_field", spatial.V(5.5645e-6, 22.8758e-6, -42.3884e-6))
	if world.Has("magnetic_field") && component.Globe.Has(setup.Entities, s.world) {
		setup.Report(world.Place("magnetic_field").Notef("<magnetic_field> is ignored, as in Gazebo: the field is the Earth's at the <spherical_coordinates>"))
	}
	system.AddOutput(setup, "", s.measure)
	return world.Problems().Err()
}

// fieldHolder returns the world, or before SDF 1.6 its default <physics> unless the world has a field of its own.
func fieldHolder(world *xmlfile.Reader) *xmlfile.Reader {
	version, _ := world.Element().Parent().Attr("version")
	if world.Has("magnetic_field") || !slices.Contains([]string{"1.3", "1.4", "1.5"}, version) {
		return world
	}
	return sdf.DefaultProfile(world)
}

func (s *magnetometer) measure(_ system.Step, view ecs.View) *msgs.Magnetometer {
	pose, field := component.WorldPose(view, s.sensor), s.uniform
	if globe, placed := component.Globe.Get(view, s.world); placed {

		field = convention.Of(view, s.world).express(geomagnetism.Field(globe.Location(pose.Position)))
	}
	return &msgs.Magnetometer{FieldTesla: msgs.NewVector3d(s.noise.apply(pose.Rotation.Inverse().Rotate(field)))}
}

// express takes a field in teslas to the north, east and down.
func (c fieldConvention) express(field spatial.Vec3) spatial.Vec3 {
	const gaussPerTesla = 1e4
	if !c.NorthEastDown {
		field = spatial.V(field.Y, field.X, -field.Z)
	}
	if c.Gauss {
		field = field.Scale(gaussPerTesla)
	}
	return field
}
