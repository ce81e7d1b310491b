// Package sdftext checks a file as a text, with no simulation, and prints it as SDF of the newest version.
package sdftext

import (
	"regexp"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
)

// missingMedia matches what the loader says of a mesh or the like that it cannot find.
var missingMedia = regexp.MustCompile(`^<(uri|filename)> of <(mesh|heightmap|skin|animation)>: `)

// Check returns a file's problems. A robot is often converted where its meshes are
// not, so one that is missing is only a warning.
func Check(finder *resource.Finder, path string) problem.List {
	_, problems := sdf.Loader{Finder: finder}.Load(path)
	return excuseMedia(problems)
}

func excuseMedia(problems problem.List) problem.List {
	for i, p := range problems {
		if p.Severity == problem.Error && missingMedia.MatchString(p.Message) {
			problems[i].Severity = problem.Warning
		}
	}
	return problems
}
