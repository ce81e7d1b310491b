package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The programs, in the order of the table's columns.
const (
	pergolaName = "pergola"
	mujocoName  = "mujoco"
	dartName    = "dart"
	bulletName  = "bullet"
)

var (
	programNames = []string{pergolaName, mujocoName, dartName, bulletName}
	gazeboNames  = []string{dartName, bulletName}
	columnTitles = map[string]string{
		pergolaName: "Pergola", mujocoName: "Pergola with MuJoCo", dartName: "Gazebo, DART", bulletName: "Gazebo, Bullet Featherstone",
	}
)

// program is a simulator with one of its engines.
type program struct {
	name, path string
	engine     string // empty for the default
	env        []string
}

func (p program) isGazebo() bool { return slices.Contains(gazeboNames, p.name) }

// awake returns the flags that keep resting bodies awake. Gazebo has no need of any.
func (p program) awake() []string {
	if p.isGazebo() {
		return nil
	}
	return []string{"--no-sleep"}
}

// findPrograms returns those of the wanted programs, or of all, that are installed.
func (b *bench) findPrograms(ctx context.Context, pergola, wanted string) (found []program, err error) {
	names, err := choose("program", wanted, programNames)
	if err != nil {
		return nil, err
	}
	if pergola, err = exec.LookPath(pergola); err != nil {
		return nil, fmt.Errorf("%w; run `make build`, or give -pergola", err)
	}
	if err := uncache(pergola); err != nil {
		return nil, err
	}
	gz, env := findGazebo()
	for _, p := range []program{
		{name: pergolaName, path: pergola},
		{name: mujocoName, path: pergola, engine: "mujoco"},
		{name: dartName, path: gz, engine: "gz-physics-dartsim-plugin", env: env},
		{name: bulletName, path: gz, engine: "gz-physics-bullet-featherstone-plugin", env: env},
	} {
		if !slices.Contains(names, p.name) {
			continue
		}
		if p.path == "" {
			log.Printf("%s is left out: set GAZEBO_PREFIX, or put Gazebo's gz on the PATH", columnTitles[p.name])
		} else if _, err := b.measureStart(ctx, p, "three"); err != nil { // This also brings its files into memory.
			log.Printf("%s is left out: %v", columnTitles[p.name], err)
		} else {
			found = append(found, p)
		}
	}
	return found, nil
}

// uncache has a program read from the disk as it runs, as an installed one is. The linker leaves
// its output in the cache in huge pages, which count as resident whether they are used or not.
func uncache(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_ = file.Sync() // It fails on a read-only file system, where nothing is unwritten.
	return unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
}

// findGazebo looks where `make interop` does, and then on the PATH.
func findGazebo() (path string, env []string) {
	prefix := os.Getenv("GAZEBO_PREFIX")
	if cache, err := os.UserCacheDir(); prefix == "" && err == nil {
		prefix = filepath.Join(cache, "pergola", "gazebo-9.5")
	}
	bin := filepath.Join(prefix, "bin")
	if path, err := exec.LookPath(filepath.Join(bin, "gz")); err == nil {
		return path, []string{
			"PATH=" + bin + ":" + os.Getenv("PATH"), "CONDA_PREFIX=" + prefix,
			"OGRE_RESOURCE_PATH=" + prefix + "/lib/OGRE", "OGRE2_RESOURCE_PATH=" + prefix + "/lib/OGRE-Next",
		}
	}
	path, _ = exec.LookPath("gz")
	// Pergola installs a gz too. One that fails here is left out by its first run.
	if version, _ := exec.Command(path, "sim", "--version").Output(); strings.Contains(string(version), "Pergola") {
		return "", nil
	}
	return path, nil
}

// choose returns the names in a list with commas, or all that are known if it is empty.
func choose(what, list string, known []string) ([]string, error) {
	if list == "" {
		return known, nil
	}
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no %s %q; choose from %s", what, name, strings.Join(known, ", "))
		}
	}
	return names, nil
}
