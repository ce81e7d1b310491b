package jointstatepublisher_test

import (
	"slices"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
)

const topic = "/world/w/model/car/joint_state"

func plugin(params string) string {
	return rigtest.Plugin("joint-state-publisher", "JointStatePublisher", params)
}

// parts are a link that falls along a slide, and links on a weld, a ball joint and a nested hinge.
func parts() string {
	link := func(name string) string { return vehicletest.Link(name, "0 0 0 0 0 0", 1, "") }
	return link("a") + link("b") + link("c") +
		`<joint name="slide" type="prismatic"><parent>world</parent><child>a</child><pose>0 2 0 0 0 0</pose>` +
		"<axis><xyz>0 0 -1</xyz><limit><lower>-1</lower><upper>9</upper></limit></axis></joint>" +
		vehicletest.Joint("weld", "fixed", "a", "b", "0 0 1") + vehicletest.Joint("ball", "ball", "b", "c", "0 0 1") +
		`<model name="arm">` + link("d") + link("e") + vehicletest.Joint("elbow", "revolute", "d", "e", "0 0 1") + plugin("") + "</model>" +
		vehicletest.Joint("shoulder", "revolute", "c", "arm::d", "0 0 1")
}

func names(state *msgs.Model) (joints []string) {
	for _, joint := range state.GetJoint() {
		joints = append(joints, joint.GetName()+" "+joint.GetParent()+" "+joint.GetChild())
	}
	return joints
}

func TestEveryJointIsPublishedAtEveryStep(t *testing.T) {
	g := vehicletest.Start(t, parts()+plugin(""))
	g.Step(100)
	g.ExpectNoAllocation()
	states, nested := servertest.Listen[*msgs.Model](t, g, topic), servertest.Listen[*msgs.Model](t, g, "/world/w/model/car/model/arm/joint_state")
	g.Step(300)
	last := vehicletest.Last(g, states(), 300)
	if got, want := names(last), []string{"slide world a", "weld a b", "ball b c", "shoulder c arm::d"}; !slices.Equal(got, want) {
		t.Fatalf("the joints are %q, want %q", got, want)
	}
	if last.GetName() != "car" || last.GetId() != uint32(g.Entity("car")) || last.GetHeader().GetStamp().Duration() != time.Second/2 {
		t.Errorf("the model is %v", last)
	}
	slide, weld, ball := last.GetJoint()[0], last.GetJoint()[1], last.GetJoint()[2]
	axis := slide.GetAxis1()
	g.Near("the fall", axis.GetPosition(), 9.8*0.5*0.5/2, 0.003)
	g.Near("its speed", axis.GetVelocity(), 9.8*0.5, 1e-6)
	g.NearVector("the axis", axis.GetXyz().Vec3(), spatial.V(0, 0, -1), 0)
	g.NearPose("the joint", slide.GetPose().Spatial(), spatial.At(0, 2, 0), 1e-12)
	if axis.GetLimitLower() != -1 || axis.GetLimitUpper() != 9 || slide.GetAxis2() != nil || weld.GetAxis1() != nil || ball.GetAxis2() == nil {
		t.Errorf("the axes are wrong in %v", last)
	}
	if got := names(vehicletest.Last(g, nested(), 300)); !slices.Equal(got, []string{"elbow d e"}) {
		t.Errorf("the nested model's joints are %q", got)
	}
}

func TestChosenJointsArePublishedOnce(t *testing.T) {
	g := vehicletest.Start(t, parts()+plugin("<topic>joint_states</topic><joint_name>ball</joint_name><joint_name>slide</joint_name>"+
		"<joint_name>ball</joint_name><joint_name>arm::elbow</joint_name><joint_name>knee</joint_name>"))
	g.Expect(`joint "ball" is listed twice`, `warning: car: the model has no joint "knee"`)
	states := servertest.Listen[*msgs.Model](t, g, "/joint_states")
	g.Step(1)
	if got := names(vehicletest.Last(g, states(), 1)); !slices.Equal(got, []string{"elbow d e", "slide world a", "ball b c"}) {
		t.Errorf("the joints are %q", got)
	}
}

// remover takes the slide away in the second step.
type remover struct{ model ecs.Entity }

func (r *remover) Configure(setup *system.Setup) error {
	r.model = setup.Entity
	return nil
}

func (r *remover) PreUpdate(step system.Step, store *ecs.Store) {
	if step.Iterations == 2 {
		store.Remove(component.Find(store, r.model, component.Joint, "slide"))
	}
}

func TestARemovedJointIsLeftOut(t *testing.T) {
	g := vehicletest.Start(t, parts()+plugin("")+`<plugin filename="remover" name="remover"/>`,
		system.Definition{Filename: "remover", Name: "remover", New: func() system.System { return &remover{} }})
	states := servertest.Listen[*msgs.Model](t, g, topic)
	g.Step(2)
	if got := names(vehicletest.Last(g, states(), 2)); !slices.Equal(got, []string{"weld a b", "ball b c", "shoulder c arm::d"}) {
		t.Errorf("the joints are %q", got)
	}
}

func TestReset(t *testing.T) {
	vehicletest.ExpectCleanReset[*msgs.Model](vehicletest.Start(t, parts()+plugin("")), topic, func() {}, func() {})
}
