package interoptest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/cli"
	"github.com/pergola-sim/pergola/render"
)

// patience bounds every wait. It is long, for loaded machines.
const patience = 90 * time.Second

// TestMain lets the test binary stand in for the program, and gives a user who
// is not root a user namespace, in which network namespaces can be made.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "pergola" {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt)
		os.Exit(cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr, cli.Graphics{RegisterRenderer: render.Register}))
	}
	if os.Geteuid() != 0 && inUserNamespace("true").Run() == nil {
		again := inUserNamespace(self(), os.Args[1:]...)
		again.Stdout, again.Stderr = os.Stdout, os.Stderr
		if again.Run() != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func inUserNamespace(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	return command
}

func self() string {
	path, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return path
}

// host is a place to run programs: this machine, or a network namespace that passes for another.
type host struct {
	*testing.T
	env []string
	// thread runs functions in the host's namespace. It is nil for this machine.
	thread   chan func()
	threadID int
}

// thisMachine has a partition and a home of its own.
func thisMachine(t *testing.T) host {
	return host{T: t, env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GZ_PARTITION=" + rand.Text(), "PERGOLA_OFFLINE=1",
	}}
}

// newHost makes a namespace with only loopback in it, or skips the test.
func newHost(t *testing.T) host {
	t.Helper()
	h, err := tryNewHost(t)
	if err != nil {
		t.Skip(err)
	}
	return h
}

func tryNewHost(t *testing.T) (h host, err error) {
	h = thisMachine(t)
	h.thread = make(chan func())
	go func() {
		runtime.LockOSThread() // It is never unlocked, so the thread and its namespace end together.
		for work := range h.thread {
			work()
		}
	}()
	t.Cleanup(func() { close(h.thread) })
	h.do(func() { h.threadID, err = syscall.Gettid(), syscall.Unshare(syscall.CLONE_NEWNET) })
	if err == nil {
		err = h.ip("link set lo up")
	}
	if err != nil {
		err = fmt.Errorf("cannot make a network namespace, which takes iproute2, and root or user namespaces: %w", err)
	}
	return h, err
}

// do runs work where the sockets and processes that it makes belong to the host.
func (h host) do(work func()) {
	if h.thread == nil {
		work()
		return
	}
	done := make(chan struct{})
	h.thread <- func() { defer close(done); work() }
	<-done
}

// ip configures the host's network. It is only for a namespace.
func (h host) ip(arguments string) (err error) {
	program, err := exec.LookPath("ip")
	if err != nil {
		program = "/usr/sbin/ip"
	}
	h.do(func() {
		var output []byte
		if output, err = exec.Command(program, strings.Fields(arguments)...).CombinedOutput(); err != nil {
			err = fmt.Errorf("ip %s: %w: %s", arguments, err, output)
		}
	})
	return err
}

// with returns the host with more environment variables.
func (h host) with(variables ...string) host {
	h.env = append(h.env[:len(h.env):len(h.env)], variables...)
	return h
}

func (h host) getenv(name string) (value string) {
	for _, variable := range h.env {
		if rest, ok := strings.CutPrefix(variable, name+"="); ok {
			value = rest
		}
	}
	return value
}

func (h host) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// eventually repeats attempt until it succeeds.
func (h host) eventually(attempt func() error) {
	h.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		err := attempt()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			h.Fatal(err)
		}
	}
}

// output is what a process has written so far.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *output) holds(text string) func() error {
	return func() error {
		if !strings.Contains(o.String(), text) {
			return fmt.Errorf("%q is not in the output:\n%s", text, o)
		}
		return nil
	}
}

type process struct {
	*exec.Cmd
	stdout, stderr output
	exited         chan struct{}
	failure        error
}

// start runs a program until it ends or the test does.
func (h host) start(program string, args ...string) *process {
	h.Helper()
	p := &process{Cmd: exec.Command(program, args...), exited: make(chan struct{})}
	if program == "pergola" {
		p.Path, p.Err = self(), nil
	}
	p.Env, p.Stdout, p.Stderr = h.env, &p.stdout, &p.stderr
	if h.thread != nil {
		// Whatever it starts, in any process group, dies with it.
		p.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
	}
	var err error
	h.do(func() { err = p.Start() })
	h.must(err)
	go func() {
		p.failure = p.Wait()
		close(p.exited)
	}()
	h.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // It may have ended already.
	<-p.exited
}

// wait returns the process's standard output, and an error unless it succeeded within limit.
func (p *process) wait(limit time.Duration) (string, error) {
	select {
	case <-p.exited:
	case <-time.After(limit):
		p.kill()
		p.failure = errors.New("it did not end")
	}
	if p.failure != nil {
		return p.stdout.String(), fmt.Errorf("%q: %w\n%s", p.Args, p.failure, &p.stderr)
	}
	return p.stdout.String(), nil
}
