package usercommands

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/systems/usercommands/internal/history"
)

const shortestStep, longestStep = 1e-9, 3600 // seconds

// setPhysics leaves alone what the request has as zero or lacks, as Gazebo does.
func (c *commands) setPhysics(request *msgs.Physics) error {
	step, factor, gravity := request.GetMaxStepSize(), request.GetRealTimeFactor(), request.GetGravity()
	switch {
	case step != 0 && !(step >= shortestStep && step <= longestStep):
		return fmt.Errorf("max_step_size is %v; give from %v to %v seconds", step, shortestStep, longestStep)
	case !(factor >= 0):
		return fmt.Errorf("real_time_factor is %v; give a positive number, or inf for no limit", factor)
	case !gravity.Vec3().IsFinite():
		return errors.New("gravity has a value that is not a finite number")
	}
	physics := component.Physics.Of(c.entities, c.world)
	if step != 0 {
		physics.StepSize = time.Duration(math.Round(step * float64(time.Second)))
	}
	if math.IsInf(factor, 1) {
		physics.RealTimeFactor = 0
	} else if factor != 0 {
		physics.RealTimeFactor = factor
	}
	component.Physics.Set(c.entities, c.world, physics)
	if gravity != nil {
		component.Gravity.Set(c.entities, c.world, gravity.Vec3())
	}
	if request.GetRealTimeUpdateRate() != 0 || request.GetMagneticField() != nil || request.GetProfileName() != "" {
		c.report(problem.Place{File: c.prefix + "set_physics"}.Warningf("only max_step_size, real_time_factor and gravity are applied"))
	}
	return nil
}

func (ed *editor) setGravity(gravity spatial.Vec3) error {
	const strongest = 1e6 // m/s²
	if !(gravity.Length() <= strongest) {
		return fmt.Errorf("gravity needs finite numbers, of at most %g m/s²", strongest)
	}
	history.Set(ed.step, ed.world, component.Gravity, gravity)
	return nil
}

func (ed *editor) setStepSize(seconds float64) error {
	if !(seconds >= shortestStep && seconds <= longestStep) {
		return fmt.Errorf("the step size cannot be %v; give from %v to %v seconds", seconds, shortestStep, longestStep)
	}
	physics := component.Physics.Of(ed.entities, ed.world)
	physics.StepSize = time.Duration(math.Round(seconds * float64(time.Second)))
	history.Set(ed.step, ed.world, component.Physics, physics)
	return nil
}

func (ed *editor) setRealTimeFactor(factor float64) error {
	if !(factor >= 0) || math.IsInf(factor, 0) {
		return fmt.Errorf("the real-time factor cannot be %v; give a positive number, or 0 for no limit", factor)
	}
	physics := component.Physics.Of(ed.entities, ed.world)
	physics.RealTimeFactor = factor
	history.Set(ed.step, ed.world, component.Physics, physics)
	return nil
}

// setSphericalCoordinates places the world on a planet, or the entity that it names in the world.
func (c *commands) setSphericalCoordinates(request *msgs.SphericalCoordinates) error {
	if entity := request.GetEntity(); entity != nil {
		return c.moveOnGlobe(entity, request)
	}
	globe := sdf.Globe{Planet: sdf.Earth(), Origin: location(request), Heading: request.GetHeadingDeg()}
	switch request.GetSurfaceModel() {
	case msgs.SphericalCoordinates_MOON_SCS:
		globe.Planet = sdf.Moon()
	case msgs.SphericalCoordinates_CUSTOM_SURFACE:
		globe.Planet = sdf.Planet{Equatorial: request.GetSurfaceAxisEquatorial(), Polar: request.GetSurfaceAxisPolar()}
	}
	if globe.Planet.Equatorial <= 0 || globe.Planet.Polar <= 0 || !globe.Position(globe.Origin).IsFinite() {
		return errors.New("the coordinates need finite numbers, and a custom surface needs two positive axes")
	}
	component.Globe.Set(c.entities, c.world, globe)
	return nil
}

func (c *commands) moveOnGlobe(entity *msgs.Entity, place *msgs.SphericalCoordinates) error {
	pose, err := c.locate(place)
	if err != nil {
		return err
	}
	e, err := c.find(entity.GetId(), entity.GetName())
	if err != nil {
		return err
	}
	return c.put(e, c.inParent(e, pose))
}

// locate returns the level pose in the world that has the given place and heading.
func (c *commands) locate(place *msgs.SphericalCoordinates) (spatial.Pose, error) {
	globe, ok := component.Globe.Get(c.entities, c.world)
	if !ok {
		return spatial.Pose{}, errors.New("the world has no place on the globe; give it <spherical_coordinates>")
	}
	return spatial.Pose{Position: globe.Position(location(place)), Rotation: spatial.RPY(0, 0, place.GetHeadingDeg()*(math.Pi/180))}, nil
}

func location(m *msgs.SphericalCoordinates) sdf.Location {
	return sdf.Location{Latitude: m.GetLatitudeDeg(), Longitude: m.GetLongitudeDeg(), Elevation: m.GetElevation()}
}

// enableCollision starts recording a collision's contacts, which is what the service of that name does in Gazebo.
func (c *commands) enableCollision(request *msgs.Entity) error {
	e, err := c.findCollision(request)
	if err == nil && !component.Contacts.Has(c.entities, e) {
		component.Contacts.Set(c.entities, e, nil)
	}
	return err
}

func (c *commands) disableCollision(request *msgs.Entity) error {
	e, err := c.findCollision(request)
	if err == nil && !c.hasContactSensor(c.entities.Parent(e)) {
		component.Contacts.Unset(c.entities, e)
	}
	return err
}

// hasContactSensor reports whether a link's contacts are wanted whoever else has done with them.
func (c *commands) hasContactSensor(link ecs.Entity) bool {
	for child := range c.entities.Children(link) {
		if sensor := component.Sensor.Of(c.entities, child); sensor != nil && sensor.Type == "contact" {
			return true
		}
	}
	return false
}

func (c *commands) findCollision(request *msgs.Entity) (ecs.Entity, error) {
	e := ecs.Entity(request.GetId())
	if e == ecs.None {
		e = component.Find(c.entities, c.world, component.Collision, request.GetName())
	}
	if !component.Collision.Has(c.entities, e) {
		return ecs.None, fmt.Errorf("there is no collision with the name %q or the id %d", request.GetName(), request.GetId())
	}
	return e, nil
}
