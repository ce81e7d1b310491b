package posepublisher_test

import (
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/rigtest"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/internal/vehicletest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// start has a wheel that turns at 2 rad/s on a base that is fixed to the world, and a nested model.
func start(t *testing.T, params string) *vehicletest.Ground {
	t.Helper()
	const look = `<visual name="look"><geometry><sphere><radius>1</radius></sphere></geometry></visual>`
	return vehicletest.Start(t, "<pose>5 0 1 0 0 0</pose>"+vehicletest.Link("base", "0 0 0 0 0 0", 1, look)+
		vehicletest.Joint("stand", "fixed", "world", "base", "0 0 1")+vehicletest.Wheel("left", "base", 0, 0.2, "")+
		`<model name="mast"><link name="top"/></model>`+vehicletest.Joint("foot", "fixed", "base", "mast::top", "0 0 1")+
		rigtest.Plugin("joint-controller", "JointController", "<joint_name>left</joint_name><initial_velocity>2</initial_velocity>")+
		rigtest.Plugin("pose-publisher", "PosePublisher", params))
}

func expectFrames(t *testing.T, poses []*msgs.Pose, want ...string) {
	t.Helper()
	var got []string
	for _, pose := range poses {
		if child, _ := pose.GetHeader().Lookup("child_frame_id"); child != pose.GetName() {
			t.Errorf("the child frame of %q is %q", pose.GetName(), child)
		}
		got = append(got, pose.GetHeader().FrameID()+" "+pose.GetName())
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("the frames are %q, want %q", got, want)
	}
}

func TestParametersChooseThePoses(t *testing.T) {
	const noLinks = "<publish_link_pose>false</publish_link_pose>"
	for params, want := range map[string][]string{
		"": {"car car::base", "car car::left_wheel", "car::mast car::mast::top"},
		noLinks + "<publish_visual_pose>true</publish_visual_pose>":                                                    {"car::base car::base::look"},
		noLinks + "<publish_collision_pose>true</publish_collision_pose>":                                              {"car::left_wheel car::left_wheel::collision"},
		noLinks + "<publish_model_pose>true</publish_model_pose>":                                                      {"w car"},
		noLinks + "<publish_nested_model_pose>true</publish_nested_model_pose>":                                        {"car car::mast", "w car"},
		noLinks + "<publish_nested_model_pose>1</publish_nested_model_pose><publish_model_pose>0</publish_model_pose>": {"car car::mast"},
	} {
		g := start(t, params)
		poses := servertest.Listen[*msgs.Pose](t, g, "/model/car/pose")
		g.Step(1)
		expectFrames(t, poses(), want...)
		g.Expect()
	}
}

func TestStaticPosesHaveTheirOwnTopicAndRate(t *testing.T) {
	g := start(t, "<use_pose_vector_msg>true</use_pose_vector_msg><static_publisher>true</static_publisher>"+
		"<update_frequency>100</update_frequency><static_update_frequency>10</static_update_frequency>")
	g.Step(100)
	g.ExpectNoAllocation()
	moving, static := servertest.Listen[*msgs.Pose_V](t, g, "/model/car/pose"), servertest.Listen[*msgs.Pose_V](t, g, "/model/car/pose_static")
	g.Step(300)
	expectFrames(t, vehicletest.Last(g, static(), 3).GetPose(), "car car::base", "car::mast car::mast::top")
	last := vehicletest.Last(g, moving(), 30).GetPose()
	expectFrames(t, last, "car car::left_wheel")
	g.NearPose("the wheel in the model", last[0].Spatial(), spatial.Pose{Position: spatial.V(0, 0.2, 0.1), Rotation: spatial.RPY(0, 1, 0)}, 1e-6)
}

func TestAStaticRateWithoutAStaticTopicIsReported(t *testing.T) {
	start(t, "<static_update_frequency>1</static_update_frequency>").Expect("<static_update_frequency> has no effect")
}

func TestReset(t *testing.T) {
	vehicletest.ExpectCleanReset[*msgs.Pose](start(t, "<update_frequency>5</update_frequency>"), "/model/car/pose", func() {}, func() {})
}
