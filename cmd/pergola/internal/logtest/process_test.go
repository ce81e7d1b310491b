//go:build unix

package logtest

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/statelog"
)

const (
	roleVariable = "PERGOLA_TEST_ROLE"
	maxFileSize  = 600_000
)

// TestMain lets the test binary stand in for a process that is to come to grief.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "cramped":
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: maxFileSize, Max: maxFileSize}); err != nil {
			panic(err)
		}
		os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdout, os.Stderr, cli.Graphics{}))
	case "doomed":
		recordUntilKilled(os.Args[1], os.Args[2] == "idle")
	}
	m.Run()
}

// recordUntilKilled prints the milliseconds that it has simulated, after every ten.
func recordUntilKilled(folder string, idle bool) {
	srv, err := server.New(server.Config{File: mill, Record: &statelog.Options{Path: folder}})
	if err != nil {
		panic(err)
	}
	for !idle || srv.Iterations() < 30 {
		srv.Step(10)
		fmt.Println(srv.Iterations())
	}
	time.Sleep(time.Hour)
}

func child(t *testing.T, role string, args ...string) *exec.Cmd {
	t.Helper()
	isolate(t)
	self, err := os.Executable()
	must(t, err)
	command := exec.CommandContext(t.Context(), self, args...)
	command.Env = append(os.Environ(), roleVariable+"="+role)
	return command
}

func TestALogPlaysAfterItsRecorderIsKilled(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "log")
	recorder := child(t, "doomed", folder, "busy")
	output, err := recorder.StdoutPipe()
	must(t, err)
	must(t, recorder.Start())
	var reached int
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if reached, _ = strconv.Atoi(lines.Text()); reached == 3000 {
			must(t, recorder.Process.Kill())
		}
	}
	if err := recorder.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatalf("the recorder ended with %v", err)
	}
	end, said := playToTheEnd(t, folder)
	if lost := float64(reached)/1000 - end; lost > 1 || !strings.Contains(said, fmt.Sprintf("was not closed, and stops at %v s", end)) {
		t.Errorf("the log lacks %v s, and the player says: %s", lost, said)
	}
}

func TestAWorldThatStandsStillHasItsLastStepsWritten(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "log")
	recorder := child(t, "doomed", folder, "idle")
	must(t, recorder.Start())
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if _, described, _ := run(t, "log", "info", folder); regexp.MustCompile(`End +0.03 s`).MatchString(described) {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the log that is being recorded is:\n%s", described)
		}
	}
	must(t, recorder.Process.Kill())
	_ = recorder.Wait() // It was killed.
	if end, _ := playToTheEnd(t, folder); end != 0.03 {
		t.Errorf("the log ends at %v s", end)
	}
}

func TestWhenTheDiskIsFullRecordingStopsAndTheSimulationGoesOn(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "log")
	recorder := child(t, "cramped", "sim", "-s", "-r", "--iterations", "8000", "--record-path", folder, "--log-compress", "--dump-poses", "-", mill)
	var said strings.Builder
	recorder.Stderr = &said
	poses, err := recorder.Output()
	if must(t, err); expectTurned(t, string(poses)) != 8 {
		t.Errorf("the simulation ended with %s", poses)
	}
	end, _ := playToTheEnd(t, folder)
	if message := said.String(); end < 0.25 || end > 7 || strings.Count(message, "error: recording has stopped") != 1 ||
		!strings.Contains(message, fmt.Sprintf("it plays up to %v s", end)) {
		t.Errorf("the log ends at %v s, and the recorder said: %s", end, message)
	}
}
