// Package uripath finds the path in a URI as worlds and meshes write it, with nothing unescaped.
package uripath

import (
	"regexp"
	"runtime"
	"strings"
)

var drive = regexp.MustCompile(`^/?[A-Za-z]:[/\\]`)

// Split parts "model://a/b" into "model://" and "a/b". A plain path has no scheme.
// On Windows, the path of "file:///C:/a" is "C:/a".
func Split(uri string) (scheme, path string) { return split(uri, runtime.GOOS) }

func split(uri, system string) (scheme, path string) {
	scheme, path, found := strings.Cut(uri, "://")
	if !found || len(scheme) == 1 { // "C://a" is a drive with a slash too many
		return "", uri
	}
	if system == "windows" && HasDrive(path) {
		path = strings.TrimPrefix(path, "/")
	}
	return scheme + "://", path
}

// HasDrive reports whether a path starts at a drive of Windows.
func HasDrive(path string) bool { return drive.MatchString(path) }
