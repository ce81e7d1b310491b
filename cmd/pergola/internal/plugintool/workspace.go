package plugintool

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pergola-sim/pergola/server/problem"
)

// workspace joins Pergola's source and the plugins for one build. A `replace` would
// not do: it changes the paths that -trimpath records, and so every package's fingerprint.
type workspace struct {
	// folder is temporary.
	folder  string
	source  string
	modules []string
	// overlay holds files that only the build sees, by their paths.
	overlay map[string]string
}

// plugin is a package with a function Register.
type plugin struct{ name, folder, importPath string }

func (t *Tool) newWorkspace() (*workspace, error) {
	folder, err := os.MkdirTemp("", "pergola-build")
	if err != nil {
		return nil, err
	}
	return &workspace{folder: absolute(folder), source: t.Source, modules: []string{t.Source}, overlay: map[string]string{}}, nil
}

func (w *workspace) close() { _ = os.RemoveAll(w.folder) }

// add takes in the package of a folder. One that is in no module of the user's is lent a go.mod.
func (w *workspace) add(folder string) (plugin, error) {
	if err := checkPackage(folder); err != nil {
		return plugin{}, err
	}
	p := plugin{folder: absolute(folder)}
	p.name = filepath.Base(p.folder)
	root := enclosingModule(p.folder)
	module := moduleIn(root)
	if root == "" || module == pergolaModule && root != w.source {
		root, module = p.folder, "pergola.package/"+p.uniqueName()
		w.overlay[filepath.Join(root, "go.mod")] = moduleFile(module)
	}
	if !slices.Contains(w.modules, root) {
		w.modules = append(w.modules, root)
	}
	below, err := filepath.Rel(root, p.folder)
	p.importPath = path.Join(module, filepath.ToSlash(below))
	return p, err
}

// uniqueName tells two plugins of one name apart, and is the same for every build of one.
func (p plugin) uniqueName() string {
	sum := sha256.Sum256([]byte(p.folder))
	return fmt.Sprintf("%s_%x", identifier(p.name), sum[:4])
}

func moduleFile(module string) string {
	return fmt.Sprintf("module %s\n\ngo %s\n", module, strings.Join(strings.SplitN(goVersion(), ".", 3)[:2], "."))
}

func workFile(modules ...string) string {
	text := "go " + goVersion() + "\n\n"
	for _, module := range modules {
		text += "use " + modfile.AutoQuote(module) + "\n"
	}
	return text
}

type workspaceFiles struct{ work, overlay string }

func (w *workspace) write() (workspaceFiles, error) {
	files := workspaceFiles{work: filepath.Join(w.folder, "go.work"), overlay: filepath.Join(w.folder, "overlay.json")}
	var failures []error
	put := func(path, content string) { failures = append(failures, os.WriteFile(path, []byte(content), 0o644)) }
	replace := map[string]string{}
	for path, content := range w.overlay {
		replace[path] = filepath.Join(w.folder, fmt.Sprintf("overlay%d", len(replace)))
		put(replace[path], content)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	put(files.overlay, string(overlay))
	put(files.work, workFile(w.modules...))
	return files, errors.Join(append(failures, err)...)
}

// checkPackage finds the mistakes of which the compiler would speak in terms of generated code.
func checkPackage(folder string) error {
	place := problem.Place{File: folder}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return place.Errorf("there is no such folder").Advise("give the folder of a plugin's Go files; `pergola plugin new NAME` makes one")
	}
	found, err := build.ImportDir(folder, 0)
	switch {
	case len(found.GoFiles)+len(found.CgoFiles) == 0:
		return place.Errorf("this folder has no Go files").Advise("`pergola plugin new NAME` makes a plugin; C++ ones must be ported")
	case err != nil:
		return nil //nolint:nilerr // The compiler says it better.
	case found.Name == "main":
		return place.Errorf("a plugin is an ordinary package, not package main").Advise("give the package another name")
	}
	for _, name := range slices.Concat(found.GoFiles, found.CgoFiles) {
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, name), nil, parser.SkipObjectResolution); err != nil || hasRegister(file) {
			return nil //nolint:nilerr // As above.
		}
	}
	return place.Errorf("the package %s has no function Register with one parameter", found.Name).
		Advise("write func Register(registry *system.Registry), or *plugin.Registry for the window")
}

func hasRegister(file *ast.File) bool {
	return slices.ContainsFunc(file.Decls, func(declaration ast.Decl) bool {
		function, ok := declaration.(*ast.FuncDecl)
		return ok && function.Recv == nil && function.Name.Name == "Register" && function.Type.Params.NumFields() == 1
	})
}
