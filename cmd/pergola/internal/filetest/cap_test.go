//go:build linux && !race

package filetest

import (
	"bytes"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// underMemoryCap runs a test's body in a process of its own, which dies if it takes more than 1 GB.
func underMemoryCap(t *testing.T, body func(*testing.T)) {
	t.Helper()
	const variable, most = "PERGOLA_TEST_CAPPED", 1_000_000_000
	if os.Getenv(variable) != "" {
		must(t, syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: most, Max: most}))
		body(t)
		return
	}
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	command.Env = append(os.Environ(), variable+"=1")
	if output, err := command.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Errorf("under the cap: %v\n%.3000s", err, output)
	}
}
