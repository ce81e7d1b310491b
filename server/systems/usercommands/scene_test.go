package usercommands_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
)

// scene is a paused world that is edited as a window would.
type scene struct {
	*servertest.Fixture
	t *testing.T
}

func open(t *testing.T, file string) scene {
	t.Helper()
	return scene{servertest.Start(t, server.Config{File: file}), t}
}

// copyOfWorkshop returns the test world in a folder of its own, with the files that it names.
func copyOfWorkshop(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/workshop")); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder, "workshop.sdf")
}

func (s scene) id(name string) uint64 { return uint64(s.Entity(name)) }

func (s scene) send(request *msgs.EditRequest) *msgs.EditReply {
	s.t.Helper()
	return ask[*msgs.EditReply](s, "edit", request)
}

// ask calls a service while the paused world runs, and then stops it, so that the entities can be read.
func ask[Reply proto.Message](s scene, service string, request proto.Message) Reply {
	s.t.Helper()
	ctx, stop := context.WithCancel(s.t.Context())
	stopped := make(chan error)
	go func() { stopped <- s.Run(ctx, 0) }()
	node := s.Bus().NewNode()
	defer node.Close()
	reply, err := transport.Call[Reply](ctx, node, "/world/"+s.World().Name+"/"+service, request)
	stop()
	if err = errors.Join(err, <-stopped); err != nil {
		s.t.Fatal(err)
	}
	return reply
}

func (s scene) must(request *msgs.EditRequest) *msgs.EditReply {
	s.t.Helper()
	reply := s.send(request)
	if reply.GetError() != "" {
		s.t.Fatalf("%v is refused: %s", request, reply.GetError())
	}
	return reply
}

// edit makes one step of edits in text form. A name in quotes after "entity:" stands for its id.
func (s scene) edit(texts ...string) *msgs.EditReply {
	s.t.Helper()
	return s.must(s.request(texts...))
}

var namedEntity = regexp.MustCompile(`entity: "[^"]*"`)

func (s scene) request(texts ...string) *msgs.EditRequest {
	s.t.Helper()
	request := &msgs.EditRequest{Label: texts[0]}
	for _, text := range texts {
		edit := &msgs.Edit{}
		text = namedEntity.ReplaceAllStringFunc(text, func(named string) string { return fmt.Sprint("entity: ", s.id(strings.Split(named, `"`)[1])) })
		if err := prototext.Unmarshal([]byte(text), edit); err != nil {
			s.t.Fatal(err)
		}
		request.Edits = append(request.Edits, edit)
	}
	return request
}

func (s scene) undo() *msgs.EditReply {
	return s.must(&msgs.EditRequest{Action: msgs.EditRequest_UNDO})
}
func (s scene) redo() *msgs.EditReply {
	return s.must(&msgs.EditRequest{Action: msgs.EditRequest_REDO})
}

// generate returns the text for a file, and the warnings and errors about it.
func (s scene) generate(path string) (text, remarks string) {
	s.t.Helper()
	request := &msgs.SdfGeneratorConfig{Header: &msgs.Header{}}
	request.Header.Add("path", path)
	reply := ask[*msgs.StringMsg](s, "generate_world_sdf", request)
	for _, entry := range reply.GetHeader().GetData() {
		if remark := entry.GetKey() + ": " + entry.GetValue()[0] + "\n"; !strings.Contains(remark, "Gazebo will show the joints") {
			remarks += remark
		}
	}
	return reply.GetData(), remarks
}

// saveAndReopen fails unless the saved file opens as the world stands.
func (s scene) saveAndReopen(path string) (reopened scene, text string) {
	s.t.Helper()
	text, remarks := s.generate(path)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil || remarks != "" {
		s.t.Fatalf("saving gave %v\n%s%s", err, remarks, text)
	}
	reopened = open(s.t, path)
	reopened.Expect()
	if diff := difference(s.state(), reopened.state()); diff != "" {
		s.t.Fatalf("the saved world differs (-running +saved):\n%s\n%s", diff, text)
	}
	return reopened, text
}

// facts are what an entity is, whatever its id and file.
type facts struct {
	Position      spatial.Vec3
	Rotation      spatial.Mat3
	Static        bool
	Mass          float64
	Centre        spatial.Vec3
	Inertia       spatial.Mat3
	Geometry      sdf.Geometry
	HasMesh       bool
	Material      sdf.Material
	Style         component.VisualStyle
	Light         sdf.Light
	Parent, Child string
	Axes          [2]sdf.Axis
	JointPosition [component.MaxAxes]float64
	Gravity       spatial.Vec3
	Physics       sdf.Physics
	Plugins       []string
	CanonicalLink string
}

func (s scene) state() map[string]facts {
	view, state := s.View(), map[string]facts{}
	for e := range component.Name.All(view) {
		state[fmt.Sprint(component.ScopedName(view, e), " ", component.Collision.Has(view, e), component.Light.Has(view, e))] = factsOf(view, e)
	}
	return state
}

func factsOf(view ecs.View, e ecs.Entity) facts {
	pose, inertial, joint := component.WorldPose(view, e), component.Inertial.Of(view, e), component.Joint.Of(view, e)
	f := facts{
		Position: pose.Position, Rotation: pose.Rotation.Matrix(), Static: component.Static.Has(view, e),
		Mass: inertial.Mass, Centre: inertial.Pose.Position, Inertia: inertial.Inertia.Rotated(inertial.Pose.Rotation),
		Geometry: component.Geometry.Of(view, e), Material: component.Material.Of(view, e), Style: component.Visual.Of(view, e),
		Light: component.Light.Of(view, e), Parent: component.ScopedName(view, joint.Parent), Child: component.ScopedName(view, joint.Child),
		Axes: joint.Axes, JointPosition: component.JointState.Of(view, e).Position,
		Gravity: component.Gravity.Of(view, e), Physics: component.Physics.Of(view, e),
		CanonicalLink: component.ScopedName(view, component.CanonicalLink.Of(view, e)),
	}
	f.HasMesh, f.Geometry = f.Geometry.Mesh != nil, sdf.Geometry{
		Shape: f.Geometry.Shape, Size: f.Geometry.Size, Radius: f.Geometry.Radius, Length: f.Geometry.Length, Radii: f.Geometry.Radii, Scale: f.Geometry.Scale,
	}
	f.Light.Name, f.Light.Pose, f.Light.Element = "", spatial.Pose{}, nil
	for i := range f.Axes {
		if f.Axes[i].SpringStiffness == 0 {
			f.Axes[i].SpringReference = 0
		}
	}
	for _, plugin := range component.Plugins.Of(view, e) {
		f.Plugins = append(f.Plugins, plugin.Name)
	}
	return f
}

func difference(a, b map[string]facts) string {
	a, b = maps.Clone(a), maps.Clone(b)
	for name := range a { // cmp is slow, so it gets only what is not the very same
		if reflect.DeepEqual(a[name], b[name]) {
			delete(a, name)
			delete(b, name)
		}
	}
	return cmp.Diff(a, b, cmpopts.EquateApprox(1e-9, 1e-9))
}
