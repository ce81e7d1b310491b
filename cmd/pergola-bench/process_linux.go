package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// patience bounds the wait for a program to start, or to give its first sign of work.
const patience = 50 * time.Second

// incomplete matches what the programs print when they go on without a part of the
// work, which would make them look fast.
var incomplete = regexp.MustCompile(`(?m)^.*(not loaded|blew up|Failed to (find|load) (system )?plugin|Failed to load plugin|Unable to create the rendering).*$`)

// process is one run of `sim`.
type process struct {
	command   *exec.Cmd
	partition string
	began     time.Time
	logPath   string
	// alive ends when the process does, or when the benchmark is interrupted.
	alive   context.Context
	exited  chan struct{}
	took    time.Duration
	failure error
}

// start runs a program on a world, with more flags and environment variables.
func (b *bench) start(ctx context.Context, p program, world string, flags []string, env ...string) (*process, error) {
	if p.engine != "" {
		flags = append([]string{"--physics-engine", p.engine}, flags...)
	}
	b.runs++
	r := &process{
		command:   exec.Command(p.path, append(append([]string{"sim"}, flags...), b.path(world+".sdf"))...),
		partition: fmt.Sprintf("%s-%d", filepath.Base(b.folder), b.runs), logPath: b.path("log"), exited: make(chan struct{}),
	}
	r.command.Env = append(append(b.environment(p, r.partition), p.env...), env...)
	log, err := os.Create(r.logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	r.command.Stdout, r.command.Stderr = log, log
	if isIsolated() {
		// Whatever it starts dies with it, even if it is the first to go.
		r.command.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
	}
	r.began = time.Now()
	if err := r.command.Start(); err != nil {
		return nil, err
	}
	alive, end := context.WithCancelCause(ctx)
	r.alive = alive
	go func() {
		r.failure = r.command.Wait()
		r.took = time.Since(r.began)
		close(r.exited)
		end(errors.New("the program ended"))
	}()
	return r, nil
}

// environment is the user's, less what would change the systems that run or open a window.
func (b *bench) environment(p program, partition string) (env []string) {
	for _, variable := range os.Environ() {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GZ_SIM_SERVER_CONFIG_PATH", "GZ_RELAY", "DISPLAY", "WAYLAND_DISPLAY", "XDG_CACHE_HOME":
		default:
			env = append(env, variable)
		}
	}
	return append(env, "HOME="+b.path("home-"+p.name), "GZ_PARTITION="+partition, "GZ_IP=127.0.0.1", "PERGOLA_OFFLINE=1")
}

// wait waits for the process to end by itself.
func (r *process) wait() error {
	select {
	case <-r.alive.Done():
	case <-time.After(patience):
	}
	r.kill()
	return r.verdict(r.failure)
}

// verdict adds to an error what the program printed, and makes one if it left out work.
func (r *process) verdict(err error) error {
	text, _ := os.ReadFile(r.logPath)
	if line := incomplete.Find(text); line != nil {
		return fmt.Errorf("it said: %s", line)
	}
	if err != nil {
		return fmt.Errorf("%w; it said: %s", err, strings.TrimSpace(string(text[max(0, len(text)-600):])))
	}
	return nil
}

// kill ends the process and its descendants. Gazebo gives those process groups of their own.
func (r *process) kill() {
	select {
	case <-r.exited:
		return
	default:
	}
	for _, id := range family(r.command.Process.Pid) {
		_ = syscall.Kill(id, syscall.SIGKILL) // It may have ended already.
	}
	<-r.exited
}

// family returns a process and all its descendants.
func family(id int) []int {
	ids := []int{id}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", id))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(field); err == nil {
				ids = append(ids, family(child)...)
			}
		}
	}
	return ids
}

// peakBytes returns the sum of the most memory that each running member of the family has had resident.
func (r *process) peakBytes() (sum float64) {
	for _, id := range family(r.command.Process.Pid) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", id))
		if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
			kibibytes, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
			sum += 1024 * kibibytes
		}
	}
	return sum
}
