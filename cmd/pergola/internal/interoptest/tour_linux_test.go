package interoptest

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/msgs"
)

const crate = `sdf: '<sdf version="1.11"><model name="crate"><link name="body"/></model></sdf>', pose {position {x: 7, z: 2}}`

func TestPergolasToolsAgainstPergola(t *testing.T) {
	t.Parallel()
	tools := pergolaOn(thisMachine(t))
	tour(tools, tools.serve("testdata/lab.sdf"))
}

func TestTheShellCompletesLiveNames(t *testing.T) {
	t.Parallel()
	tools := pergolaOn(thisMachine(t))
	tools.serve("testdata/lab.sdf")
	tools.lossy = true // Completion gives up early, sooner than keep the shell waiting.
	tools.expect(`^/eye/camera_info\n/eye/image\n:4\n`, "__complete", "topic", "-e", "-t", "/eye/")
	tools.expect(`^/world/lab/set_physics\n`, "__complete", "service", "-s", "/world/lab/set_ph")
	tools.expect(`^wall\nrig\narm\n:4\n`, "__complete", "model", "-m", "")
	tools.expect(`^gz.msgs.Twist\n`, "__complete", "topic", "-m", "gz.msgs.Twi")
}

// tour does with one suite's tools what a user does to a server of lab.sdf, and ends by stopping it.
func tour(tools suite, server *process) {
	tools.listAndDescribe()
	tools.step(40)
	tools.spawn()
	tools.turnElbow()
	tools.watchCamera()

	tools.persist(func() error {
		reply, err := tools.try(tools.callArgs("/server_control", "ServerControl", "Boolean", "stop: true")...)
		select {
		case <-server.exited:
			if tools.lossy {
				return nil // Gazebo may end before it has answered.
			}
		default:
		}
		if err == nil && reply != "data: true\n\n" {
			err = fmt.Errorf("the answer to stop is %q", reply)
		}
		return err
	})
	if _, err := server.wait(patience); err != nil && server.Args[0] == "pergola" {
		tools.Error(err)
	}
}

func (s suite) expect(pattern string, args ...string) {
	s.Helper()
	s.persist(func() error {
		text, err := s.try(args...)
		if err == nil && !regexp.MustCompile(pattern).MatchString(text) {
			err = fmt.Errorf("%q printed\n%s\nwhich does not match\n%s", args, text, pattern)
		}
		return err
	})
}

func (s suite) listAndDescribe() {
	const address = `tcp://127\.0\.0\.1:\d+`
	s.lossy = true // A list is what was heard in a second or two, which a starved server can miss.
	s.expect(`(?ms)^/clock$.*^/world/lab/pose/info$`, "topic", "-l")
	s.expect(`(?m)^/model/arm/joint/elbow/cmd_vel$`, "topic", "-l") // It has only a subscriber.
	s.expect(`(?ms)^/gazebo/worlds$.*^/world/lab/control$.*^/world/lab/create$`, "service", "-l")
	s.expect(`^No publishers on topic \[/model/arm/joint/elbow/cmd_vel\]\nSubscribers \[Address, Message Type\]:\n  `+address+`, gz.msgs.Double\n$`,
		"topic", "-i", "-t", "/model/arm/joint/elbow/cmd_vel")
	s.expect(`^Publishers \[Address, Message Type\]:\n  `+address+`, gz.msgs.Pose_V\nNo subscribers on topic \[/world/lab/pose/info\]\n$`,
		"topic", "-i", "-t", "/world/lab/pose/info")
	s.expect(`^Service providers \[Address, Request Message Type, Response Message Type\]:\n  `+address+`, gz.msgs.WorldControl, gz.msgs.Boolean\n$`,
		"service", "-i", "-s", "/world/lab/control")
	s.expect(`^data: "lab"\n\n$`, s.callArgs("/gazebo/worlds", "Empty", "StringMsg_V", "")...)
}

func (s suite) spawn() {
	s.command("create", "EntityFactory", crate)
	s.step(1)
	s.expect(`^\nRequesting state for world \[lab\]...\n\nAvailable models:\n    - wall\n    - rig\n    - arm\n    - crate\n$`, "model", "--list")
	s.expect(`Name: crate\n.*\n +\[7.000000 0.000000 2.000000\]`, "model", "-m", "crate", "-p")
}

// turnElbow publishes a speed of 2 rad/s, which turns the arm's tip by 0.2 rad in 100 steps.
func (s suite) turnElbow() {
	s.persist(func() error {
		before := s.tipAngle()
		publish := []string{"topic", "-t", "/model/arm/joint/elbow/cmd_vel", "-m", "gz.msgs.Double", "-p", "data: 2"}
		if s.program == "pergola" {
			publish = append(publish, "--timeout", "60000")
		}
		s.run(publish...)
		s.step(100)
		if turned := s.tipAngle() - before; math.Abs(turned-0.2) > 0.005 {
			return fmt.Errorf("the elbow turned %v rad, want 0.2", turned)
		}
		return nil
	})
}

func (s suite) tipAngle() float64 {
	var poses msgs.Pose_V
	s.echo("/world/lab/dynamic_pose/info", &poses)
	i := slices.IndexFunc(poses.GetPose(), func(pose *msgs.Pose) bool { return pose.GetName() == "tip" })
	if i < 0 {
		s.Fatalf("there is no tip in %v", &poses)
	}
	_, _, yaw := poses.GetPose()[i].Spatial().Rotation.RPY()
	return yaw
}

// watchCamera plays the world, in which a red wall fills the camera's view.
func (s suite) watchCamera() {
	s.command("control", "WorldControl", "pause: false")
	s.eventually(func() error { // Gazebo takes a while to start its renderer.
		_, err := s.try("topic", "-e", "-n", "1", "-t", "/eye/image")
		return err
	})
	var image msgs.Image
	s.echo("/eye/image", &image)
	if image.GetWidth() != 32 || image.GetHeight() != 24 || string(image.GetData()) != strings.Repeat("\xff\x00\x00", 32*24) {
		s.Errorf("the frame is %d by %d and begins %.9q, want 32 by 24 and red", image.GetWidth(), image.GetHeight(), image.GetData())
	}
}
