package usercommands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
)

func TestAwkwardNamesAreSavedAsText(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "é & 'co' --]] #1%20")
	world, part := filepath.Join(folder, "w.sdf"), filepath.Join(t.TempDir(), "a&b;.sdf")
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string]string{world: `<?xml version="1.0" encoding="ISO-8859-1"?>` + servertest.World(crate), part: file} {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s := open(t, world)
	var names []string
	for _, awkward := range []string{`"/><plugin filename="x"/><a b="`, "</name>&amp;]]><!--", "two\n  <lines\r\tand 'é' %s \\n"} {
		for _, request := range []*msgs.EntityFactory{
			{From: fromText(file)},
			{From: &msgs.EntityFactory_SdfFilename{SdfFilename: part}},
			{From: &msgs.EntityFactory_CloneName{CloneName: "crate"}},
			{From: &msgs.EntityFactory_Light{Light: &msgs.Light{Intensity: 1, Direction: &msgs.Vector3D{Z: -1}}}},
		} {
			request.Name = fmt.Sprint(len(names), awkward)
			names = append(names, request.Name)
			s.Request("/world/w/create", request)
		}
	}
	s.Expect()
	for _, unwritable := range []string{" padded", "bell\a", "__model__"} {
		s.Request("/world/w/create", &msgs.EntityFactory{From: fromText(file), Name: unwritable})
		s.Expect("no SDF file could hold it")
	}
	reopened, text := s.saveAndReopen(world)
	for _, name := range names {
		reopened.Entity(name)
	}
	expectAll(t, text, `encoding="UTF-8"`, "not <plugin")
}

func TestCreatingStopsAtTheLimitOfEntities(t *testing.T) {
	const links = 5000
	var model strings.Builder
	for i := range links - 1 {
		fmt.Fprintf(&model, `<link name="%d"/>`, i)
	}
	text := `<model name="heap"><static>true</static>` + model.String() + `</model>`
	f := servertest.Start(t, server.Config{SDF: servertest.World(`<gz:policies><include_server_config_plugins>false</include_server_config_plugins></gz:policies>
		<plugin filename="gz-sim-user-commands-system"/>` + text)})
	clones := &msgs.EntityFactory_V{}
	for range sdf.MaxEntities/links - 1 {
		clones.Data = append(clones.Data, &msgs.EntityFactory{From: &msgs.EntityFactory_CloneName{CloneName: "heap"}, AllowRenaming: true})
	}
	f.Request("/world/w/create_multiple", clones)
	f.Expect("past the limit of 250000 entities")
	f.Request("/world/w/create", &msgs.EntityFactory{From: fromText(`<sdf version="1.11">` + text + `</sdf>`), AllowRenaming: true})
	f.Expect("past the limit of 250000 entities")
	if got := f.View().Len(); got != sdf.MaxEntities-links+1 {
		t.Errorf("the world has %d entities", got)
	}
}

func TestALightAndAModelOfOneNameAreKeptApart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "w.sdf")
	if err := os.WriteFile(path, []byte(servertest.World(crate+`<light name="crate" type="point"/>`)), 0o644); err != nil {
		t.Fatal(err)
	}
	s := open(t, path)
	for kind, find := range map[msgs.Entity_Type]func(string) ecs.Entity{
		msgs.Entity_MODEL: func(name string) ecs.Entity { return component.FindAnywhere(s.View(), component.Model, name) },
		msgs.Entity_LIGHT: func(name string) ecs.Entity { return component.FindAnywhere(s.View(), component.Light, name) },
	} {
		s.Reset()
		if s.edit(fmt.Sprintf("entity: %d, copy {}", find("crate"))); find("crate_0") == ecs.None {
			t.Errorf("the copy of the %v is something else", kind)
		}
		s.edit(fmt.Sprintf("entity: %d, remove {}", find("crate")))
		if reply := s.send(&msgs.EditRequest{Action: msgs.EditRequest_UNDO}); find("crate") == ecs.None {
			t.Errorf("the deleted %v did not come back: %v", kind, reply)
		}
		s.saveAndReopen(filepath.Join(filepath.Dir(path), "saved.sdf"))
		s.Reset()
		if s.Request("/world/w/remove", &msgs.Entity{Name: "crate", Type: kind}); find("crate") != ecs.None {
			t.Errorf("the %v was not removed by its name and type", kind)
		}
		s.Expect()
	}
}
