package worldtext

import (
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Escape makes text safe inside an element or an attribute.
func Escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}

func leaf(name, text string) string { return "<" + name + ">" + Escape(text) + "</" + name + ">" }

// branch writes an element with a line for each child. Its start may hold attributes.
func branch(start string, children ...string) string {
	name, _, _ := strings.Cut(start, " ")
	inner := strings.ReplaceAll(strings.Join(children, "\n"), "\n", "\n  ")
	return "<" + start + ">\n  " + inner + "\n</" + name + ">"
}

// numbers leaves out the last digits, which are rounding. Adding zero turns a negative zero into a plain one.
func numbers(name string, values ...float64) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = strconv.FormatFloat(value+0, 'g', 15, 64)
	}
	return leaf(name, strings.Join(words, " "))
}

func flag(name string, value bool) string { return leaf(name, strconv.FormatBool(value)) }

func vector(name string, v spatial.Vec3) string { return numbers(name, v.X, v.Y, v.Z) }

func color(name string, c sdf.Color) string { return numbers(name, c.R, c.G, c.B, c.A) }

func poseText(p spatial.Pose) string {
	const noise = 1e-13
	roll, pitch, yaw := p.Rotation.RPY()
	values := []float64{p.Position.X, p.Position.Y, p.Position.Z, roll, pitch, yaw}
	for i, value := range values {
		if math.Abs(value) < noise {
			values[i] = 0
		}
	}
	return numbers("pose", values...)
}

// shapeText returns "" for a shape whose data is in a file.
func shapeText(g sdf.Geometry) string {
	var sizes []string
	switch g.Shape {
	case sdf.Box:
		sizes = []string{vector("size", g.Size)}
	case sdf.Sphere:
		sizes = []string{numbers("radius", g.Radius)}
	case sdf.Cylinder, sdf.Cone, sdf.Capsule:
		sizes = []string{numbers("radius", g.Radius), numbers("length", g.Length)}
	case sdf.Ellipsoid:
		sizes = []string{vector("radii", g.Radii)}
	case sdf.Plane:
		sizes = []string{vector("normal", g.Normal), numbers("size", g.Size.X, g.Size.Y)}
	default:
		return ""
	}
	return branch("geometry", branch(string(g.Shape), sizes...))
}

func inertiaText(m spatial.Mat3) string {
	return branch("inertia", numbers("ixx", m.X.X), numbers("ixy", m.X.Y), numbers("ixz", m.X.Z),
		numbers("iyy", m.Y.Y), numbers("iyz", m.Y.Z), numbers("izz", m.Z.Z))
}

func lightSettings(l sdf.Light) []string {
	a, s := l.Attenuation, l.Spot
	return []string{
		flag("light_on", l.On), flag("visualize", l.Visualize), flag("cast_shadows", l.CastShadows), numbers("intensity", l.Intensity),
		color("diffuse", l.Diffuse), color("specular", l.Specular), vector("direction", l.Direction),
		branch("attenuation", numbers("range", a.Range), numbers("constant", a.Constant), numbers("linear", a.Linear), numbers("quadratic", a.Quadratic)),
		branch("spot", numbers("inner_angle", s.InnerAngle), numbers("outer_angle", s.OuterAngle), numbers("falloff", s.Falloff)),
	}
}

func lightText(name string, pose spatial.Pose, l sdf.Light) string {
	return branch(fmt.Sprintf(`light name="%s" type="%s"`, Escape(name), l.Type), append([]string{poseText(pose)}, lightSettings(l)...)...)
}

// tagOf returns the name of the element that a text holds.
func tagOf(text string) string { return text[1:strings.IndexAny(text, " \t\r\n/>")] }

// withAttrs adds attributes to the element that a text holds.
func withAttrs(text, attributes string) string {
	at := 1 + len(tagOf(text))
	return text[:at] + " " + attributes + text[at:]
}
