//go:build linux

package librarytest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

// patience bounds every run of the simulator. It is long, for loaded machines.
const patience = 2 * time.Minute

// prefix holds the installation, away from the checkout.
var prefix string

func TestMain(m *testing.M) {
	var err error
	if prefix, err = os.MkdirTemp("", "pergola prefix"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(prefix)
	m.Run()
}

var install = sync.OnceValue(func() error {
	built := filepath.Join(prefix, "built")
	if err := programtest.Build(built); err != nil {
		return err
	}
	if output, err := exec.Command(programtest.Root+"/packaging/install.sh", "install", "", prefix, built).CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return errors.Join(os.Remove(built), os.CopyFS(filepath.Join(prefix, "testdata"), os.DirFS("testdata")))
})

// goSettings keep Go's caches where they are, though the home folder moves.
var goSettings = sync.OnceValue(func() (settings []string) {
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY"} {
		value, _ := exec.Command("go", "env", name).Output()
		settings = append(settings, name+"="+strings.TrimSpace(string(value)))
	}
	return append(settings, "GOFLAGS=-trimpath")
})

// user has an empty home folder, works in it, and has the installation on the PATH.
type user struct {
	*testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	t.Helper()
	u := &user{T: t, home: t.TempDir()}
	u.must(install())
	u.env = append([]string{
		"HOME=" + u.home, "PATH=" + filepath.Join(prefix, "bin") + ":" + os.Getenv("PATH"), "PERGOLA_OFFLINE=1", "GOTELEMETRY=off",
		"GZ_PARTITION=" + fmt.Sprintf("librarytest-%d-%s", os.Getpid(), strings.Map(onlyLetters, t.Name())),
	}, goSettings()...)
	return u
}

func onlyLetters(r rune) rune {
	if r < 'a' || r > 'z' {
		return -1
	}
	return r
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) command(ctx context.Context, script string) *exec.Cmd {
	command := exec.CommandContext(ctx, "sh", "-ec", script)
	command.Dir, command.Env = u.home, u.env
	return command
}

// try runs a shell script, and returns all that it printed.
func (u *user) try(script string) (string, error) {
	output, err := u.command(u.Context(), script).CombinedOutput()
	return string(output), err
}

func (u *user) run(script string) string {
	u.Helper()
	output, err := u.try(script)
	if err != nil {
		u.Fatalf("%s\n%v\n%s", script, err, output)
	}
	return output
}

// start runs the program until the test ends. It returns a function that waits for a line with some words.
func (u *user) start(arguments string) (await func(words string)) {
	u.Helper()
	ctx, stop := context.WithTimeout(u.Context(), patience)
	command := u.command(ctx, "exec pergola "+arguments+" 2>&1")
	output, err := command.StdoutPipe()
	u.must(err)
	u.must(command.Start())
	u.Cleanup(func() {
		stop()
		_ = command.Wait()
	})
	var seen strings.Builder
	lines := bufio.NewScanner(io.TeeReader(output, &seen))
	lines.Buffer(nil, 1<<22) // A picture is one line.
	return func(words string) {
		u.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), words) {
				return
			}
		}
		u.Fatalf("pergola %s never said %q, but:\n%.4000s", arguments, words, &seen)
	}
}

func (u *user) write(file, content string) {
	u.Helper()
	if !filepath.IsAbs(file) {
		file = filepath.Join(u.home, file)
	}
	u.must(os.MkdirAll(filepath.Dir(file), 0o755))
	u.must(os.WriteFile(file, []byte(content), 0o644))
	u.Cleanup(func() { _ = os.Remove(file) })
}

func (u *user) writeWorld(children string) {
	u.Helper()
	u.write("world.sdf", `<sdf version="1.11"><world name="w">`+children+`</world></sdf>`)
}

func (u *user) want(output string, texts ...string) {
	u.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			u.Errorf("want %q in:\n%s", text, output)
		}
	}
}

var libraries = map[string]string{}

// library builds a folder of the installation, once, and returns the library's content.
func (u *user) library(folder string) string {
	u.Helper()
	if libraries[folder] == "" {
		path := u.run(fmt.Sprintf("pergola plugin build '%s' 2>build.log || { cat build.log; exit 1; }", filepath.Join(prefix, folder)))
		content, err := os.ReadFile(strings.TrimSpace(path))
		u.must(err)
		libraries[folder] = string(content)
	}
	return libraries[folder]
}
