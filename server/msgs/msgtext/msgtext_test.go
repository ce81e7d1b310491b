package msgtext_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/problem"
)

func load(t testing.TB, path string) (catalog *msgtext.Catalog, problems problem.List) {
	t.Setenv("PATH", "") // An installed Gazebo would add its types.
	return msgtext.Load(func(string) string { return path }, func(p problem.Problem) { problems.Add(p) }), problems
}

func TestTextIsThatOfTheCppLibrary(t *testing.T) {
	stray := &msgs.Empty{}
	stray.ProtoReflect().SetUnknown([]byte("\x10\x07\x1a\x02\x08\x01\x22\x01\xff\x2d\x01\x00\x00\x00"))
	for want, message := range map[string]proto.Message{
		"x: 0.1\ny: 0.33333333333333331\nz: -1e-05\n":         &msgs.Vector3D{X: 0.1, Y: 1.0 / 3, Z: -1e-5},
		"x: 1e+15\ny: -inf\nz: nan\n":                         &msgs.Vector3D{X: 1e15, Y: math.Inf(-1), Z: math.NaN()},
		"r: 0.1\ng: 0.333333343\n":                            &msgs.Color{R: 0.1, G: 1.0 / 3},
		`data: "\303\251\n\"\'\\"` + "\n":                     &msgs.StringMsg{Data: "é\n\"'\\"},
		"header {\n}\nid: 3\ntype: MODEL\n":                   &msgs.Entity{Type: msgs.Entity_MODEL, Id: 3, Header: &msgs.Header{}},
		"2: 7\n3 {\n  1: 1\n}\n4: \"\\377\"\n5: 0x00000001\n": stray,
		"entities {\n  key: 9\n  value {\n  }\n}\nentities {\n  key: 10\n  value {\n  }\n}\n": &msgs.SerializedStateMap{
			Entities: map[uint64]*msgs.SerializedEntityMap{10: {}, 9: {}},
		},
	} {
		if diff := cmp.Diff(want, string(msgtext.Text(message))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPrintedTextReadsBackExactly(t *testing.T) {
	catalog, _ := load(t, "")
	rapid.Check(t, func(t *rapid.T) {
		sent := &msgs.Light{
			Name: rapid.String().Draw(t, "name"), Range: rapid.Float32().Draw(t, "range"),
			Direction: &msgs.Vector3D{X: rapid.Float64().Draw(t, "x")},
		}
		if read, err := catalog.Parse("Light", string(msgtext.Text(sent))); err != nil || string(msgtext.Text(read)) != string(msgtext.Text(sent)) {
			t.Fatalf("%v came back as %v, %v", sent, read, err)
		}
		var read msgs.Light
		if err := prototext.Unmarshal(msgtext.Text(sent), &read); err != nil || !proto.Equal(&read, sent) {
			t.Fatalf("%v came back as %v, %v", sent, &read, err)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add([]byte("\x1a\x02\x08\x01\x23\x08\x01\x24\x29\x01\x00\x00\x00\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var message msgs.Empty
		if proto.Unmarshal(data, &message) == nil && len(message.ProtoReflect().GetUnknown()) > 0 && len(msgtext.Text(&message)) == 0 {
			t.Errorf("nothing is shown of %q", data)
		}
	})
}

func TestTypesAnswerToGazebosSpellings(t *testing.T) {
	catalog, _ := load(t, "")
	for _, name := range []string{"gz.msgs.Twist", ".gz.msgs.Twist", "gz_msgs.Twist", "ignition.msgs.Twist", "Twist"} {
		if message, err := catalog.Parse(name, "linear: {x: 1}, angular {z: 2}"); err != nil || proto.MessageName(message) != "gz.msgs.Twist" {
			t.Errorf("%s gives %v, %v", name, message, err)
		}
	}
	for _, c := range [][3]string{
		{"Twsit", "", "did you mean gz.msgs.Twist"},
		{"acme.Gripper", "", "GZ_DESCRIPTOR_PATH"},
		{"Twist", "speed: 1", "header, linear, angular"},
		{"Scene", "shadow_caster_material_script {}", "unknown field"}, // Gazebo has it, and it would be lost.
	} {
		if _, err := catalog.Parse(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s {%s} gives %v, want it to say %q", c[0], c[1], err, c[2])
		}
	}
}

// The file that is imported comes later, in another set, and redefines a built-in type.
func TestDescriptorSetsAddAndReplaceTypes(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"a.desc": `file {name: "acme.proto" package: "acme" dependency: "double.proto" syntax: "proto3" message_type {name: "Gripper"
			field {name: "gap" number: 1 type: TYPE_MESSAGE type_name: ".gz.msgs.Double" label: LABEL_OPTIONAL}}}`,
		"b.gz_desc": `file {name: "double.proto" package: "gz.msgs" syntax: "proto3" message_type {name: "Double"
			field {name: "renamed" number: 2 type: TYPE_DOUBLE label: LABEL_OPTIONAL}}}`,
		"broken.desc": "",
	} {
		var set descriptorpb.FileDescriptorSet
		err := prototext.Unmarshal([]byte(text), &set)
		data, _ := proto.Marshal(&set)
		if text == "" {
			data = []byte("syntax")
		}
		if err != nil || os.WriteFile(filepath.Join(folder, name), data, 0o600) != nil {
			t.Fatal(name, err)
		}
	}
	catalog, problems := load(t, folder+string(filepath.ListSeparator)+filepath.Join(folder, "missing"))
	if len(problems) != 2 || !strings.Contains(problems.Error(), "broken.desc") || !strings.Contains(problems.Error(), "missing") {
		t.Errorf("the problems are %v", problems)
	}
	gripper, err := catalog.Parse("acme.Gripper", "gap {renamed: 0.5}")
	if err != nil {
		t.Fatal(err)
	}
	if line, err := catalog.JSON(gripper); string(line) != `{"gap":{"renamed":0.5}}` {
		t.Errorf("the JSON is %s, %v", line, err)
	}
	if double, err := catalog.Complete(&msgs.Double{Data: 2}); string(msgtext.Text(double)) != "renamed: 2\n" {
		t.Errorf("a built-in message is completed to %v, %v", double, err)
	}
}
