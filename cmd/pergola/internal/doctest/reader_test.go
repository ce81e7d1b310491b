//go:build linux

package doctest

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// patience bounds every command. It is long, for loaded machines.
const patience = 2 * time.Minute

//go:embed testdata/home.txtar
var homeFiles []byte

var partitions atomic.Int32

// reader follows one page, in a home folder and a partition of their own.
type reader struct {
	t *testing.T
	*manual
	home         string
	env          []string
	opensWindows bool
	// simulator is the one that runs in another terminal, if any.
	simulator *process
}

func (m *manual) newReader(t *testing.T, opensWindows bool) *reader {
	r := &reader{t: t, manual: m, home: t.TempDir(), opensWindows: opensWindows && m.hasDisplay}
	r.env = append(slices.Clone(m.env), "HOME="+r.home, fmt.Sprintf("GZ_PARTITION=doctest-%d-%d", os.Getpid(), partitions.Add(1)))
	if err := txtar.Write(txtar.Parse(homeFiles), r.home); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *reader) write(name, content string) error {
	path := filepath.Join(r.home, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
}

// process is a shell command, in a process group of its own as it would be in a terminal.
type process struct {
	script string
	// warns marks the lines of its output that are no stumble.
	warns string
	// log is the file that takes all its output.
	log   string
	group int
	// ended is done once err is set.
	ended context.Context
	err   error
}

func (r *reader) start(ctx context.Context, script string) *process {
	log, err := os.CreateTemp(r.scratch, "output")
	if err != nil {
		r.t.Fatal(err)
	}
	defer log.Close()
	ctx, release := context.WithTimeout(ctx, patience)
	shell := exec.CommandContext(ctx, "bash", "--norc", "-o", "pipefail", "-c", script)
	shell.Dir, shell.Env, shell.Stdout, shell.Stderr = r.home, r.env, log, log
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	if err := shell.Start(); err != nil {
		release()
		return &process{script: script, ended: ctx, err: err}
	}
	ended, end := context.WithCancel(context.Background())
	p := &process{script: script, log: log.Name(), group: shell.Process.Pid, ended: ended}
	go func() {
		if p.err = shell.Wait(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
			p.err = fmt.Errorf("it has not ended in %v; a note's until can say when to press Ctrl-C", patience)
		}
		release()
		end()
	}()
	r.t.Cleanup(func() { <-ended.Done() }) // The end of the test's context kills it.
	return p
}

func (p *process) wait() (output string, err error) {
	<-p.ended.Done()
	logged, err := os.ReadFile(p.log)
	return string(logged), errors.Join(p.err, err)
}

// interrupt presses Ctrl-C, and wants a clean end.
func (p *process) interrupt() error {
	if p.ended.Err() == nil {
		_ = syscall.Kill(-p.group, syscall.SIGINT) // It may just have ended.
	}
	output, err := p.wait()
	if p.warns != "" {
		output = regexp.MustCompile(".*"+regexp.QuoteMeta(p.warns)+".*").ReplaceAllString(output, "")
	}
	if err := wantQuiet(output, err); err != nil {
		return fmt.Errorf("%s: %w", strings.TrimSpace(p.script), err)
	}
	return nil
}

func (r *reader) run(script string) (output string, err error) {
	return r.start(r.t.Context(), script).wait()
}

// runBeside runs a script that waits for something of a process, and gives up if the process ends.
func (r *reader) runBeside(p *process, script string) error {
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	defer context.AfterFunc(p.ended, cancel)()
	if output, err := r.start(ctx, "OUTPUT='"+p.log+"'; "+script).wait(); err != nil {
		return errors.Join(p.interrupt(), fmt.Errorf("waiting with %s: %w\n%s", script, err, output))
	}
	return nil
}

const (
	awaitWorld  = `pergola service -s /gazebo/worlds -r --timeout 120000`
	awaitWindow = `pergola service -s /gui/camera/view_control -r 'data: "orbit"' --timeout 120000`
)

// startSimulator returns once the world, and the window if there is one, answer.
func (r *reader) startSimulator(script string, window bool, warns string) error {
	simulator, await := r.start(r.t.Context(), script), awaitWorld
	simulator.warns = warns
	if window {
		await += " && " + awaitWindow
	}
	if err := r.runBeside(simulator, await); err != nil {
		return err
	}
	r.simulator = simulator
	return nil
}

func (r *reader) closeSimulator() error {
	simulator := r.simulator
	if r.simulator = nil; simulator == nil {
		return nil
	}
	return simulator.interrupt()
}
