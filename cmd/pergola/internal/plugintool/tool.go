// Package plugintool writes, builds and bundles users' plugins with the Go toolchain.
package plugintool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pergola-sim/pergola/server/problem"
)

const pergolaModule = "github.com/pergola-sim/pergola"

// Tool works for the running program.
type Tool struct {
	// Version is the program's. A library records it.
	Version string
	// Source is the folder of the module that the program was built from.
	Source string
	// Log gets the compiler's messages.
	Log io.Writer

	settings map[string]string
}

// Find returns a tool, once it has found the program's source.
func Find(version string, log io.Writer) (*Tool, error) {
	tool := &Tool{Version: version, Log: log, settings: map[string]string{}}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			tool.settings[setting.Key] = setting.Value
		}
	}
	places := sourcePlaces()
	for _, place := range places {
		if moduleIn(place) == pergolaModule {
			tool.Source = place
			return tool, nil
		}
	}
	return nil, problem.Place{}.Errorf("plugins are built against Pergola's source, which is not in %s", places[0]).
		Advise("install Pergola again, or set PERGOLA_SOURCE to the checkout that it was built from")
}

// sourcePlaces lists where an installation, a macOS bundle and a checkout keep the source.
func sourcePlaces() []string {
	if folder := os.Getenv("PERGOLA_SOURCE"); folder != "" {
		return []string{absolute(folder)}
	}
	program, _ := os.Executable() // Without it, the places below are merely wrong.
	prefix := filepath.Dir(filepath.Dir(absolute(program)))
	places := []string{filepath.Join(prefix, "share", "pergola", "src"), filepath.Join(prefix, "Resources", "src")}
	if _, file, _, _ := runtime.Caller(0); filepath.IsAbs(file) {
		places = append(places, enclosingModule(filepath.Dir(file)))
	}
	return append(places, enclosingModule(filepath.Dir(absolute(program))))
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// moduleIn returns the path of the module whose go.mod is in a folder, or nothing.
func moduleIn(folder string) string {
	if folder == "" {
		return ""
	}
	content, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
	return modfile.ModulePath(content)
}

// enclosingModule returns the nearest folder with a go.mod, from this one upwards, or nothing.
func enclosingModule(folder string) string {
	for ; moduleIn(folder) == ""; folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
	return folder
}

// goVersion is that of the program's toolchain, such as "1.25.3".
func goVersion() string {
	version, _, _ := strings.Cut(strings.TrimPrefix(runtime.Version(), "go"), " ")
	version, _, _ = strings.Cut(version, "-")
	return version
}

// lacksSystemPackage matches the complaints of Go, GCC and Clang about what packaging/setup.sh looks for.
var lacksSystemPackage = regexp.MustCompile(`C compiler "\S+" not found|"pkg-config": executable|Package e?gl was not found|` +
	`cannot find -l(E?GL|X\w+)\b|\b(X11|E?GL)/\S+\.h(: No such file|' file not found)`)

// compile runs `go build` with the program's own toolchain and flags. Later flags and variables win.
func (t *Tool) compile(ctx context.Context, w *workspace, variables []string, arguments ...string) error {
	files, err := w.write()
	if err != nil {
		return err
	}
	flags := []string{"build", "-overlay", files.overlay, "-ldflags=-s -w"}
	for _, flag := range []string{"-tags", "-trimpath", "-race", "-gcflags", "-asmflags"} {
		if value := t.settings[flag]; value != "" {
			flags = append(flags, flag+"="+value)
		}
	}
	command := exec.CommandContext(ctx, "go", append(flags, arguments...)...)
	var said strings.Builder
	command.Stdout = io.MultiWriter(t.Log, &said)
	command.Stderr = command.Stdout
	// GOFLAGS must not be empty, or Go would take it from the user's settings.
	command.Env = append(os.Environ(), "GOWORK="+files.work, "GOFLAGS=-buildvcs=false", "GOTOOLCHAIN=go"+goVersion(), "GOEXPERIMENT="+t.settings["GOEXPERIMENT"])
	command.Env = append(command.Env, variables...)
	switch err := command.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return problem.Place{}.Errorf("building a plugin needs Go, and there is no `go` on the PATH").
			Advise("install Go %s, or any from 1.21 on, which fetches that one by itself", goVersion())
	case err != nil && lacksSystemPackage.MatchString(said.String()):
		return problem.Place{}.Errorf("the build needs a C compiler and the development files of X and OpenGL, and one of those is missing").
			Advise("run %s, which finds out which", filepath.Join(t.Source, "packaging", "setup.sh"))
	case err != nil:
		return fmt.Errorf("the build failed, as Go says above: %w", err)
	}
	return nil
}
