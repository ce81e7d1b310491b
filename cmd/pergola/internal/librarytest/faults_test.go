//go:build linux

package librarytest

import (
	"debug/elf"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// withAnotherFingerprint makes a library look as if Pergola's contract had been different.
func (u *user) withAnotherFingerprint(library string) string {
	file, err := elf.NewFile(strings.NewReader(library))
	u.must(err)
	symbols, err := file.DynamicSymbols()
	u.must(err)
	content := []byte(library)
	for _, symbol := range symbols {
		if symbol.Name == "go:link.pkghashbytes.github.com/pergola-sim/pergola/server/system" {
			section := file.Sections[symbol.Section]
			content[section.Offset+symbol.Value-section.Addr]++
		}
	}
	return string(content)
}

func TestABadLibraryGetsOneMessageAndTheNextStillLoads(t *testing.T) {
	u := newUser(t)
	good, explodes := u.library("testdata/first"), u.library("testdata/explodes")
	other := u.library("testdata/second")
	u.write("native.c", `#include <stdlib.h>
		__attribute__((constructor)) static void opened(void) { abort(); }`)
	native := u.run("cc -shared -fPIC -o native.so native.c && cat native.so")
	olderGo := "go1.0" + strings.Repeat("0", len(runtime.Version())-len("go1.0"))
	u.write(".gz/sim/plugins/libgood.so", good)
	u.writeWorld("\n" + `<plugin filename="bad" name=""/><plugin filename="good" name=""/>`)
	for _, c := range []struct{ content, explode, want string }{
		{"some text", "", "is not a shared library"},
		{"", "", "is not a shared library"},
		{native, "", "is a C or C++ library"},
		{other[:len(other)/2], "", "is cut short"},
		{strings.ReplaceAll(other, runtime.Version(), olderGo), "", "was built with " + olderGo + ", and this Pergola with " + runtime.Version()},
		{u.withAnotherFingerprint(other), "", "was built for another Pergola (0."},
		{explodes, "init", "explodes.go:15: oops in init"},
		{explodes, "Register", "explodes.go:15: oops in Register"},
		{explodes, "", "holds no system"},
		{u.library("testdata/firstpanel"), "", "holds no system"},
	} {
		u.write(".gz/sim/plugins/libbad.so", c.content)
		output := u.run("EXPLODE=" + c.explode + " pergola sim -s -r --iterations 5 world.sdf")
		u.want(output, `world.sdf:2: warning: system "bad" not loaded`, c.want, "made by first")
		if strings.Count(output, "libbad.so") != 1 {
			t.Errorf("want one message about the library in:\n%s", output)
		}
	}

	u.write(".gz/sim/plugins/libgz-sim-physics-system.so", native)
	u.wantQuiet(u.run("pergola sim -s -r --iterations 5 empty"))
	u.want(u.run("pergola sim -s -r --iterations 5 -v empty"), "is a C or C++ library", "Physics is loaded")
}

func TestAPanicInAnyPhaseSwitchesOffOnlyThatSystem(t *testing.T) {
	u := newUser(t)
	u.write(".gz/sim/plugins/libfaulty.so", u.library("testdata/faulty"))
	phases := []string{"New", "Configure", "PreUpdate", "Update", "PostUpdate", "Close"}
	world := `<model name="stone"><link name="link"/></model><plugin filename="faulty" name="Missing"/>`
	for _, phase := range phases {
		world += `<plugin filename="faulty" name="` + phase + `"/>`
	}
	u.writeWorld(world)
	output := u.run("pergola sim -s -r -z 1e6 --iterations 1000 --dump-poses - world.sdf")
	u.wantHeight(output, "stone::link", -4.9)
	u.want(output, `system "Missing" not loaded: faulty has none of that name`, "it has New, Configure")
	for _, phase := range phases {
		if strings.Count(output, "faulty.go:22: oops in "+phase) != 1 {
			t.Errorf("want one message about %s in:\n%s", phase, output)
		}
	}
}

func TestWellKnownPluginsThatWeLackGetAdvice(t *testing.T) {
	u := newUser(t)
	u.writeWorld(`<plugin filename="libgazebo_ros_diff_drive.so" name="drive"/><plugin filename="gz_ros2_control-system" name="control"/>
		<plugin filename="gz-sim-phisics-system" name=""/>`)
	u.want(u.run("pergola check world.sdf"), `its successor is filename="gz-sim-diff-drive-system"`, "it is a C++ plugin", "did you mean gz-sim-physics-system?")
	u.writeWorld(`<plugin filename="gz-sim-lens-flare-system" name=""/>`)
	u.want(u.run("pergola check world.sdf"), "`pergola plugin list` shows what there is")
}

func TestMistakesInBuilding(t *testing.T) {
	u := newUser(t)
	u.write("empty/notes.txt", "")
	u.write("program/main.go", "package main\nfunc main() {}")
	u.write("nameless/a.go", "package nameless")
	u.write("broken/a.go", "package broken\n\nfunc Register(int) { oops }")
	u.write("headless/a.go", "package headless\n\n// #include <X11/absent.h>\nimport \"C\"\n\nfunc Register(int) {}")
	changed := filepath.Join(u.home, "changed")
	u.run("cp -r '" + prefix + "/share/pergola/src' changed && echo 'const More = 1' >> changed/server/system/events.go")
	for script, want := range map[string]string{
		"pergola plugin build absent":                           "there is no such folder",
		"pergola plugin build empty":                            "has no Go files",
		"pergola plugin build program":                          "not package main",
		"pergola plugin build nameless":                         "has no function Register",
		"pergola plugin build broken":                           "broken/a.go:3",
		"pergola plugin build headless":                         "src/packaging/setup.sh",
		"CC=absent pergola plugin build headless":               "src/packaging/setup.sh",
		"pergola plugin new empty":                              "exists already",
		"pergola plugin new ../up":                              "cannot name a plugin",
		"pergola plugin new a --kind other":                     "give system, gui",
		"PERGOLA_SOURCE=. pergola plugin new a":                 "set PERGOLA_SOURCE",
		"PATH='" + prefix + "/bin' pergola plugin build broken": "needs Go",
		"PERGOLA_SOURCE='" + changed + "' pergola plugin build changed/server/examples/priority": "server/system differs",
	} {
		if output, err := u.try(script); err == nil || !strings.Contains(output, want) {
			t.Errorf("%s gives %v, want a failure with %q:\n%s", script, err, want, output)
		}
	}
}
