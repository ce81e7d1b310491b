package markermanager

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type rig struct {
	*plugintest.Fixture
	scene *plugintest.Scene
}

func newRig(t *testing.T) rig {
	f := plugintest.New(t, `<model name="m"><static>true</static><link name="l"/></model>`)
	r := rig{f, f.ShareScene()}
	f.Load(Register, "")
	f.Entity("m")
	return r
}

func (r rig) send(markers ...*msgs.Marker) bool {
	return plugintest.Ask[*msgs.Boolean](r.Fixture, "/marker_array", &msgs.Marker_V{Marker: markers}).GetData()
}

func (r rig) list() (names []string) {
	for _, m := range plugintest.Ask[*msgs.Marker_V](r.Fixture, "/marker/list", &msgs.Empty{}).GetMarker() {
		names = append(names, m.GetNs()+m.GetType().String())
	}
	return names
}

func TestEveryTypeHasItsForm(t *testing.T) {
	a, b, c, d := spatial.V(2, 0, 0), spatial.V(0, 2, 0), spatial.V(0, 0, 6), spatial.V(2, 2, 6)
	solid := func(shape sdf.Shape, length float64) overlay.Form {
		return overlay.Solid{Geometry: sdf.Geometry{Shape: shape, Radius: 1, Length: length}}
	}
	round := overlay.Solid{Geometry: sdf.Geometry{Shape: sdf.Ellipsoid, Radii: spatial.V(1, 1, 3)}}
	corners := []spatial.Vec3{{X: 1}, {Y: 1}, {Z: 1}, {X: 1, Y: 1, Z: 1}}
	wanted := map[msgs.Marker_Type]overlay.Form{
		msgs.Marker_BOX:    overlay.Solid{Geometry: sdf.Geometry{Shape: sdf.Box, Size: d}},
		msgs.Marker_SPHERE: round, msgs.Marker_ELLIPSOID: round,
		msgs.Marker_CYLINDER: solid(sdf.Cylinder, 6), msgs.Marker_CONE: solid(sdf.Cone, 6), msgs.Marker_CAPSULE: solid(sdf.Capsule, 4),
		msgs.Marker_LINE_LIST:      overlay.Lines{Points: []spatial.Vec3{a, b, c, d}, Width: 1.5},
		msgs.Marker_LINE_STRIP:     overlay.Lines{Points: []spatial.Vec3{a, b, c, d}, Width: 1.5, Strip: true},
		msgs.Marker_POINTS:         overlay.Dots{Points: corners, Size: 3},
		msgs.Marker_TRIANGLE_LIST:  overlay.Triangles{Points: []spatial.Vec3{a, b, c, d}},
		msgs.Marker_TRIANGLE_STRIP: overlay.Triangles{Points: []spatial.Vec3{a, b, c, b, c, d}},
		msgs.Marker_TRIANGLE_FAN:   overlay.Triangles{Points: []spatial.Vec3{a, b, c, a, c, d}},
		msgs.Marker_TEXT:           overlay.Text{Text: "hi", Size: 14},
		msgs.Marker_ARROW:          overlay.Arrow{From: a, To: b, Width: 3},
		msgs.Marker_AXIS:           overlay.Arrow{To: a},
	}
	for number := 1; number < len(msgs.Marker_Type_name); number++ {
		m := marker{kind: msgs.Marker_Type(number), scale: d, points: corners, text: "hi"}
		if got := m.build()[0].Form; !reflect.DeepEqual(got, wanted[m.kind]) {
			t.Errorf("%v is %+v, want %+v", m.kind, got, wanted[m.kind])
		}
	}
}

func TestAChangeKeepsWhatItLeavesOut(t *testing.T) {
	r := newRig(t)
	red := sdf.Color{R: 1, A: 1}
	first := &msgs.Marker{Ns: "a", Id: 1, Type: msgs.Marker_BOX, Parent: "m::l", Material: &msgs.Material{Diffuse: msgs.NewColor(red)}}
	plugintest.Ask[*msgs.Empty](r.Fixture, "/marker", first)
	r.send(&msgs.Marker{Ns: "a", Id: 1, Pose: msgs.NewPose(spatial.At(1, 2, 3))})
	want := overlay.Shape{
		Form:  overlay.Solid{Geometry: sdf.Geometry{Shape: sdf.Box, Size: spatial.V(1, 1, 1)}},
		Color: red, Entity: r.Entity("m::l"), Pose: spatial.At(1, 2, 3),
	}
	r.Until("the moved box", func() bool { return slices.Equal(r.scene.Shapes(), []overlay.Shape{want}) })

	r.send(&msgs.Marker{Ns: "b", Type: msgs.Marker_CONE}, &msgs.Marker{Ns: "b", Type: msgs.Marker_TEXT}, &msgs.Marker{Ns: "c", Id: 2, Type: msgs.Marker_AXIS})
	for _, step := range []struct {
		request *msgs.Marker
		left    []string
	}{
		{&msgs.Marker{Ns: "c", Id: 2, Action: msgs.Marker_DELETE_MARKER}, []string{"aBOX", "bCONE", "bTEXT"}},
		{&msgs.Marker{Ns: "b", Action: msgs.Marker_DELETE_ALL}, []string{"aBOX"}},
		{&msgs.Marker{Action: msgs.Marker_DELETE_ALL}, nil},
	} {
		if !r.send(step.request) || !slices.Equal(r.list(), step.left) {
			t.Errorf("%v leaves %v", step.request, r.list())
		}
	}
	r.Until("an empty view", func() bool { return len(r.scene.Shapes()) == 0 })
}

func TestLifetimesCountSimulatedTime(t *testing.T) {
	r := newRig(t)
	lasting := func(kind msgs.Marker_Type, lifetime time.Duration) *msgs.Marker {
		return &msgs.Marker{Type: kind, Lifetime: msgs.NewTime(lifetime)}
	}
	r.send(lasting(msgs.Marker_BOX, 0), lasting(msgs.Marker_CONE, 50*time.Millisecond), lasting(msgs.Marker_TEXT, 51*time.Millisecond))
	plugintest.Ask[*msgs.Boolean](r.Fixture, "/world/test/control", &msgs.WorldControl{Pause: true, MultiStep: 50})
	r.Until("the cone to go", func() bool { return len(r.scene.Shapes()) == 2 })
	if left := r.list(); !slices.Equal(left, []string{"BOX", "TEXT"}) {
		t.Errorf("after 50 ms there are %v", left)
	}
	plugintest.Ask[*msgs.Boolean](r.Fixture, "/world/test/control", &msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}})
	r.Until("a reset to take the text", func() bool { return len(r.scene.Shapes()) == 1 })
}

func TestBadMarkersAreRefusedAndReportedOnce(t *testing.T) {
	r := newRig(t)
	for words, request := range map[string]*msgs.Marker{
		"needs a type": {Id: 1}, "no type 99": {Id: 1, Type: 99}, "no action 7": {Action: 7}, "to delete": {Id: 1, Action: msgs.Marker_DELETE_MARKER},
		"not a number":     {Id: 1, Type: msgs.Marker_POINTS, Point: []*msgs.Vector3D{{X: math.NaN()}}},
		"not in the world": {Id: 1, Type: msgs.Marker_BOX, Parent: "ghost"},
	} {
		before := len(r.Problems)
		if r.send(request, request) || len(r.Problems) != before+1 || !strings.Contains(r.Problems[before].Message, words) || len(r.list()) > 0 {
			t.Errorf("%v gives:\n%v", request, r.Problems[before:])
		}
	}
}

func TestAMarkerGoesWithItsParent(t *testing.T) {
	r := newRig(t)
	r.HandOnIDs(func(ecs.Entity) {
		if !r.send(&msgs.Marker{Type: msgs.Marker_BOX, Parent: "first"}, &msgs.Marker{Type: msgs.Marker_CONE, Parent: "m"}, &msgs.Marker{Type: msgs.Marker_TEXT}) {
			t.Fatal(r.Problems)
		}
	})
	if left := r.list(); !slices.Equal(left, []string{"CONE", "TEXT"}) {
		t.Errorf("there are %v", left)
	}
}

func TestColoursAloneRecolourThePoints(t *testing.T) {
	red := sdf.Color{R: 1, A: 1}
	dots, _ := newMarker().changed(&msgs.Marker{Type: msgs.Marker_POINTS, Point: []*msgs.Vector3D{{X: 1}, {X: 2}}})
	dots, err := dots.changed(&msgs.Marker{Materials: []*msgs.Material{{Diffuse: msgs.NewColor(red)}}})
	if points, colors := dots.vertices(); err != nil || len(points) != 2 || !slices.Equal(colors, []sdf.Color{red, overlay.Orange}) {
		t.Errorf("the points %v have the colours %v: %v", points, colors, err)
	}
}
