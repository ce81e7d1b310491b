// Package urdf converts a URDF robot to an SDF model, as Gazebo does and with the
// names that Gazebo gives. Every element of the result has the line that it came from.
package urdf

import (
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// worldLink is the name by which a robot is fixed to the world.
const worldLink = "world"

// Convert returns the <sdf> element for a <robot>. It is nil if a problem is an error.
func Convert(robot *xmlfile.Element) (*xmlfile.Element, problem.List) {
	r := xmlfile.NewReader(robot)
	c := &converter{r: r, name: requireAttr(r, "name"), model: &xmlfile.Draft{Name: "model", Place: robot.Place()}}
	r.About(c.name)
	c.checkAttributes(robot)
	root := c.readTree()
	c.readExtensions()
	c.readMaterials()
	if root != nil {
		c.writeModel(root)
	}

	r.Skip("transmission", "ros2_control")
	problems := r.Problems()
	for _, unread := range r.Unread() {
		if unread.Advice == "" { // it is no misspelling, so some other program's
			unread.Severity = problem.Note
		}
		problems.Add(unread)
	}
	if problems.Has(problem.Error) {
		return nil, problems
	}
	document := &xmlfile.Draft{Name: "sdf", Place: robot.Place(), Children: []*xmlfile.Draft{c.model}}
	return document.SetAttr("version", "1.11").Element(), problems
}

type converter struct {
	r    *xmlfile.Reader
	name string
	// links and joints are by name, and linkOrder as they are written.
	links     map[string]*link
	joints    map[string]*joint
	linkOrder []*link
	// extensions are the children of each <gazebo> that has no reference.
	extensions []*xmlfile.Element
	static     bool
	materials  map[string]*xmlfile.Reader
	model      *xmlfile.Draft
	// suggestions counts the searches for a near name.
	suggestions int
}

func (c *converter) writeModel(root *link) {
	c.model.SetAttr("name", c.name)
	c.extendModel()
	if c.r.Has("origin") {
		writePose(c.model, readOrigin(c.r), "", c.r.Place("origin"))
	}
	bodies := c.gather(root)
	for _, b := range bodies {
		c.writeBody(b)
	}
	if len(bodies) == 0 {
		c.r.Report(root.place().Errorf("<robot> has no link that can be simulated").
			Advise("give its first link, or one that is fixed to it, an <inertial> with a mass above 0"))
	}
}

func attr(element *xmlfile.Element, name string) string {
	value, _ := element.Attr(name)
	return strings.TrimSpace(value)
}

// requireAttr returns an attribute of r's element, and reports it if it is empty.
func requireAttr(r *xmlfile.Reader, name string) string {
	value := attr(r.Element(), name)
	if value == "" && r.Element() != nil {
		r.Report(r.Element().Place().Errorf("<%s> needs the attribute %s", r.Element().Name(), name))
	}
	return value
}

// requireChild returns a child of r's element, and reports it if it is missing.
func requireChild(r *xmlfile.Reader, name string) *xmlfile.Reader {
	if !r.Has(name) {
		r.Report(r.Element().Place().Errorf("<%s> needs <%s>", r.Element().Name(), name))
	}
	return r.Child(name)
}

func requireNumber(r *xmlfile.Reader, name string) float64 {
	requireAttr(r, name)
	return r.Attr(name).Float("", 1)
}

// readOrigin reads the <origin> of r's element.
func readOrigin(r *xmlfile.Reader) spatial.Pose {
	origin := r.Child("origin")
	rpy := origin.Attr("rpy").Vec3("", spatial.Vec3{})
	pose := spatial.Pose{Position: origin.Attr("xyz").Vec3("", spatial.Vec3{}), Rotation: spatial.RPY(rpy.X, rpy.Y, rpy.Z)}
	if q := readFour(origin, "quat_xyzw"); q != nil {
		pose.Rotation = spatial.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Normalized()
	}
	return pose
}

// readFour reads an attribute of four numbers. It returns nil if there is none.
func readFour(r *xmlfile.Reader, name string) []float64 {
	values := r.Attr(name).Floats("")
	if values != nil && len(values) != 4 {
		r.Report(r.Element().Place().Errorf("<%s %s> needs 4 values, found %d", r.Element().Name(), name, len(values)))
		return nil
	}
	return values
}

// text writes numbers so that they read back exactly.
func text(values ...float64) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strings.Join(words, " ")
}

func vectorText(v spatial.Vec3) string { return text(v.X, v.Y, v.Z) }

// writePose gives an element a <pose>, relative to a frame unless that is empty. A
// quaternion loses nothing near a pitch of 90°, where the angles do.
func writePose(d *xmlfile.Draft, pose spatial.Pose, frame string, place problem.Place) {
	p, q := pose.Position, pose.Rotation
	written := d.Set("pose", text(p.X, p.Y, p.Z, q.X, q.Y, q.Z, q.W), place).SetAttr("rotation_format", "quat_xyzw")
	if frame != "" {
		written.SetAttr("relative_to", frame)
	}
}
