//go:build interop

package interoptest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func (s suite) worldText() string {
	s.Helper()
	var reply msgs.StringMsg
	s.must(prototext.Unmarshal([]byte(s.call("/world/lab/generate_world_sdf", "SdfGeneratorConfig", "StringMsg", "")), &reply))
	return reply.GetData()
}

// negativeZero is a sign that rounding gives to one side and not the other.
var negativeZero = regexp.MustCompile(`-(0\.0{6})\b`)

func (s suite) wantSame(what, gazebo, pergola string) {
	s.Helper()
	if diff := cmp.Diff(negativeZero.ReplaceAllString(gazebo, "$1"), negativeZero.ReplaceAllString(pergola, "$1")); diff != "" || gazebo == "" {
		s.Errorf("%s (-Gazebo +Pergola):\n%s", what, diff)
	}
}

// withoutIDs is for comparing two servers, as each numbers its entities in its own way.
func withoutIDs(text string) string {
	return regexp.MustCompile(`\[\d+\]`).ReplaceAllString(text, "[id]")
}

// twinServers runs each simulator on the same world, in partitions of one namespace.
// It returns the tools for each: Pergola's first, and then Gazebo's.
func twinServers(t *testing.T, world string) (onPergola, onGazebo [2]suite) {
	t.Helper()
	pergola, _ := bothSuites(t)
	onPergola[0], onPergola[1] = suitesOn(pergola.with("GZ_PARTITION=pergola"))
	onGazebo[0], onGazebo[1] = suitesOn(pergola.with("GZ_PARTITION=gazebo"))
	onPergola[0].serve(world)
	onGazebo[1].serve(world)
	return onPergola, onGazebo
}

func TestTheToolsPrintWhatGazebosPrint(t *testing.T) {
	t.Parallel()
	pergola, gazebo := bothSuites(t)
	gazebo.serve("testdata/lab.sdf")
	// The descriptors of the Gazebo on the PATH give Pergola's tools every field.
	pergola.host = gazebo.host
	for _, args := range [][]string{
		{"model", "--list"},
		{"model", "-m", "arm"},
		{"model", "-m", "arm", "-p"},
		{"model", "-m", "arm", "-j", "elbow", "-l"},
		{"model", "-m", "rig", "-l", "mount", "-s", "eye"},
		gazebo.callArgs("/world/lab/scene/info", "Empty", "Scene", ""),
		gazebo.callArgs("/world/lab/generate_world_sdf", "SdfGeneratorConfig", "StringMsg", ""),
	} {
		pergola.wantSame(strings.Join(args, " "), gazebo.run(args...), pergola.run(args...))
	}
	const poses = "/world/lab/pose/info"
	// Both write numbers that read back exactly, but Gazebo with more digits.
	if diff := cmp.Diff(flatten(gazebo.echoJSON(poses)), flatten(pergola.echoJSON(poses))); diff != "" {
		t.Errorf("JSON (-Gazebo +Pergola):\n%s", diff)
	}
}

func TestModelDescribesSensorsAsGazeboDoes(t *testing.T) {
	t.Parallel()
	onPergola, onGazebo := twinServers(t, "testdata/sensors.sdf")
	want := onGazebo[1].run("model", "-m", "kit")
	onGazebo[0].wantSame("against Gazebo", want, onGazebo[0].run("model", "-m", "kit"))
	onPergola[0].wantSame("against Pergola", withoutIDs(want), withoutIDs(onPergola[0].run("model", "-m", "kit")))
}

func TestTheServerLooksLikeGazeboFromOutside(t *testing.T) {
	t.Parallel()
	onPergola, onGazebo := twinServers(t, "testdata/lab.sdf")
	ours, theirs := onPergola[1], onGazebo[1]
	for _, args := range [][]string{{"model", "--list"}, {"model", "-m", "arm"}} {
		ours.wantSame("gz "+strings.Join(args, " "), withoutIDs(theirs.run(args...)), withoutIDs(ours.run(args...)))
	}
	for _, tools := range []suite{ours, theirs} {
		tools.step(250)
	}
	compareBridgedFields(ours, theirs, "/clock", "/world/lab/clock", "/world/lab/pose/info", "/world/lab/dynamic_pose/info")
	for _, tools := range []suite{ours, theirs} {
		tools.watchCamera()
	}
	compareBridgedFields(ours, theirs, "/eye/image", "/eye/camera_info")

	wanted := theirs.inventory()
	if len(wanted) < 40 {
		t.Errorf("Gazebo shows only %q", wanted)
	}
	wanted = slices.DeleteFunc(wanted, notOffered.MatchString)
	ours.eventually(func() error {
		offered := ours.inventory()
		if wanted = slices.DeleteFunc(wanted, func(entry string) bool { return slices.Contains(offered, entry) }); len(wanted) > 0 {
			return fmt.Errorf("only Gazebo has\n%s", strings.Join(wanted, "\n"))
		}
		return nil
	})
}

// inventory lists the topics and services in the partition, with their types.
func (s suite) inventory() (entries []string) {
	bus := transport.NewBus()
	defer bus.Close()
	s.do(func() { bus.JoinNetwork(s.getenv) })
	s.must(bus.Survey(s.Context()))
	for _, topic := range bus.Topics() {
		entries = append(entries, fmt.Sprintf("topic %s %s, published: %v", topic.Name, topic.Type, topic.Publishers > 0))
	}
	for _, service := range bus.Services() {
		entries = append(entries, fmt.Sprintf("service %s %s %s", service.Name, service.RequestType, service.ReplyType))
	}
	return entries
}

// notOffered matches the parts of Gazebo that Pergola does not have.
var notOffered = regexp.MustCompile(`/(level|playback|wheel_slip|sensors/marker)`)
