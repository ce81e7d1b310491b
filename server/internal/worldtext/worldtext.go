// Package worldtext writes a running world as SDF.
//
// It starts from the elements that the entities were made from, so plugins,
// includes and whatever Pergola does not interpret are kept. It brings up to date
// which models and lights there are, their names and poses, gravity, the step
// size and the real-time factor. Links are written as they stood at the start.
package worldtext

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/actors"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Write returns the world as an SDF document. expand says which included models to write out in full.
func Write(view ecs.View, expand func(model string) bool) string {
	world := component.WorldEntity(view)
	source := component.Element.Of(view, world)
	physics := component.Physics.Of(view, world)
	children := []string{
		fmt.Sprintf(`<physics name="default" type="ignored"><max_step_size>%v</max_step_size><real_time_factor>%v</real_time_factor></physics>`,
			physics.StepSize.Seconds(), physics.RealTimeFactor),
		"<gravity>" + vector(component.Gravity.Of(view, world)) + "</gravity>",
	}
	children = append(children, childrenExcept(source, "physics", "gravity", "model", "light", "actor", "include")...)
	for e := range view.Children(world) {
		if !component.Joint.Has(view, e) {
			children = append(children, entity(view, e, expand))
		}
	}
	version, ok := source.Parent().Attr("version")
	if !ok {
		version = "1.12"
	}
	return fmt.Sprintf("<?xml version=\"1.0\"?>\n<sdf version=\"%s\">\n  <world name=\"%s\">\n    %s\n  </world>\n</sdf>\n",
		Escape(version), Escape(component.Name.Of(view, world)), strings.Join(children, "\n    "))
}

func entity(view ecs.View, e ecs.Entity, expand func(string) bool) string {
	name := component.Name.Of(view, e)
	place := pose(actors.Origin(view, e))
	source := component.Element.Of(view, e)
	if light, ok := component.Light.Get(view, e); ok {
		return element("light", fmt.Sprintf(`name="%s" type="%s"`, Escape(name), light.Type), place, lightSettings(light))
	}
	include := component.Include.Of(view, e)
	if include != nil && !expand(name) {
		return element("include", "", "<name>"+Escape(name)+"</name>"+place, childrenExcept(include, "name", "pose", "placement_frame")...)
	}
	if source == nil {
		return "<!-- A model that a system made from components is left out. -->"
	}
	attributes := fmt.Sprintf(`name="%s"`, Escape(name))
	for _, attribute := range source.AttrNames() {
		if value, _ := source.Attr(attribute); attribute != "name" && attribute != "placement_frame" {
			attributes += fmt.Sprintf(` %s="%s"`, attribute, Escape(value))
		}
	}
	children := childrenExcept(source, "pose", "static")
	for _, plugin := range include.Children("plugin") {
		children = append(children, plugin.String())
	}
	if component.Static.Has(view, e) {
		place += "<static>true</static>"
	}
	return element(source.Name(), attributes, place, children...)
}

func element(name, attributes, first string, rest ...string) string {
	return fmt.Sprintf("<%s>\n      %s\n    </%s>", strings.TrimSpace(name+" "+attributes), strings.Join(append([]string{first}, rest...), "\n      "), name)
}

func childrenExcept(parent *xmlfile.Element, names ...string) (texts []string) {
	for _, child := range parent.Children("") {
		if !slices.Contains(names, child.Name()) {
			texts = append(texts, child.String())
		}
	}
	return texts
}

func lightSettings(l sdf.Light) string {
	a, s := l.Attenuation, l.Spot
	return fmt.Sprintf("<light_on>%v</light_on><visualize>%v</visualize><cast_shadows>%v</cast_shadows><intensity>%v</intensity>"+
		"<diffuse>%s</diffuse><specular>%s</specular><direction>%s</direction>"+
		"<attenuation><range>%v</range><constant>%v</constant><linear>%v</linear><quadratic>%v</quadratic></attenuation>"+
		"<spot><inner_angle>%v</inner_angle><outer_angle>%v</outer_angle><falloff>%v</falloff></spot>",
		l.On, l.Visualize, l.CastShadows, l.Intensity, color(l.Diffuse), color(l.Specular), vector(l.Direction),
		a.Range, a.Constant, a.Linear, a.Quadratic, s.InnerAngle, s.OuterAngle, s.Falloff)
}

func pose(p spatial.Pose) string {
	roll, pitch, yaw := p.Rotation.RPY()
	return "<pose>" + vector(p.Position) + " " + vector(spatial.V(roll, pitch, yaw)) + "</pose>"
}

// vector adds zero, which turns a negative zero into a plain one.
func vector(v spatial.Vec3) string { return fmt.Sprint(v.X+0, v.Y+0, v.Z+0) }

func color(c sdf.Color) string { return fmt.Sprint(c.R, c.G, c.B, c.A) }

// Escape makes text safe inside an element or an attribute.
func Escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}
