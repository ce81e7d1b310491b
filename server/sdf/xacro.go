package sdf

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// refuseXacro returns an error for a file of xacro macros, which only ROS can expand.
func refuseXacro(path string, root *xmlfile.Element) error {
	var proof *xmlfile.Element
	plain, named := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), strings.EqualFold(filepath.Ext(path), ".xacro")
	if _, declared := root.Attr("xmlns:xacro"); named {
		proof = root
	} else if declared || root.Name() == "robot" {
		proof = firstMacro(root) // an expanded file often keeps the namespace
	}
	if proof == nil {
		return nil
	}
	extension := ".sdf"
	if root.Name() == "robot" {
		extension = ".urdf"
	}
	expanded := strings.TrimSuffix(plain, filepath.Ext(plain)) + extension
	if !named {
		expanded = "expanded" + extension
	}
	return proof.Place().Errorf("this is a xacro file, whose macros Pergola does not expand").
		Advise("run `xacro %s > %s` (from ROS, or `pip install xacro`) and open the result", shellWord(path), shellWord(expanded))
}

var plainWord = regexp.MustCompile(`^[\w./][\w./+-]*$`)

// shellWord keeps a path one word, and no more than a path, in a command that the user may paste.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func firstMacro(element *xmlfile.Element) *xmlfile.Element {
	if strings.HasPrefix(element.Name(), "xacro:") {
		return element
	}
	for _, child := range element.Children("") {
		if macro := firstMacro(child); macro != nil {
			return macro
		}
	}
	return nil
}
