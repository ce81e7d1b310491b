package plugintool

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/pergola-sim/pergola/server/problem"
)

// Kind is a kind of plugin.
type Kind struct {
	Name string
	// Variable lists the folders in which such a library is sought first.
	Variable string
	// example is the folder that a new plugin is a copy of. Its last part is the word to replace.
	example string
}

// Kinds returns them all, the default first.
func Kinds() []Kind {
	return []Kind{
		{"system", "GZ_SIM_SYSTEM_PLUGIN_PATH", "server/examples/hover"},
		{"gui", "GZ_GUI_PLUGIN_PATH", "app/plugins/examples/launcher"},
		{"sensor", "PERGOLA_LIB_PATH", "server/examples/odometer"},
		{"physics", "GZ_SIM_PHYSICS_ENGINE_PATH", "server/examples/glide"},
		{"render", "PERGOLA_LIB_PATH", "server/examples/dots"},
	}
}

const workFileMark = "// Written by `pergola plugin`, so that `go test` and editors find Pergola's source.\n"

var (
	validName     = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*$`)
	notIdentifier = regexp.MustCompile(`[^a-z0-9]`)
)

func identifier(name string) string { return notIdentifier.ReplaceAllString(strings.ToLower(name), "") }

// CheckName says why a new plugin cannot be called so.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%q cannot name a plugin; start with a letter, and use letters, digits, and single - or _ between them", name)
	}
	return nil
}

// New writes a plugin, its test and a world into a new folder of that name.
func (t *Tool) New(name string, kind Kind) error {
	files, err := t.renamed(kind.example, name)
	if err != nil {
		return err
	}
	// The dot keeps a name such as "log" apart from Go's own packages.
	files["go.mod"] = moduleFile("example.com/" + name)
	files["go.work"] = workFileMark + workFile(".", t.Source)
	files[".gitignore"] = "/go.work\n/go.work.sum\n*.so\n"
	if err := os.Mkdir(name, 0o755); errors.Is(err, fs.ErrExist) {
		return problem.Place{File: name}.Errorf("this exists already, and is left as it is").Advise("choose another name")
	} else if err != nil {
		return err
	}
	for file, content := range files {
		if err := os.WriteFile(filepath.Join(name, file), []byte(content), 0o644); err != nil {
			return errors.Join(err, os.RemoveAll(name))
		}
	}
	return nil
}

// renamed returns the files of an example, by their new names.
func (t *Tool) renamed(example, name string) (map[string]string, error) {
	word, packageName := path.Base(example), identifier(name)
	if token.IsKeyword(packageName) || packageName == "main" || packageName == "init" {
		packageName += "plugin"
	}
	rename := strings.NewReplacer("ackage "+word, "ackage "+packageName, word, name)
	files := map[string]string{}
	// The Go files take the package's name, as Go would read a meaning into one that ends in _test or _linux.
	for suffix, stem := range map[string]string{".go": packageName, "_test.go": packageName, ".sdf": name} {
		content, err := os.ReadFile(filepath.Join(t.Source, example, word+suffix))
		if err != nil {
			return nil, fmt.Errorf("the installation lacks an example: %w", err)
		}
		files[stem+suffix] = rename.Replace(string(content))
	}
	return files, nil
}

// refreshWorkFile points a plugin's go.work at this program's source, unless it is the user's own.
func (t *Tool) refreshWorkFile(folder string) {
	file := filepath.Join(folder, "go.work")
	content, err := os.ReadFile(file)
	if moduleIn(folder) != "" && (errors.Is(err, fs.ErrNotExist) || isAsWritten(content)) {
		if err := os.WriteFile(file, []byte(workFileMark+workFile(".", t.Source)), 0o644); err != nil {
			fmt.Fprintf(t.Log, "warning: `go test` may not find Pergola's source: %v\n", err)
		}
	}
}

// isAsWritten reports whether a go.work is one of ours, to which the user has added nothing.
func isAsWritten(content []byte) bool {
	const ours = 2 // the plugin and the source
	work, err := modfile.ParseWork("go.work", content, nil)
	return err == nil && strings.HasPrefix(string(content), workFileMark) && len(work.Use) <= ours && len(work.Replace)+len(work.Godebug) == 0
}
