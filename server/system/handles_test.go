package system_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

// script is a system that does whatever a test says before each step.
type script struct {
	*system.Setup
	act func(*ecs.Store)
}

func (s *script) Configure(setup *system.Setup) error {
	s.Setup = setup
	return nil
}

func (s *script) PreUpdate(_ system.Step, store *ecs.Store) { s.act(store) }

// The puck weighs 2 kg, has a unit inertia, and is turned so that its centre of mass lies at +Y.
func start(t *testing.T) (*servertest.Fixture, *script, system.Model, system.Model) {
	s := &script{}
	f := servertest.Start(t, server.Config{
		Register: func(r *system.Registry) {
			r.AddSystem(system.Definition{Filename: "script", New: func() system.System { return s }})
		},
		SDF: servertest.World(`<gravity>0 0 0</gravity><plugin filename="script" name=""/>
			<model name="puck"><pose degrees="true">0 0 0 0 0 90</pose>
				<link name="body"><pose>0 0 1 0 0 0</pose><inertial><mass>2</mass><pose>1 0 0 0 0 0</pose></inertial></link></model>
			<model name="fan"><link name="blade"/>
				<joint name="axle" type="revolute"><parent>world</parent><child>blade</child><axis><xyz>0 0 1</xyz></axis></joint></model>`),
	})
	models := slices.Collect(s.World().Models(f.View()))
	return f, s, models[0], models[1]
}

func wantNear(t *testing.T, what string, got, want spatial.Vec3) {
	t.Helper()
	if !(got.Sub(want).Length() < 1e-5) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestForcesGiveNewtonsAccelerations(t *testing.T) {
	push := spatial.V(2, 0, 0)
	for name, c := range map[string]struct {
		act          func(system.Link, *ecs.Store)
		centre, spin spatial.Vec3
	}{
		"at the centre of mass": {func(l system.Link, s *ecs.Store) { l.AddForce(s, push) }, spatial.V(1, 0, 0), spatial.Vec3{}},
		"at the origin":         {func(l system.Link, s *ecs.Store) { l.AddForceAt(s, push, spatial.Vec3{}) }, spatial.V(1, 0, 0), spatial.V(0, 0, 2)},
		"a torque":              {func(l system.Link, s *ecs.Store) { l.AddTorque(s, push) }, spatial.Vec3{}, push},
	} {
		f, s, puck, _ := start(t)
		link := puck.CanonicalLink(f.View())
		s.act = func(store *ecs.Store) { c.act(link, store) }
		f.Step(1)
		wantNear(t, name+": the centre's acceleration", link.VelocityAt(f.View(), link.CenterOfMass(f.View())).Scale(1000), c.centre)
		wantNear(t, name+": the angular acceleration", link.Velocity(f.View()).Angular.Scale(1000), c.spin)
	}
}

func TestAModelsVelocityIsThatOfItsOwnOrigin(t *testing.T) {
	f, s, puck, _ := start(t)
	s.act = func(store *ecs.Store) {
		puck.SetVelocity(store, spatial.Twist{Angular: spatial.V(1, 0, 0)})
		wantNear(t, "the link's velocity", puck.CanonicalLink(store).Velocity(store).Linear, spatial.V(0, -1, 0))
		wantNear(t, "the model's velocity", puck.Velocity(store).Linear, spatial.Vec3{})
	}
	f.Step(1)
}

func TestJointCommands(t *testing.T) {
	for name, c := range map[string]struct {
		act                func(system.Joint, *ecs.Store)
		position, velocity float64
	}{
		"force":    {func(j system.Joint, s *ecs.Store) { j.AddForce(s, 2) }, 1, 2},
		"velocity": {func(j system.Joint, s *ecs.Store) { j.SetVelocity(s, 3) }, 3, 3},
		"position": {func(j system.Joint, s *ecs.Store) { j.ResetPosition(s, 0.5) }, 0.5, 0},
		"speed":    {func(j system.Joint, s *ecs.Store) { j.ResetVelocity(s, -1) }, -1, -1},
	} {
		f, s, _, fan := start(t)
		axle, err := fan.Joint(f.View(), "axle")
		if err != nil {
			t.Fatal(err)
		}
		s.act = func(store *ecs.Store) { c.act(axle, store) }
		f.Step(1000)
		if position, velocity := axle.Position(f.View()), axle.Velocity(f.View()); math.Hypot(position-c.position, velocity-c.velocity) > 0.002 {
			t.Errorf("%s: the joint is at %v and turns at %v, want %v and %v", name, position, velocity, c.position, c.velocity)
		}
	}
}

func TestAWrongNameGetsTheRightOne(t *testing.T) {
	f, s, puck, fan := start(t)
	_, misspelt := fan.Link(f.View(), "blase")
	_, none := puck.Joint(f.View(), "axle")
	_, unlike := s.World().Model(f.View(), "zebra")
	_, misplaced := s.Model()
	for want, err := range map[string]error{
		`did you mean "blade"?`: misspelt, "it has no joints at all": none, "its models are puck, fan": unlike, "move the <plugin> into a <model>": misplaced,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
