package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// solid is a geometry and its principal moments of inertia, as they are written.
type solid struct {
	geometry      string
	ixx, iyy, izz string
}

var (
	primitives = []solid{
		{"<box><size>0.4 0.4 0.4</size></box>", "0.0267", "0.0267", "0.0267"},
		{"<sphere><radius>0.2</radius></sphere>", "0.016", "0.016", "0.016"},
		{"<cylinder><radius>0.2</radius><length>0.4</length></cylinder>", "0.0233", "0.0233", "0.02"},
	}
	floor   = solid{"<plane><normal>0 0 1</normal><size>200 200</size></plane>", "1", "1", "1"}
	chassis = solid{"<box><size>0.4 0.3 0.1</size></box>", "0.042", "0.071", "0.104"}
	caster  = solid{"<sphere><radius>0.04</radius></sphere>", "0.0001", "0.0001", "0.0001"}
	wheel   = solid{"<cylinder><radius>0.1</radius><length>0.04</length></cylinder>", "0.0013", "0.0013", "0.0025"}
	rod     = solid{"<box><size>0.3 0.04 0.04</size></box>", "0.0003", "0.0076", "0.0076"}
)

const (
	origin = "0 0 0 0 0 0"
	orange = "0.8 0.4 0.1 1"

	sensorsSystem = `<plugin filename="gz-sim-sensors-system" name="gz::sim::systems::Sensors"><render_engine>ogre2</render_engine></plugin>`
	cameraSensor  = `<sensor name="camera" type="camera"><topic>camera</topic><update_rate>30</update_rate><camera>` +
		`<horizontal_fov>1.047</horizontal_fov><image><width>640</width><height>480</height></image></camera></sensor>`
	lidarSensor = `<sensor name="lidar" type="gpu_lidar"><topic>lidar</topic><update_rate>10</update_rate><lidar><scan>` +
		`<horizontal><samples>1024</samples><min_angle>-3.14</min_angle><max_angle>3.14</max_angle></horizontal>` +
		`<vertical><samples>16</samples><min_angle>-0.26</min_angle><max_angle>0.26</max_angle></vertical>` +
		`</scan><range><min>0.1</min><max>50</max></range></lidar></sensor>`
)

// standardWorlds returns, by name, what the worlds that all programs run hold besides a
// ground and a sun. They step by 1 ms, unthrottled, and need no download.
func standardWorlds() map[string]string {
	watched := sensorsSystem + bodies(100, 10, 1, true) + rover(0)
	return map[string]string{
		"three":      bodies(3, 3, 1, false),
		"rover":      rover(0),
		"fleet_50":   repeat(50, rover),
		"chains_20":  repeat(20, func(i int) string { return chain(i, 7, "3 0 0 0") }),
		"pile_300":   bodies(300, 7, 0.5, false),
		"field_3000": bodies(3000, 55, 1, false),
		"camera":     watched + rig(cameraSensor),
		"lidar":      watched + rig(lidarSensor),
	}
}

// writeWorlds writes every world, as NAME.sdf, and the meshes that they need.
func writeWorlds(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	worlds, files := standardWorlds(), map[string][]byte{}
	worlds[paintedWorld] = strings.ReplaceAll(worlds["three"], orange, magenta)
	maps.Copy(worlds, scaledWorlds(files))
	for name, body := range worlds {
		files[name+".sdf"] = []byte(world(name, body))
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func repeat(count int, part func(int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(part(i))
	}
	return text.String()
}

func world(name, body string) string {
	return fmt.Sprintf(`<?xml version="1.0"?>
<sdf version="1.9"><world name="%s">
<physics name="fast" type="ignored"><max_step_size>0.001</max_step_size><real_time_factor>0</real_time_factor></physics>
<light type="directional" name="sun"><cast_shadows>true</cast_shadows><direction>-0.5 0.1 -0.9</direction></light>
%s%s</world></sdf>
`, name, model("ground", origin, plainLink("link", floor, origin), true), body)
}

func model(name, pose, body string, static bool) string {
	return fmt.Sprintf("<model name=%q><static>%t</static><pose>%s</pose>%s</model>\n", name, static, pose, body)
}

func plainLink(name string, s solid, pose string) string { return link(name, s, pose, "1.0", "1.0") }

func link(name string, s solid, pose, mass, mu string) string {
	return fmt.Sprintf(`<link name=%q><pose>%s</pose><inertial><mass>%s</mass>`, name, pose, mass) +
		fmt.Sprintf(`<inertia><ixx>%s</ixx><iyy>%s</iyy><izz>%s</izz></inertia></inertial>`, s.ixx, s.iyy, s.izz) +
		fmt.Sprintf(`<collision name="c"><geometry>%s</geometry><surface><friction><ode>`, s.geometry) +
		fmt.Sprintf(`<mu>%s</mu><mu2>%[1]s</mu2></ode></friction></surface></collision>`, mu) +
		fmt.Sprintf(`<visual name="v"><geometry>%s</geometry><material>`, s.geometry) +
		fmt.Sprintf(`<ambient>%s</ambient><diffuse>%[1]s</diffuse></material></visual></link>`, orange)
}

func hinge(name, parent, child, axis, pose string) string {
	return fmt.Sprintf(`<joint name=%q type="revolute"><pose>%s</pose><parent>%s</parent><child>%s</child><axis><xyz>%s</xyz></axis></joint>`,
		name, pose, parent, child, axis)
}

func controller(joint, parameters string) string {
	return `<plugin filename="gz-sim-joint-controller-system" name="gz::sim::systems::JointController">` +
		"<joint_name>" + joint + "</joint_name>" + parameters + "</plugin>"
}

// bodies lays out primitives in square layers, each a little out of place so that layers topple.
func bodies(count, side int, gap float64, static bool) string {
	random := newTwister(1)
	place := func(i int) float64 { return float64((float64(i%side)-float64(side)/2)*gap) + random.within(0.04) }
	return repeat(count, func(i int) string {
		pose := fmt.Sprintf("%.3f %.3f %.1f 0 0 0", place(i), place(i/side), 0.3+float64(i/side/side)/2)
		return model(fmt.Sprint("b", i), pose, plainLink("link", primitives[i%3], origin), static)
	})
}

// rover is a robot with two wheels and a caster, which drives in a circle.
func rover(i int) string {
	axle := func(side, y, speed string) string {
		return link(side, wheel, "0.1 "+y+" 0.1 -1.5707963 0 0", "0.5", "1.0") + hinge(side+"_axle", "base", side, "0 0 1", origin) +
			controller(side+"_axle", "<initial_velocity>"+speed+"</initial_velocity>")
	}
	body := link("base", chassis, "0 0 0.13 0 0 0", "5", "1.0") + link("caster", caster, "-0.15 0 0.04 0 0 0", "0.2", "0") +
		`<joint name="mount" type="fixed"><parent>base</parent><child>caster</child></joint>` +
		axle("left", "0.18", "2") + axle("right", "-0.18", "5")
	return model(fmt.Sprint("rover", i), fmt.Sprintf("%d %d 0 0 0 0", i%10*3, i/10*3), body, false)
}

// chain is a pendulum along X, in a model that has a height and a turn.
func chain(i, links int, heightAndTurn string) string {
	body := repeat(links, func(k int) string {
		name, parent := fmt.Sprint("l", k), "world"
		if k > 0 {
			parent = fmt.Sprint("l", k-1)
		}
		return plainLink(name, rod, fmt.Sprintf("%.2f 0 0 0 0 0", float64(15+30*k)/100)) +
			hinge(fmt.Sprint("j", k), parent, name, "0 1 0", "-0.15 0 0 0 0 0")
	})
	return model(fmt.Sprint("chain", i), fmt.Sprintf("0 %d %s", i, heightAndTurn), body, false)
}

func rig(sensor string) string {
	return model("rig", "-9 0 3 0 0.3 0", `<link name="link">`+sensor+"</link>", true)
}
