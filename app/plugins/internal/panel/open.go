package panel

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/problem"
)

// IsFile reports whether a problem's place may be on disk, and is not something built in or a service.
func IsFile(name string) bool {
	return name != "" && !strings.HasPrefix(name, "(") && !strings.HasPrefix(name, "/world/")
}

// textExtensions are those of the files that a desktop opens to be read, and does not run.
var textExtensions = strings.Fields(".sdf .world .urdf .xacro .xml .config .dae .obj .mtl .stl .gltf .bvh .material .csv .yaml .yml .txt .go")

// opener returns the command that shows a file. A world may name any file, such as a
// launcher, so one of another kind has its folder shown.
func opener(system, path string) *exec.Cmd {
	path, _ = filepath.Abs(path) // so that it is not taken for an option or a URL
	switch {
	case system == "darwin":
		return exec.Command("open", "-t", path)
	case system == "windows":
		return exec.Command("notepad", path)
	case !slices.Contains(textExtensions, strings.ToLower(filepath.Ext(path))):
		path = filepath.Dir(path)
	}
	return exec.Command("xdg-open", path)
}

// Open hands a file to the program that the desktop opens it with.
func Open(host plugin.Host, path string) {
	command := opener(runtime.GOOS, path)
	host.Go(func(context.Context) { // The editor may well outlast the plugin.
		if err := command.Run(); err != nil {
			host.Do(func() {
				host.Report(problem.Place{}.Errorf("%s was not opened: %v", path, fmt.Errorf("%s: %w", command.Args[0], err)).Advise("open it in your editor"))
			})
		}
	})
}
