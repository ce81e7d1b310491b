package cli

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/fuel"
	"github.com/pergola-sim/pergola/server/fuel/fueltest"
)

func TestFuelCommands(t *testing.T) {
	for name, value := range map[string]string{"HOME": t.TempDir(), "GZ_FUEL_CACHE_PATH": t.TempDir(), "PERGOLA_OFFLINE": ""} {
		t.Setenv(name, value)
	}
	remote := fueltest.NewServer(t)
	urls := map[string]string{}
	for name, collection := range map[string]string{"Red Cone": "", "table": "Room", "chair": "Room", "lamp": ""} {
		item := fueltest.Model("Acme", name, `<model name="m"><link name="l"/></model>`)
		item.Collection = collection
		urls[name] = remote.Add(item)
	}
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{"fuel", "list", "-u", remote.URL, "-o", "Acme", "cone"}, 0, `^http.*/Acme/models/Red Cone/1\n$`, `^$`},
		{[]string{"fuel", "download", "-u", urls["Red Cone"], "-v", "4"}, 0, `^.*red cone.1\n$`, `^Downloading http.*Red Cone\n$`},
		{[]string{"fuel", "download", remote.URL + "/1.0/Acme/collections/Room"}, 0, `^(.*(table|chair).1\n){2}$`, ``},
		{[]string{"fuel", "list", "--cached", "a"}, 0, `^.*/chair/1\n.*/table/1\n$`, `^$`},
		{[]string{"fuel", "download", urls["table"] + "s", urls["table"]}, 1, `^.*table.1\n$`, `error: cannot download .*tables: .*404`},
		{[]string{"fuel", "download", "table"}, 2, `^$`, `not a Fuel URL`},
		{[]string{"fuel", "list", "-t", "mesh"}, 2, `^$`, `model or world`},
		{[]string{"check", "--offline", urls["lamp"]}, 1, `downloads are off`, ``},
		{[]string{"sim", "-s", "-r", "--offline", "--iterations", "1", urls["lamp"]}, 1, `^$`, `downloads are off`},
		{[]string{"check", urls["lamp"]}, 0, `^$`, `^Downloading http.*lamp\n`},
	} {
		var stdout, stderr strings.Builder
		status := Main(t.Context(), c.args, &stdout, &stderr, Graphics{})
		if status != c.status || !regexp.MustCompile(c.stdout).MatchString(stdout.String()) || !regexp.MustCompile(c.stderr).MatchString(stderr.String()) {
			t.Errorf("%q exits with %d\nstdout: %s\nstderr: %s", c.args, status, &stdout, &stderr)
		}
	}
}

func TestATerminalGetsOneBarForAllDownloads(t *testing.T) {
	var screen strings.Builder
	m := &meter{out: &screen, interactive: true, downloads: map[string]fuel.Progress{}}
	m.update(fuel.Progress{URL: "a", Name: "Red Cone", Total: 3000})
	m.update(fuel.Progress{URL: "b", Name: "table", Total: 1000, Received: 1000})
	if state := m.bar.State(); state.CurrentNum != 1000 || state.Max != 4000 || state.Description != "2 downloads" {
		t.Errorf("the bar is %+v", state)
	}
	m.update(fuel.Progress{URL: "a", Done: true})
	m.update(fuel.Progress{URL: "b", Done: true})
	if text := screen.String(); strings.Contains(text, "\n") || !strings.HasSuffix(text, " \r") || m.bar != nil {
		t.Errorf("the bar does not stay on one line and then go: %q", text)
	}
}
