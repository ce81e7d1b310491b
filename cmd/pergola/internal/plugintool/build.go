package plugintool

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pergola-sim/pergola/server/library"
	"github.com/pergola-sim/pergola/server/problem"
)

// Build makes FOLDER/libNAME.so, where NAME is the folder's, and returns its path.
func (t *Tool) Build(ctx context.Context, folder string) (string, error) {
	if runtime.GOOS == "windows" || t.settings["CGO_ENABLED"] != "1" {
		return "", problem.Place{}.Errorf("this program cannot load shared libraries, as Go has none on Windows or without cgo").
			Advise("`pergola plugin bundle %s` makes a program with the plugin in it", folder)
	}
	w, err := t.newWorkspace()
	if err != nil {
		return "", err
	}
	defer w.close()
	p, err := w.add(folder)
	if err != nil {
		return "", err
	}
	t.warnOfHazards(folder)
	main := library.MainPrefix + t.Version + "/" + p.uniqueName()
	w.modules = append(w.modules, w.folder)
	w.overlay[filepath.Join(w.folder, "go.mod")] = moduleFile(main)
	w.overlay[filepath.Join(w.folder, "main.go")] = fmt.Sprintf("package main\n\nimport p %q\n\nvar Register = p.Register\n", p.importPath)

	// A failed build keeps the last good library, and a running program never sees half of one.
	draft := filepath.Join(p.folder, "."+filepath.Base(w.folder))
	defer os.Remove(draft)
	target := []string{"CGO_ENABLED=1", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOAMD64=" + t.settings["GOAMD64"]}
	if err := t.compile(ctx, w, target, "-buildmode=plugin", "-o", draft, main); err != nil {
		return "", err
	}
	if err := library.Check(draft); err != nil {
		cause := strings.Replace(problem.From(err, problem.Place{})[0].Message, draft, "it", 1)
		return "", problem.Place{File: folder}.Errorf("the library would not load: %s", cause).
			Advise("if the source in %s has changed, build Pergola again; if the plugin's go.mod asks for another version of a module, ask for Pergola's", t.Source)
	}
	t.refreshWorkFile(p.folder)
	path := filepath.Join(folder, "lib"+p.name+".so")
	return path, os.Rename(draft, path)
}

// Bundle makes a Pergola at a path with the plugins of the folders compiled in.
// GOOS, GOARCH and CC in the environment make one for another system.
func (t *Tool) Bundle(ctx context.Context, folders []string, path string, noGUI bool) error {
	w, err := t.newWorkspace()
	if err != nil {
		return err
	}
	defer w.close()
	var imports, calls strings.Builder
	taken := map[string]string{}
	for i, folder := range folders {
		p, err := w.add(folder)
		if err != nil {
			return err
		}
		if other, clash := taken[p.name]; clash {
			return problem.Place{File: folder}.Errorf("%s is also called %s, and a filename can mean only one", other, p.name).Advise("rename one of the folders")
		}
		taken[p.name] = folder
		t.warnOfHazards(folder)
		fmt.Fprintf(&imports, "import p%d %q\n", i, p.importPath)
		fmt.Fprintf(&calls, "library.Bundle(%q, p%d.Register)\n", p.name, i)
	}
	w.overlay[filepath.Join(t.Source, "cmd", "pergola", "bundled.go")] = fmt.Sprintf(
		"package main\nimport %q\n%sfunc init() {\n%s}\n", pergolaModule+"/server/library", &imports, &calls)
	arguments := []string{"-o", path, pergolaModule + "/cmd/pergola"}
	if noGUI {
		arguments = append([]string{"-tags=nogui"}, arguments...)
	}
	var variables []string
	if t.settings["CGO_ENABLED"] == "0" {
		variables = []string{"CGO_ENABLED=0"}
	}
	return t.compile(ctx, w, variables, arguments...)
}
