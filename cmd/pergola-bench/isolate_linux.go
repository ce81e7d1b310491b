package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// insideVariable is set for the copy of this program that runs in the private network.
const insideVariable = "PERGOLA_BENCH_INSIDE"

func isIsolated() bool { return os.Getenv(insideVariable) != "" }

// isolate runs this program again in a network that has only loopback, so that Gazebo's
// discovery reaches nobody. In that copy it sets the network up.
func isolate(ctx context.Context) (ranElsewhere bool, err error) {
	ip, err := exec.LookPath("ip")
	if err != nil {
		ip, err = exec.LookPath("/usr/sbin/ip")
	}
	if isIsolated() {
		for _, arguments := range []string{"link set lo up multicast on", "route add 224.0.0.0/4 dev lo"} {
			if output, err := exec.Command(ip, strings.Fields(arguments)...).CombinedOutput(); err != nil {
				return false, fmt.Errorf("ip %s: %w: %s", arguments, err, output)
			}
		}
		return false, nil
	}
	again := exec.CommandContext(ctx, "/proc/self/exe", os.Args[1:]...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), insideVariable+"=1"), os.Stdout, os.Stderr
	again.Cancel = func() error { return again.Process.Signal(os.Interrupt) }
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Geteuid() != 0 {
		again.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err == nil {
		err = again.Start()
	}
	if err != nil {
		log.Printf("no private network (%v): the programs use loopback and a partition of their own", err)
		return false, nil
	}
	if again.Wait() != nil {
		return true, errors.New("the run failed")
	}
	return true, nil
}
