package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

const (
	g          = 9.8
	weightless = `<gravity>0 0 0</gravity>`
	ground     = `<model name="ground"><static>true</static><link name="l"><collision name="c">
		<geometry><plane><normal>0 0 1</normal></plane></geometry></collision></link></model>`
	pendulum = `<model name="pendulum"><pose>0 0 5 0 0 0</pose><link name="bob"><pose>0 0 -1 0 0 0</pose></link>
		<joint name="hinge" type="revolute"><pose>0 0 1 0 0 0</pose><parent>world</parent><child>bob</child><axis><xyz>0 1 0</xyz></axis></joint></model>`
)

// cube is a link of 1 kg, 1 m on a side.
func cube(name string, x, z float64) string {
	return fmt.Sprintf(`<link name=%q><pose>%v 0 %v 0 0 0</pose><inertial auto="true"><mass>1</mass></inertial>
		<collision name="c"><geometry><box><size>1 1 1</size></box></geometry></collision></link>`, name, x, z)
}

func model(name, body string) string { return fmt.Sprintf(`<model name=%q>%s</model>`, name, body) }

// scene is a server whose entities the test edits, as a system would.
type scene struct {
	*servertest.Fixture
	t        *testing.T
	entities *ecs.Store
}

type editor struct{ scene *scene }

func (e editor) Configure(setup *system.Setup) error {
	e.scene.entities = setup.Entities
	return nil
}

func start(t *testing.T, world string) *scene {
	s := &scene{t: t}
	s.Fixture = servertest.Start(t, server.Config{
		SDF:     servertest.World(world),
		Plugins: []server.PluginInfo{{EntityType: "world", EntityName: "*", Filename: "editor"}},
		Register: func(registry *system.Registry) {
			registry.AddSystem(system.Definition{Filename: "editor", New: func() system.System { return editor{s} }})
		},
	})
	return s
}

func (s *scene) expectAt(name string, x, y, z, tolerance float64) {
	s.t.Helper()
	if got := s.Pose(name).Position; !(got.Sub(spatial.V(x, y, z)).Length() <= tolerance) {
		s.t.Errorf("%s is at %v, want (%v, %v, %v)", name, got, x, y, z)
	}
}

func TestModelFrameFollowsItsCanonicalLinkAndLeavesTheOthers(t *testing.T) {
	s := start(t, ground+`<model name="m" canonical_link="inner::high">`+cube("low", 3, 0.5)+model("inner", cube("high", 0, 2.5))+`</model>`)
	s.Step(2000)
	s.expectAt("m::low", 3, 0, 0.5, 1e-3)
	s.expectAt("m::inner::high", 0, 0, 0.5, 1e-3)
	s.expectAt("m::inner", 0, 0, -2, 1e-3)
	s.expectAt("m", 0, 0, -2, 1e-3)
}

func TestNestedModelsCollideUnlessJointed(t *testing.T) {
	parts := model("a", cube("l", 0, 0.5)) + model("b", cube("l", 0, 2)+cube("tip", 0, 3.5)+
		`<joint name="j" type="prismatic"><parent>l</parent><child>tip</child><axis><xyz>1 0 0</xyz></axis></joint>`)
	s := start(t, ground+model("m", parts))
	s.Step(2000)
	s.expectAt("m::b::l", 0, 0, 1.5, 1e-2)

	s = start(t, ground+model("m", parts+`<joint name="k" type="prismatic"><parent>a::l</parent><child>b::tip</child><axis><xyz>0 0 1</xyz></axis></joint>`))
	s.Step(2000)
	s.expectAt("m::b::l", 0, 0, 0.5, 1e-2)
}

func TestSettingAPoseMovesTheBodies(t *testing.T) {
	s := start(t, weightless+pendulum+model("pair", cube("a", 0, 0)+cube("b", 2, 0)))
	s.Step(1000)
	component.Pose.Set(s.entities, s.Entity("pair"), spatial.Pose{Position: spatial.V(0, 0, 9), Rotation: spatial.RPY(0, 0, math.Pi/2)})
	component.Pose.Set(s.entities, s.Entity("pendulum"), spatial.Pose{Position: spatial.V(7, 0, 5)})
	s.Step(1)
	s.expectAt("pair::b", 0, 2, 9, 1e-9)
	s.expectAt("pendulum::bob", 7, 0, 4, 1e-9)

	component.SetWorldPose(s.entities, s.Entity("pair::a"), spatial.At(5, 5, 5))
	component.Velocity.Set(s.entities, s.Entity("pair::b"), spatial.Twist{Linear: spatial.V(1, 0, 0)})
	s.Step(1000)
	s.expectAt("pair::a", 5, 5, 5, 1e-9)
	s.expectAt("pair::b", 1, 2, 9, 1e-9)
	s.Expect()
}

func TestEditsWakeARestingBody(t *testing.T) {
	for name, c := range map[string]struct {
		edit   func(*scene)
		height float64
	}{
		"support removed":       {func(s *scene) { s.entities.Remove(s.Entity("table")) }, 0.5},
		"its collision removed": {func(s *scene) { s.entities.Remove(s.Entity("table::l::c")) }, 0.5},
		"support moved":         {func(s *scene) { component.Pose.Set(s.entities, s.Entity("table"), spatial.At(9, 0, 0)) }, 0.5},
		"support shrunk": {func(s *scene) {
			component.Geometry.Set(s.entities, s.Entity("table::l::c"), sdf.Geometry{Shape: sdf.Box, Size: spatial.V(1, 1, 0.5)})
		}, 3.75},
		"support let go": {func(s *scene) { component.Static.Unset(s.entities, s.Entity("table")) }, 1.5},
		"gravity reversed": {func(s *scene) {
			component.Gravity.Set(s.entities, component.WorldEntity(s.entities), spatial.V(0, 0, 1))
		}, 6},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, ground+model("table", "<static>true</static>"+cube("l", 0, 3))+model("box", cube("l", 0, 4)))
			s.Step(2000)
			c.edit(s)
			s.Step(2000)
			s.expectAt("box::l", 0, 0, c.height, 1e-2)
			s.Expect()
		})
	}
}

func TestEntitiesMadeFromComponentsFall(t *testing.T) {
	s := start(t, ground)
	ball := s.entities.Create(component.WorldEntity(s.entities))
	link := s.entities.Create(ball)
	shape := s.entities.Create(link)
	component.Model.Set(s.entities, ball, component.Tag{})
	component.Name.Set(s.entities, ball, "ball")
	component.Pose.Set(s.entities, ball, spatial.At(1, 2, 3))
	component.Link.Set(s.entities, link, component.Tag{})
	component.Collision.Set(s.entities, shape, component.Tag{})
	component.Geometry.Set(s.entities, shape, sdf.Geometry{Shape: sdf.Sphere, Radius: 0.25})
	s.Step(2000)
	s.expectAt("ball", 1, 2, 0.25, 1e-3)
	s.Expect()
}

func TestAttachAndDetachByCreatingAndRemovingAJoint(t *testing.T) {
	s := start(t, pendulum+model("load", cube("l", 0, 2)))
	weld := s.entities.Create(s.Entity("pendulum"))
	component.Joint.Set(s.entities, weld, component.JointSpec{Type: sdf.Fixed, Parent: s.Entity("pendulum::bob"), Child: s.Entity("load::l")})
	s.Step(500)
	component.Pose.Set(s.entities, s.Entity("pendulum"), spatial.At(4, 0, 5))
	s.Step(1)
	s.expectAt("load::l", 4, 0, 2, 1e-6)
	s.entities.Remove(weld)
	s.Step(1000)
	s.expectAt("load::l", 4, 0, 2-g/2, 1e-2)
	s.Expect()
}

func TestJointCommandsAndState(t *testing.T) {
	s := start(t, weightless+pendulum)
	hinge := s.Entity("pendulum::hinge")
	component.CommandJoint(s.entities, hinge, 0, physics.ResetPosition, math.Pi/2)
	s.Step(1)
	s.expectAt("pendulum::bob", -1, 0, 5, 1e-9)

	// Two pushes add up. The bob's inertia about the hinge is 1 + 1·1² kg·m².
	component.CommandJoint(s.entities, hinge, 0, physics.Force, 1500)
	component.CommandJoint(s.entities, hinge, 0, physics.Force, 500)
	s.Step(100)
	if state := component.JointState.Of(s.entities, hinge); math.Abs(state.Velocity[0]-1) > 1e-6 || math.Abs(state.Position[0]-math.Pi/2-0.1) > 1e-6 {
		t.Errorf("the joint's state is %+v", state)
	}
	s.Expect()
}

func TestContactsAndJointWrenchesCarryTheWeight(t *testing.T) {
	s := start(t, ground+pendulum+model("box", cube("l", 3, 0.5)))
	shape, hinge := s.Entity("box::l::c"), s.Entity("pendulum::hinge")
	component.Contacts.Set(s.entities, shape, nil)
	component.JointWrench.Set(s.entities, hinge, spatial.Wrench{})
	s.Step(2000) // long enough for both to sleep
	var pressed spatial.Vec3
	for _, contact := range component.Contacts.Of(s.entities, shape) {
		if contact.Other == physics.ID(s.Entity("ground::l::c")) {
			pressed = pressed.Add(contact.Force)
		}
	}
	for name, force := range map[string]spatial.Vec3{"ground": pressed, "hinge": component.JointWrench.Of(s.entities, hinge).Force} {
		if force.Sub(spatial.V(0, 0, g)).Length() > 1e-2 {
			t.Errorf("the %s carries %v, want the weight of 1 kg", name, force)
		}
	}
}

func TestNonsenseIsRefusedOnceAndTheWorldGoesOn(t *testing.T) {
	s := start(t, model("bad", cube("l", 0, 0))+model("good", cube("l", 5, 0)))
	bad := s.Entity("bad::l")
	for range 3 {
		component.AddWrench(s.entities, bad, spatial.Wrench{Force: spatial.V(math.NaN(), 0, 0)})
		s.Step(1)
	}
	s.Expect("error: bad::l: physics refuses")
	component.Pose.Set(s.entities, s.Entity("bad"), spatial.At(math.Inf(1), 0, 0))
	s.Step(1)
	s.Expect("error: bad: physics refuses")
	component.AddWrench(s.entities, bad, spatial.Wrench{Force: spatial.V(1e200, 0, 0)})
	s.Step(996)
	s.Expect(":1: error: bad::l: the link's motion blew up")
	s.expectAt("good::l", 5, 0, -g/2, 1e-2)
	if pose := s.Pose("bad::l"); !(pose.Position.Length() < 10) {
		t.Errorf("the bad link is at %v", pose)
	}
}

func TestJoinedLinksThatBlowUpAreOneMessage(t *testing.T) {
	joint := `<joint name="j" type="ball"><parent>a</parent><child>b</child></joint>`
	s := start(t, model("pair", cube("a", 0, 0)+cube("b", 2, 0)+joint+cube("apart", 9, 0)))
	for range 3 {
		component.AddWrench(s.entities, s.Entity("pair::b"), spatial.Wrench{Force: spatial.V(1e200, 0, 0)})
		s.Step(1)
	}
	s.Expect(":1: error: pair: the motion of 2 links blew up")
}

func TestEngineChoiceAndASecondPhysics(t *testing.T) {
	plugin := func(engine string) string {
		return `<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"><engine><filename>` + engine + `</filename></engine></plugin>`
	}
	start(t, plugin("libgz-physics-bullet-featherstone-plugin.so")).Expect()
	s := start(t, plugin("havok")+plugin("rigid")+model("box", cube("l", 0, 0)))
	s.Step(1000)
	s.expectAt("box", 0, 0, -g/2, 1e-2)
	s.Expect(`physics engine "havok" not loaded`, "a second Physics is not loaded")
}

func TestAddedMassIsReadFromTheFileAndFollowsEdits(t *testing.T) {
	s := start(t, model("m", `<link name="l"><inertial><fluid_added_mass><zz>3</zz></fluid_added_mass></inertial></link>`))
	link := s.Entity("m::l")
	expectSpeed := func(want float64) {
		t.Helper()
		if got := -component.Velocity.Of(s.entities, link).Linear.Z; math.Abs(got-want) > 1e-9 {
			t.Errorf("it sinks at %v, want %v", got, want)
		}
	}
	s.Step(100)
	expectSpeed(0.1 * g / 4)
	component.AddedMass.Unset(s.entities, link)
	s.Step(100)
	expectSpeed(0.1*g/4 + 0.1*g)
}

func TestVelocityCommandActsOnceAndAllocatesNothing(t *testing.T) {
	s := start(t, model("m", cube("l", 0, 0)))
	link := s.Entity("m::l")
	hover := func() {
		component.VelocityCommand.Set(s.entities, link, spatial.Twist{Linear: spatial.V(1, 0, g*0.001)})
		s.Step(1)
	}
	if count := testing.AllocsPerRun(99, hover); count > 0 {
		t.Errorf("a step allocates %v times", count)
	}
	s.expectAt("m", 0.1, 0, 0, 1e-9)
	s.Step(100)
	s.expectAt("m", 0.2, 0, -g*100*101/2*1e-6, 1e-9)
}

func TestAModelThatIsMadeStaticIsAtRest(t *testing.T) {
	s := start(t, model("m", cube("l", 0, 0))+pendulum)
	system.Joint{Entity: s.Entity("pendulum::hinge")}.ResetVelocity(s.entities, 1)
	s.Step(100)
	for _, name := range []string{"m", "pendulum"} {
		component.Static.Set(s.entities, s.Entity(name), component.Tag{})
	}
	s.Step(2)
	for _, name := range []string{"m::l", "pendulum::bob"} {
		if velocity := component.Velocity.Of(s.View(), s.Entity(name)); velocity != (spatial.Twist{}) {
			t.Errorf("%s has the velocity %v", name, velocity)
		}
	}
	if speed := component.JointState.Of(s.View(), s.Entity("pendulum::hinge")).Velocity[0]; speed != 0 {
		t.Errorf("the hinge turns at %v", speed)
	}
	s.Expect()
}
