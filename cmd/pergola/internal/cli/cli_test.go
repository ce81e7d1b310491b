package cli_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
)

// TestMain makes `pergola` a command for the scripts. Its window only prints what it was asked to open.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pergola": func() {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt)
		status := cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr, cli.Graphics{
			OpenWindow: func(_ context.Context, w cli.Window) error {
				_, err := fmt.Printf("window file=%q config=%q running=%v seed=%d rate=%v headless=%v nosleep=%v\n", w.Server.File,
					w.GUIConfig, w.Server.Running, w.Server.Seed, w.Server.UpdateRate, w.Server.HeadlessRendering, w.Server.NoSleep)
				return err
			},
		})
		if status != 0 {
			fmt.Fprintln(os.Stderr, "exit status", status) // a script cannot otherwise tell 1 from 2
		}
		os.Exit(status)
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PERGOLA_OFFLINE", "1")
			env.Setenv("GZ_PARTITION", rand.Text())
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("USERPROFILE", env.WorkDir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"await": await},
	})
}

// await waits until the file args[0] contains args[1].
func await(script *testscript.TestScript, _ bool, args []string) {
	var content []byte
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if content, _ = os.ReadFile(script.MkAbs(args[0])); strings.Contains(string(content), args[1]) {
			return
		}
	}
	script.Fatalf("%s never held %q, but:\n%s", args[0], args[1], content)
}

func TestVersionIsThatOfTheAppMetadata(t *testing.T) {
	metadata, err := os.ReadFile("../../../../FyneApp.toml")
	if err != nil || !strings.Contains(string(metadata), fmt.Sprintf("Version = %q", cli.Version)) {
		t.Errorf("FyneApp.toml does not give the version %s (%v)", cli.Version, err)
	}
}

// Gazebo's examples may name what is not on this machine or not in Pergola, but none has a fault of its own.
func TestCheckReadsGazebosExamples(t *testing.T) {
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" {
		t.Skip("GAZEBO_PREFIX is not set")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PERGOLA_OFFLINE", "1")
	worlds, _ := filepath.Glob(filepath.Join(prefix, "share/gz/gz-sim9/worlds/*.sdf"))
	var output, summary strings.Builder
	cli.Main(t.Context(), append([]string{"check"}, worlds...), &output, &summary, cli.Graphics{})
	if !strings.HasPrefix(summary.String(), "126 files checked") {
		t.Errorf("the summary is %q", summary.String())
	}
	for line := range strings.Lines(output.String()) {
		if strings.Contains(line, ": error: ") && !strings.Contains(line, "cannot find") && !strings.Contains(line, "render") {
			t.Error(line)
		}
	}
}
