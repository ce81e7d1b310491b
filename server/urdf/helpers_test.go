package urdf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	unitMass = `<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1"/></inertial>`
	ball     = `<geometry><sphere radius="1"/></geometry>`
	limit    = `<limit lower="-1" upper="2" effort="3" velocity="4"/>`
	// sideways is one metre along X and a quarter turn about Z.
	sideways = `<origin xyz="1 0 0" rpy="0 0 1.5707963267948966"/>`
)

var loader = sdf.Loader{Finder: resource.NewFinder(func(string) string { return "" })}

func robot(parts ...string) string  { return `<robot name="r">` + strings.Join(parts, "") + `</robot>` }
func link(name, body string) string { return fmt.Sprintf("<link name=%q>%s</link>", name, body) }

func joint(name, kind, parent, child, body string) string {
	return fmt.Sprintf(`<joint name=%q type=%q><parent link=%q/><child link=%q/>%s</joint>`, name, kind, parent, child, body)
}

func gazebo(reference, body string) string {
	return fmt.Sprintf("<gazebo reference=%q>%s</gazebo>", reference, body)
}

// pair is a robot of the links a and b, joined by j.
func pair(kind, jointBody string, more ...string) string {
	return robot(link("a", unitMass), link("b", unitMass), joint("j", kind, "a", "b", jointBody), strings.Join(more, ""))
}

// load reads a robot that must give no warning.
func load(t *testing.T, text string) *sdf.Model {
	t.Helper()
	document, problems := loader.Parse([]byte(text), "r.urdf")
	if problems.Has(problem.Warning) {
		t.Fatal(problems)
	}
	return document.Model
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	sameRotation := cmp.Comparer(func(a, b spatial.Quat) bool { return a.Inverse().Mul(b).Angle() < 1e-9 })
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), sameRotation); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// turned is the pose at (x, y, 0) after some quarter turns about Z.
func turned(x, y float64, quarters int) spatial.Pose {
	return spatial.Pose{Position: spatial.V(x, y, 0), Rotation: spatial.RPY(0, 0, float64(quarters)*1.5707963267948966)}
}
