//go:build linux

package doctest

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

var (
	pagesFlag   = flag.String("pages", programtest.Root, "the checkout whose README.md and docs are followed")
	programFlag = flag.String("program", "", "a full build of pergola to use, in place of building one")
	allWindows  = flag.Bool("all-windows", false, "open every window that the pages do")
)

// manual is the pages, and what all their readers share.
type manual struct {
	root, program, scratch string
	pages                  map[string]page
	sources                map[string]string
	env                    []string
	hasDisplay             bool

	helpsMutex sync.Mutex
	helps      map[string]string
}

func openManual(t *testing.T) *manual {
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	root, err := filepath.Abs(*pagesFlag)
	must(err)
	m := &manual{root: root, scratch: t.TempDir(), pages: map[string]page{}, helps: map[string]string{}}
	names, err := fs.Glob(os.DirFS(root), "docs/*.md")
	must(err)
	for _, name := range append(names, "README.md") {
		source, err := os.ReadFile(filepath.Join(root, name))
		must(err)
		m.pages[name] = parsePage(name, source)
	}
	m.sources, err = readSources(root)
	must(err)

	m.env = []string{
		"PATH=" + m.scratch + ":" + os.Getenv("PATH"), "PERGOLA_OFFLINE=1", "LC_ALL=C.UTF-8", "GOTELEMETRY=off", "GOPROXY=off",
		"CHECKOUT=" + root, "MUJOCO=" + os.Getenv("PERGOLA_MUJOCO"),
		"MESA_SHADER_CACHE_DIR=" + m.scratch, // Only the first window compiles its shaders.
	}
	m.program = filepath.Join(m.scratch, "pergola")
	if *programFlag == "" {
		must(programtest.Build(m.program))
		m.env = append(m.env, "PERGOLA_SOURCE="+root)
	} else {
		given, err := exec.LookPath(*programFlag)
		must(err)
		given, err = filepath.Abs(given)
		must(errors.Join(err, os.Symlink(given, m.program)))
	}
	if _, err := exec.LookPath("Xvfb"); err == nil {
		m.env, m.hasDisplay = append(m.env, "DISPLAY=:"+programtest.Display(t)), true
	}
	return m
}

// TestTheManual is one test, so that its parts share a build and a display.
func TestTheManual(t *testing.T) {
	m := openManual(t)
	for name, p := range m.pages {
		t.Run(path.Base(name), func(t *testing.T) {
			t.Parallel()
			if err := m.follow(t, p, notes); err != nil {
				t.Error(err)
			}
		})
	}
	t.Run("every note is needed", m.testNotesAreNeeded)
	t.Run("the README leads to every page", m.testPagesAreReached)
	t.Run("a stumble fails", m.testStumblesFail)
}

// follow returns every stumble on a page.
func (m *manual) follow(t *testing.T, p page, notes []note) error {
	var stumbles []error
	record := func(place string, err error) {
		if err != nil {
			stumbles = append(stumbles, fmt.Errorf("%s%s: %w", p.name, place, err))
		}
	}
	for _, link := range p.links {
		record(": the link "+link, m.checkLink(p, link))
	}
	for _, span := range p.spans {
		record(": `"+span+"`", m.checkUnrun(span))
	}
	r := m.newReader(t, *allWindows || p.name == "docs/getting-started.md")
	for _, b := range p.blocks {
		if b.saveAs != "" {
			record(fmt.Sprintf(":%d", b.line), r.write(b.saveAs, b.text))
		}
		if b.language != "sh" && b.language != "console" {
			record(fmt.Sprintf(":%d", b.line), r.withNote(findNote(notes, p, b.text), func(n note) error { return r.checkBlock(b, n) }))
			continue
		}
		commands, err := b.commands()
		record(fmt.Sprintf(":%d", b.line), err)
		for _, c := range commands {
			record(fmt.Sprintf(":%d", c.line), r.withNote(findNote(notes, p, c.text), func(n note) error { return r.enter(c, n) }))
		}
	}
	record("", r.closeSimulator())
	return errors.Join(stumbles...)
}

// withNote does what a note asks around a check.
func (r *reader) withNote(n note, check func(note) error) error {
	if n.needs == aWindow && !r.hasDisplay || n.needs == mujoco && os.Getenv("PERGOLA_MUJOCO") == "" {
		r.t.Logf("%q is not run, as it needs %s", n.start, n.needs)
		return check(note{excuse: n.needs})
	}
	r.opensWindows = r.opensWindows || n.needs == aWindow
	if err := r.prepare(n.before); err != nil {
		return err
	}
	if err := check(n); err != nil {
		return err
	}
	return r.prepare(n.after)
}

func (r *reader) checkBlock(b block, n note) error {
	switch {
	case n.excuse != "":
		return nil
	case b.language == "xml":
		return r.checkXML(b, n)
	case b.language == "go":
		return r.checkGoBlock(b)
	case n.saveAs != "" && n.after != "":
		return r.write(n.saveAs, b.text)
	}
	return errors.New("nothing checks this block; make it sh, console, xml or go, or give it a note in notes_test.go")
}

func (m *manual) checkLink(from page, link string) error {
	if strings.Contains(link, "://") {
		return nil // Tests stay on this host.
	}
	file, anchor, _ := strings.Cut(link, "#")
	target := from
	if file != "" {
		file = path.Join(path.Dir(from.name), file)
		if _, err := os.Stat(filepath.Join(m.root, file)); err != nil {
			return err
		}
		target = m.pages[file]
	}
	if anchor != "" && !target.anchors[anchor] {
		return errors.New("there is no such heading")
	}
	return nil
}

func (m *manual) testPagesAreReached(t *testing.T) {
	linked := map[string]bool{"README.md": true}
	for _, link := range m.pages["README.md"].links {
		linked[link] = true
	}
	for name := range m.pages {
		if !linked[name] {
			t.Errorf("README.md has no link to %s", name)
		}
	}
}
