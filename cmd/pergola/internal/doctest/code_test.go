//go:build linux

package doctest

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// hosts are the files that a fragment of XML can go in, at the marker.
//
//go:embed testdata/hosts.txtar
var hosts []byte

const marker = "<!-- block -->"

func (r *reader) checkXML(b block, n note) error {
	if b.saveAs != "" {
		return wantQuiet(r.run("pergola check --strict " + b.saveAs))
	}
	fragments := []string{b.text}
	if n.eachLine {
		fragments = slices.Collect(strings.Lines(b.text))
	}
	if n.host == "" {
		n.host = "world.sdf"
	}
	files := txtar.Parse(hosts).Files
	at := slices.IndexFunc(files, func(file txtar.File) bool { return file.Name == n.host })
	if at < 0 {
		return fmt.Errorf("testdata/hosts.txtar has no %s", n.host)
	}
	for _, fragment := range fragments {
		file := "block-in-" + n.host
		if err := r.write(file, strings.Replace(string(files[at].Data), marker, fragment, 1)); err != nil {
			return err
		}
		if err := r.load(file); err != nil {
			return fmt.Errorf("in the host %s of testdata/hosts.txtar, which a note can change: %w", n.host, err)
		}
	}
	return nil
}

func (r *reader) load(file string) error {
	switch {
	case strings.HasSuffix(file, "gui.config"): // Only the window reads one.
		return errors.Join(r.enter(command{text: "pergola sim --gui-config " + file + " demo"}, note{}), r.closeSimulator())
	case strings.HasSuffix(file, ".config"):
		return wantQuiet(r.run("GZ_SIM_SERVER_CONFIG_PATH=" + file + " pergola check --strict empty"))
	}
	return wantQuiet(r.run("pergola check --strict " + file))
}

// readSources returns the Go files that `go test ./...` compiles, joined for each folder.
func readSources(root string) (map[string]string, error) {
	sources := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "build", "testdata"}, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		source, err := os.ReadFile(filepath.Join(root, name))
		sources[path.Dir(name)] += string(source)
		return err
	})
	return sources, err
}

// sourceOf joins the packages that a pattern such as ./app/... matches.
func (m *manual) sourceOf(pattern string) string {
	top, below := strings.CutSuffix(path.Clean(pattern)+"/", ".../")
	var joined strings.Builder
	for folder, source := range m.sources {
		if folder+"/" == top || below && strings.HasPrefix(folder+"/", top) {
			joined.WriteString(source)
		}
	}
	return joined.String()
}

func (m *manual) checkGoBlock(b block) error {
	unindented := func(code string) string { return "\n" + strings.ReplaceAll(code, "\t", "") }
	code := unindented(b.text)
	for _, source := range m.sources {
		if strings.Contains(unindented(source), code) {
			return nil
		}
	}
	return errors.New("no Go file holds these lines; copy them from one, or add them to package snippets")
}
