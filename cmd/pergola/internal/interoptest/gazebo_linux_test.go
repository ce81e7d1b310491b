//go:build interop

package interoptest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// suitesOn returns both suites on a namespace. Neither is given GZ_IP.
func suitesOn(h host) (pergola, gazebo suite) {
	h.Helper()
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" || h.thread == nil {
		h.Fatal("these tests need GAZEBO_PREFIX and a network namespace; run `make interop`")
	}
	bin := filepath.Join(prefix, "bin")
	gazeboHost := h.with("PATH="+bin+":"+os.Getenv("PATH"), "CONDA_PREFIX="+prefix,
		"OGRE_RESOURCE_PATH="+prefix+"/lib/OGRE", "OGRE2_RESOURCE_PATH="+prefix+"/lib/OGRE-Next")
	return suite{h, "pergola", true}, suite{gazeboHost, filepath.Join(bin, "gz"), true}
}

// bothSuites fails, and does not skip, where no namespace can be made: these tests were asked for.
func bothSuites(t *testing.T) (pergola, gazebo suite) {
	t.Helper()
	h, err := tryNewHost(t)
	if err != nil {
		t.Fatal(err)
	}
	return suitesOn(h)
}

func TestGazebosToolsAgainstPergola(t *testing.T) {
	t.Parallel()
	pergola, gazebo := bothSuites(t)
	tour(gazebo, pergola.serve("testdata/lab.sdf"))
}

func TestPergolasToolsAgainstGazebo(t *testing.T) {
	t.Parallel()
	pergola, gazebo := bothSuites(t)
	tour(pergola, gazebo.serve("testdata/lab.sdf"))
}

// On most machines Gazebo's tools use the LAN address, while Pergola keeps to loopback.
func TestGazebosToolsOnTheLANAddressReachAHostOnlyServer(t *testing.T) {
	t.Parallel()
	a, _ := twoHosts(t)
	pergola, gazebo := suitesOn(a)
	pergola.serve("testdata/lab.sdf")
	gazebo.turnElbow()

	listener := gazebo.start(gazebo.program, "topic", "-e", "-t", "/greeting")
	pergola.expect(`Subscribers.*\n  tcp://`+addressA, "topic", "-i", "-t", "/greeting")
	// `gz topic -p` would lose some of these.
	for i := range 10 {
		_, err := pergola.try("topic", "-t", "/greeting", "-m", "StringMsg", "-p", fmt.Sprintf("data: 'number %d'", i), "--timeout", "10000")
		pergola.must(err)
		pergola.eventually(listener.stdout.holds(fmt.Sprintf(`data: "number %d"`, i)))
	}
}

func TestGazebosToolsReachPergolaThroughARelay(t *testing.T) {
	t.Parallel()
	near, far := routedHosts(t)
	pergolaOn(near).serve("testdata/lab.sdf")
	_, gazebo := suitesOn(far.with("GZ_RELAY=" + addressA))
	gazebo.step(10)
}

func TestGazeboOpensTheWorldThatPergolaWrites(t *testing.T) {
	t.Parallel()
	pergola, gazebo := bothSuites(t)
	server := pergola.serve("testdata/lab.sdf")
	pergola.spawn()
	text := pergola.worldText()
	server.kill()

	saved := filepath.Join(t.TempDir(), "saved.sdf")
	pergola.must(os.WriteFile(saved, []byte(text), 0o600))
	gazebo.serve(saved)
	gazebo.expect(`- wall\n.*- rig\n.*- arm\n.*- crate\n`, "model", "--list")
	gazebo.expect(`\[7.000000 0.000000 2.000000\]`, "model", "-m", "crate", "-p")
}

func TestGazebosPythonClientAgainstPergola(t *testing.T) {
	t.Parallel()
	pergola, gazebo := bothSuites(t)
	python := filepath.Join(filepath.Dir(gazebo.program), "python")
	if _, err := gazebo.start(python, "-c", "import gz.transport14").wait(patience); err != nil {
		t.Skip("this Gazebo lacks the package gz-transport14-python")
	}
	pergola.serve("testdata/lab.sdf")
	client := gazebo.start(python, "-u", "testdata/client.py")
	pergola.eventually(client.stdout.holds("commanded"))
	pergola.step(100)
	if angle := pergola.tipAngle(); angle < 0.19 {
		t.Errorf("the elbow turned %v rad, want 0.2", angle)
	}
	pergola.eventually(client.stdout.holds("clock 0.1"))
	if text := client.stdout.String(); !strings.Contains(text, "worlds ['lab']") {
		t.Errorf("the client printed\n%s", text)
	}
}
