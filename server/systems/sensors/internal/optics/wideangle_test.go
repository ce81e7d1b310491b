package optics

import (
	"fmt"
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// sky is an engine whose colours are directions in the world: each channel runs from 0 for -1 to 255 for 1.
type sky struct{ drawn int }

func (*sky) Apply(*ecs.Delta) {}
func (*sky) Close()           {}

func (s *sky) Render(view rendering.Camera) (frame rendering.Frame, _ error) {
	s.drawn++
	for i := range view.Width * view.Height {
		u, v := float64(i%view.Width)+0.5, float64(i/view.Width)+0.5
		d := view.Pose.Rotation.Rotate(spatial.V(1, (view.Cx-u)/view.Fx, (view.Cy-v)/view.Fy).Normalized())
		frame.Color = append(frame.Color, byte(128+127.5*d.X), byte(128+127.5*d.Y), byte(128+127.5*d.Z))
	}
	return frame, nil
}

func readWide(t *testing.T, settings string) (*Camera, problem.List) {
	t.Helper()
	document, err := xmlfile.Parse([]byte("<camera><image><width>61</width><height>41</height></image>"+settings+"</camera>"), "camera.sdf")
	if err != nil {
		t.Fatal(err)
	}
	return Read(WideAngleCamera, document.Roots()[0], "eye")
}

func TestEachLensLooksWhereItsFormulaSays(t *testing.T) {
	for _, c := range []struct {
		lens        string
		fieldOfView float64
		// angle is that of the ray which lands at a fraction of half the width.
		angle func(r float64) float64
		faces int
	}{
		{"<type>gnomonical</type>", 1, func(r float64) float64 { return math.Atan(r * math.Tan(0.5)) }, 1},
		{"<type>equidistant</type>", 6, func(r float64) float64 { return 3 * r }, 6},
		{"<type>stereographic</type>", 3, func(r float64) float64 { return 2 * math.Atan(r*math.Tan(0.75)) }, 5},
		{"<type>equisolid_angle</type>", 3, func(r float64) float64 { return 2 * math.Asin(r*math.Sin(0.75)) }, 5},
		{"<type>orthographic</type><scale_to_hfov>false</scale_to_hfov>", 1, math.Asin, 5},
		{"<type>custom</type><custom_function><c2>4</c2></custom_function>", 4, func(r float64) float64 { return 4 * math.Atan(r*math.Tan(0.5)) }, 6},
	} {
		const cutoff = 2.5
		camera, problems := readWide(t, fmt.Sprintf(`<horizontal_fov>%g</horizontal_fov>
			<lens>%s<cutoff_angle>%g</cutoff_angle><env_texture_size>64</env_texture_size></lens>`, c.fieldOfView, c.lens, cutoff))
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		engine, pose := &sky{}, spatial.Pose{Rotation: spatial.RPY(0.3, 0.5, 1)}
		view := camera.View(pose, Image)
		frame, _ := camera.Render(engine, view)
		pictures, err := camera.Develop(view, frame, Image, Seed{})
		if err != nil || engine.drawn != c.faces {
			t.Fatalf("%s: %d faces were drawn, want %d; %v", c.lens, engine.drawn, c.faces, err)
		}
		for i := range 61 * 41 {
			left, up := float64(30-i%61), float64(20-i/61)
			want, pixel := spatial.V(-1, -1, -1), pictures.Image.GetData()[3*i:]
			if angle := c.angle(math.Hypot(left, up) / 30.5); angle <= cutoff {
				want = pose.Rotation.Mul(spatial.RPY(math.Atan2(up, left), 0, 0)).Rotate(spatial.V(math.Cos(angle), math.Sin(angle), 0))
			}
			if got := spatial.V(float64(pixel[0])/127.5-1, float64(pixel[1])/127.5-1, float64(pixel[2])/127.5-1); got.Sub(want).Length() > 0.014 {
				t.Fatalf("%s: pixel %d shows %v, want %v", c.lens, i, got, want)
			}
		}
	}
}

func TestImpossibleLensesAreErrors(t *testing.T) {
	for _, settings := range []string{
		"<lens><type>round</type></lens>", "<horizontal_fov>4</horizontal_fov><lens><type>gnomonical</type></lens>",
		"<lens><type>custom</type><custom_function><c2>0</c2></custom_function></lens>",
		"<lens><type>custom</type><custom_function><fun>cos</fun></custom_function></lens>",
	} {
		if camera, _ := readWide(t, settings); camera != nil {
			t.Errorf("%s is accepted", settings)
		}
	}
}
