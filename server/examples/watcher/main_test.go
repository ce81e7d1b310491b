package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/internal/servertest"
)

const asWatcher = "RUN_AS_WATCHER"

// TestMain lets the test's own executable be the watcher.
func TestMain(m *testing.M) {
	if os.Getenv(asWatcher) != "" {
		main()
		return
	}
	m.Run()
}

// simulate runs a world until the test ends, and returns a maker of watchers in its partition.
func simulate(t *testing.T, world string) func() *exec.Cmd {
	t.Helper()
	partition := rand.Text()
	f := servertest.Start(t, server.Config{
		File: world, Running: true, Network: true,
		Getenv: servertest.Env(map[string]string{"HOME": t.TempDir(), "GZ_PARTITION": partition}),
	})
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	var running sync.WaitGroup
	running.Go(func() {
		if err := f.Run(ctx, 0); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() { stop(); running.Wait() })
	return func() *exec.Cmd {
		watcher := exec.CommandContext(ctx, os.Args[0])
		watcher.Env = []string{asWatcher + "=1", "GZ_PARTITION=" + partition}
		return watcher
	}
}

// attempts allows for a machine so loaded that the watcher's two seconds pass before it hears the server.
const attempts = 10

func TestTheCounterAndTheTimeAdvanceTogether(t *testing.T) {
	newWatcher := simulate(t, "introspection")
	for range attempts {
		if followSteps(t, newWatcher()) {
			return
		}
	}
	t.Fatal("the watcher never found the server")
}

func followSteps(t *testing.T, watcher *exec.Cmd) (found bool) {
	t.Helper()
	stdout, err := watcher.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	watcher.Stderr = t.Output()
	if err := watcher.Start(); err != nil {
		t.Fatal(err)
	}
	const format = `param { name: "data://my_plugin/counter" value { type: INT32 int_value: %d } }` + "\n" +
		`param { name: "data://world/default?p=time/sim_time" value { type: TIME time_value { sec: %d nsec: %d } } }`
	lines, previous, steps := bufio.NewScanner(stdout), 0, 0
	for ; lines.Scan(); steps++ {
		text := lines.Text()
		if !lines.Scan() {
			break
		}
		var count, sec, nsec int
		_, err := fmt.Sscanf(text+"\n"+lines.Text(), format, &count, &sec, &nsec)
		if err != nil || count*1e6 != sec*1e9+nsec || previous > 0 && count != previous+1 {
			t.Fatalf("after step %d came (%v):\n%s\n%s", previous, err, text, lines.Text())
		}
		if previous = count; steps == 100 {
			if err := watcher.Process.Signal(os.Interrupt); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := watcher.Wait(); steps > 0 && (steps <= 100 || err != nil) {
		t.Errorf("the watcher ended after %d steps with %v", steps, err)
	}
	return steps > 0
}

func TestTheWatcherNamesWhatIsMissing(t *testing.T) {
	newWatcher := simulate(t, "")
	var output []byte
	var err error
	for range attempts {
		if output, err = newWatcher().CombinedOutput(); !strings.Contains(string(output), "found no introspection manager") {
			break
		}
	}
	if err == nil || !strings.Contains(string(output), "data://my_plugin/counter is not registered") {
		t.Errorf("the watcher said %q and ended with %v", output, err)
	}
}
