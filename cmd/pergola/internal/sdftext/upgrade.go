package sdftext

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

const newestVersion = "1.12"

// The minor versions at which the meaning of a file changed.
const (
	jointFrameAxes = 5
	gravityInWorld = 6
	frameSemantics = 7
)

func minorVersion(element *xmlfile.Draft) int {
	text, _ := element.Element().Attr("version")
	_, minor, _ := strings.Cut(strings.TrimSpace(text), ".")
	number, _ := strconv.Atoi(minor) // The file has passed Check.
	return number
}

// upgrade rewrites an <sdf> element so that it means the same in the newest version.
func upgrade(root *xmlfile.Draft) {
	minor := minorVersion(root)
	root.SetAttr("version", newestVersion)
	if minor < frameSemantics {
		upgradeFrames(root, minor)
	}
	if world := child(root, "world"); world != nil && minor < gravityInWorld {
		liftFields(world)
	}
}

// liftFields gives a world the fields of its default <physics>, unless it has its own.
func liftFields(world *xmlfile.Draft) {
	profiles := slices.DeleteFunc(slices.Clone(world.Children), func(c *xmlfile.Draft) bool { return c.Name != "physics" })
	used := max(0, slices.IndexFunc(profiles, func(p *xmlfile.Draft) bool { return xmlfile.NewReader(p.Element()).BoolAttr("default", false) }))
	for i, profile := range profiles {
		for _, name := range []string{"gravity", "magnetic_field"} {
			if setting := take(profile, name); setting != nil && i == used && child(world, name) == nil {
				world.Children = append(world.Children, setting)
			}
		}
	}
}

func upgradeFrames(element *xmlfile.Draft, minor int) {
	if element.Name == "plugin" || strings.Contains(element.Name, ":") {
		return // Its words are its own.
	}
	switch element.Name {
	case "pose":
		written := element.Element()
		frame, _ := written.Attr("frame")
		element.Attrs = slices.DeleteFunc(element.Attrs, func(a xmlfile.Attr) bool { return a.Name == "frame" })
		if base, _ := written.Attr("relative_to"); base == "" && frame != "" {
			element.SetAttr("relative_to", frame)
		}
	case "axis", "axis2":
		if xmlfile.NewReader(element.Element()).Bool("use_parent_model_frame", minor < jointFrameAxes) {
			if child(element, "xyz") == nil {
				element.Set("xyz", "0 0 1", element.Place)
			}
			child(element, "xyz").SetAttr("expressed_in", "__model__")
		}
		take(element, "use_parent_model_frame")
	}
	// A <frame> meant nothing then. One with a text is a setting, as in <force_torque>.
	element.Children = slices.DeleteFunc(element.Children, func(c *xmlfile.Draft) bool { return c.Name == "frame" && c.Text == "" })
	for _, below := range element.Children {
		upgradeFrames(below, minor)
	}
}

func child(parent *xmlfile.Draft, name string) *xmlfile.Draft {
	if at := slices.IndexFunc(parent.Children, func(c *xmlfile.Draft) bool { return c.Name == name }); at >= 0 {
		return parent.Children[at]
	}
	return nil
}

// take removes the children of a name, and returns the first.
func take(parent *xmlfile.Draft, name string) *xmlfile.Draft {
	first := child(parent, name)
	parent.Children = slices.DeleteFunc(parent.Children, func(c *xmlfile.Draft) bool { return c.Name == name })
	return first
}
