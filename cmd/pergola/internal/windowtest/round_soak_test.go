//go:build soak

package windowtest

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const soakWorld = `<sdf version="1.11"><world name="soak">
<physics><max_step_size>0.004</max_step_size></physics>
<include><uri>model://sun</uri></include><include><uri>model://ground_plane</uri></include>
<model name="watcher"><static>true</static><pose>-4 0 1 0 0 0</pose><link name="link">
  <sensor name="eye" type="camera"><topic>eye</topic><update_rate>5</update_rate>
    <camera><image><width>160</width><height>120</height></image></camera></sensor>
</link></model></world></sdf>`

// visitor has one of most things that hold a resource. Its name, and so its topics, are new each round.
const visitor = `<sdf version="1.11"><model name="NAME"><pose>2 0 1 0 0 0</pose>
<link name="body">
  <collision name="c"><geometry><box><size>1 1 1</size></box></geometry></collision>
  <visual name="v"><geometry><mesh><uri>HOME/part.obj</uri></mesh></geometry>
    <material><diffuse>1 1 1 1</diffuse><pbr><metal><albedo_map>HOME/skin.png</albedo_map></metal></pbr></material></visual>
  <light name="lamp" type="spot"><pose>0 0 2 0 0 0</pose><cast_shadows>true</cast_shadows></light>
  <sensor name="eye" type="rgbd_camera"><topic>NAME/eye</topic><update_rate>5</update_rate>
    <camera><image><width>WIDTH</width><height>48</height></image></camera></sensor>
  <sensor name="lidar" type="gpu_lidar"><topic>NAME/scan</topic><update_rate>10</update_rate><lidar>
    <scan><horizontal><samples>90</samples><min_angle>-3</min_angle><max_angle>3</max_angle></horizontal></scan>
    <range><min>0.1</min><max>10</max></range></lidar></sensor>
</link>
<link name="rotor"><pose>0 0 1 0 0 0</pose><visual name="v"><geometry><capsule><radius>0.1</radius><length>0.WIDTH</length></capsule></geometry></visual></link>
<joint name="spin" type="revolute"><parent>body</parent><child>rotor</child><axis><xyz>1 0 0</xyz></axis></joint>
<plugin filename="gz-sim-joint-controller-system" name="gz::sim::systems::JointController"><joint_name>spin</joint_name><initial_velocity>2</initial_velocity></plugin>
<plugin filename="gz-sim-joint-state-publisher-system" name="gz::sim::systems::JointStatePublisher"/>
</model></sdf>`

// soak is the window that is being worn, and the configs that it started with.
type soak struct {
	*desktop
	rounds                  int
	serverConfig, guiConfig string
}

func startSoak(d *desktop) *soak {
	s := &soak{desktop: d, serverConfig: strings.Replace(d.read("../../../../assets/config/server.config"), "</plugins>",
		`<plugin entity_name="*" entity_type="world" filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"/></plugins>`, 1)}
	d.save(d.configPath("server.config"), s.serverConfig)
	d.save(filepath.Join(d.home, "soak.sdf"), soakWorld)
	d.save(filepath.Join(d.home, "part.obj"), "v 0 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 0\nvt 0 0\nf 1/1 3/1 2/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n")
	var skin strings.Builder
	d.must(png.Encode(&skin, image.NewGray(image.Rect(0, 0, 256, 256))))
	d.save(filepath.Join(d.home, "skin.png"), skin.String())
	d.open("sim", "-r", "-v", "soak.sdf")
	s.guiConfig = d.read(d.configPath("gui.config"))
	return s
}

// round wears every part once, and leaves the window as it found it.
func (s *soak) round() {
	s.rounds++
	name := fmt.Sprint("visitor_", s.rounds)
	s.spawn(name)
	s.listen("/eye", "/"+name+"/eye/depth_image", "/"+name+"/scan", "/world/soak/model/"+name+"/joint_state", "/world/soak/state")
	s.useWindow()
	s.saveConfigs()
	s.listen("/" + name + "/eye/image")
	s.call("remove", fmt.Sprintf("name: %q, type: MODEL", name))
	s.spawn(name + "_left_to_the_reset")
	s.call("control", "reset {all: true}")
	s.waitUntil("the reset", func() bool { return !strings.Contains(s.run("model", "--list"), name) })
	if s.rounds%4 == 0 {
		s.reload()
	}
	s.listen("/eye")
}

// reload has the window close the world and open it again, which it does paused.
func (s *soak) reload() {
	s.press("F5")
	s.waitUntil("the reloaded world", func() bool { return strings.Contains(s.run("topic", "-e", "-n", "1", "-t", "/stats"), "paused: true") })
	s.waitUntil("the old world to go", func() bool { return strings.Count(s.run("service", "-i", "-s", "/world/soak/control"), "tcp://") == 1 })
	s.call("control", "pause: false")
}

func (s *soak) spawn(name string) {
	text := strings.NewReplacer("NAME", name, "HOME", s.home, "WIDTH", fmt.Sprint(64+s.rounds%4)).Replace(visitor)
	s.call("create", fmt.Sprintf("sdf: %q", text))
}

func (s *soak) useWindow() {
	s.insertBox(leftSpot)
	s.waitFor("the box", func(now screen) bool {
		return now.shows(orange, boxOutline(leftSpot.Add(onTheGround))) && now.edges(hintStart) == 0
	})
	s.waitUntil("the box on the server", func() bool { return strings.Contains(s.run("model", "--list"), "box") })
	s.xdotool("key", "ctrl+z")
	s.waitUntil("the undo", func() bool { return !strings.Contains(s.run("model", "--list"), "box") })
	panel := fmt.Sprint("ctrl+", 1+s.rounds%4)
	s.press(panel)
	s.listen("/stats")
	s.press(panel)
}

func (s *soak) saveConfigs() {
	server, gui := s.configPath("server.config"), s.configPath("gui.config")
	system := []string{"physics", "sensors", "user-commands", "scene-broadcaster"}[s.rounds%4]
	s.causes("Removed ", func() { s.save(server, withoutSystem(s.serverConfig, system)) })
	s.causes("server.config:1: error", func() { s.save(server, "<server_config><plugins></server_config>") })
	s.causes("Added ", func() { s.save(server, s.serverConfig) })

	s.causes("Removed ", func() { s.save(gui, withoutPlugin(s.guiConfig, "EntityTree")+`<plugin filename="ImageDisplay"/>`) })
	s.causes("gui.config:1: error", func() { s.save(gui, "<window></plugin>") })
	s.causes("Removed ", func() { s.save(gui, s.guiConfig) })
}

// client is the ordinary build, in another process.
func (s *soak) client(args ...string) *exec.Cmd {
	path, err := program()
	s.must(err)
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	s.Cleanup(cancel)
	command := exec.CommandContext(ctx, path, args...)
	command.Env = s.env
	return command
}

func (s *soak) run(args ...string) string {
	s.Helper()
	output, err := s.client(args...).CombinedOutput()
	if err != nil {
		s.Fatalf("%q: %v\n%s\nthe screen is in %s; stderr:\n%s", args, err, output, s.keepScreen(), s.stderr())
	}
	return string(output)
}

func (s *soak) call(service, request string) {
	s.Helper()
	if reply := s.run("service", "-s", "/world/soak/"+service, "--timeout", fmt.Sprint(patience.Milliseconds()), "-r", request); !strings.Contains(reply, "data: true") {
		s.Fatalf("%s answered: %s", service, reply)
	}
}

// listen has a client take a message from each topic. Every other client is killed, and so says no goodbye.
func (s *soak) listen(topics ...string) {
	s.Helper()
	var clients []*exec.Cmd
	var outputs []*bufio.Reader
	for _, topic := range topics {
		client := s.client("topic", "-e", "-t", topic)
		output, err := client.StdoutPipe()
		s.must(err)
		s.must(client.Start())
		clients, outputs = append(clients, client), append(outputs, bufio.NewReader(output))
	}
	for i, client := range clients {
		if _, err := outputs[i].ReadByte(); err != nil {
			s.Fatalf("nothing came on %s; the screen is in %s; stderr:\n%s", topics[i], s.keepScreen(), s.stderr())
		}
		s.must(client.Process.Signal([]os.Signal{os.Interrupt, os.Kill}[(i+s.rounds)%2]))
		_, _ = outputs[i].WriteTo(io.Discard) // It ends with the client.
		_ = client.Wait()                     // It has been stopped.
	}
}
