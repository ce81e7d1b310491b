// Package library finds and opens the shared libraries that hold users' plugins.
// It is the machinery behind the registries: a plugin's author does not need it.
//
// A library is a Go package with a function Register, built by `pergola plugin build`.
// Only a program that imports [github.com/pergola-sim/pergola/server/library/dynamic] can open one.
package library

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/pergola-sim/pergola/server/homefile"
)

// BuiltIn stands among the folders of a search for the program's own plugins,
// and for the libraries that were bundled with it.
const BuiltIn = "built in"

var (
	extension     = regexp.MustCompile(`(?i)\.(so(\.\d+)*|dll|dylib)$`)
	projectPrefix = regexp.MustCompile(`^(?:lib)?(?:gz|ignition)-(sim|gazebo|physics|rendering|sensors)\d*-`)
)

// Name returns the one name that all spellings of a library share:
// "libignition-gazebo-physics-system.so" gives "gz-sim-physics-system".
func Name(filename string) string {
	name := path.Base(strings.ReplaceAll(strings.TrimSpace(filename), `\`, "/"))
	if bare := extension.ReplaceAllString(name, ""); bare != name {
		name = strings.TrimPrefix(bare, "lib")
	}
	if match := projectPrefix.FindStringSubmatch(name); match != nil {
		return "gz-" + strings.Replace(match[1], "gazebo", "sim", 1) + "-" + name[len(match[0]):]
	}
	return name
}

// Listed returns the folders that environment variables list.
func Listed(getenv func(string) string, variables ...string) []string {
	var folders []string
	for _, variable := range variables {
		for _, folder := range filepath.SplitList(getenv(variable)) {
			if folder != "" {
				folders = append(folders, filepath.Clean(folder))
			}
		}
	}
	return folders
}

// AtHome returns the folder ~/.gz/PROJECT/plugins, or none if there is no home.
func AtHome(getenv func(string) string, project string) []string {
	folder, err := homefile.Root(getenv)
	if err != nil {
		return nil
	}
	return []string{filepath.Join(folder, project, "plugins")}
}

// Installed returns the lib folders of the installation. Those of PERGOLA_LIB_PATH
// come first, for users who cannot write there.
func Installed(getenv func(string) string) []string {
	folders := Listed(getenv, "PERGOLA_LIB_PATH")
	if lib := libFolder(); lib != "" {
		folders = append(folders, filepath.Join(lib, "pergola"), lib)
	}
	return folders
}

// libFolder lies beside the folder of the program.
var libFolder = sync.OnceValue(func() string {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(filepath.Dir(program)), "lib")
})

// fileIn returns the file of a folder that a filename means.
func fileIn(folder, filename string) (string, bool) {
	name := Name(filename)
	spellings := []string{"lib" + name + ".so", name + ".so", "lib" + name + ".dylib", name + ".dll"}
	if filename = strings.TrimSpace(filename); extension.MatchString(filename) && filepath.IsLocal(filename) {
		spellings = append([]string{filename}, spellings...)
	}
	for _, spelling := range spellings {
		if file := filepath.Join(folder, spelling); isFile(file) {
			return file, true
		}
	}
	return "", false
}

// namesIn returns the names of the libraries in a folder.
func namesIn(folder string) []string {
	entries, _ := os.ReadDir(folder) // Most folders of a search do not exist.
	var names []string
	for _, entry := range entries {
		if extension.MatchString(entry.Name()) {
			names = append(names, Name(entry.Name()))
		}
	}
	return names
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
