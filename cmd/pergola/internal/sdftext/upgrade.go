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
	world := child(root, "world")
	if world == nil || minor >= gravityInWorld {
		return
	}
	for _, name := range []string{"gravity", "magnetic_field"} {
		if physics := child(world, "physics"); physics != nil {
			if setting := take(physics, name); setting != nil {
				*world.Ensure(name, setting.Place) = *setting
			}
		}
	}
}

func upgradeFrames(element *xmlfile.Draft, minor int) {
	switch element.Name {
	case "plugin":
		return // Its words are its own.
	case "pose":
		element.Attrs = slices.DeleteFunc(element.Attrs, func(a xmlfile.Attr) bool { return a.Name == "frame" && a.Value == "" })
		for i, a := range element.Attrs {
			if a.Name == "frame" {
				element.Attrs[i].Name = "relative_to"
			}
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
	take(element, "frame") // It meant nothing then.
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
