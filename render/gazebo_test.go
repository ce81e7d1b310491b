package render_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type recordedPixel struct {
	what  string
	x, y  int
	color [3]byte
}

// recordings are pixels of the pictures that the camera in each world saved in
// Gazebo 9.5, with ogre2 on Mesa's software renderer.
var recordings = []struct {
	world  string
	camera spatial.Pose
	pixels []recordedPixel
}{
	{"testdata/daylight.sdf", posed(-6, 0, 3.5, 0.42, 0), []recordedPixel{
		{"background", 320, 20, [3]byte{149, 188, 218}},
		{"ground", 600, 420, [3]byte{194, 194, 194}},
		{"distant ground", 20, 100, [3]byte{182, 182, 182}},
		{"shadow", 95, 315, [3]byte{90, 90, 90}},
		{"top of the box", 120, 172, [3]byte{207, 0, 0}},
		{"side of the box", 130, 205, [3]byte{100, 0, 0}},
		{"sphere", 222, 215, [3]byte{0, 0, 100}},
		{"top of the cylinder", 320, 175, [3]byte{0, 206, 0}},
		{"capsule", 400, 175, [3]byte{107, 107, 0}},
		{"ellipsoid", 470, 215, [3]byte{100, 0, 100}},
		{"cone", 552, 215, [3]byte{100, 71, 0}},
		{"default material", 105, 280, [3]byte{0, 0, 0}},
		{"metal", 212, 280, [3]byte{0, 0, 0}},
		{"half-metal", 320, 255, [3]byte{64, 90, 109}},
		{"emissive", 430, 255, [3]byte{214, 143, 77}},
		{"transparent", 140, 355, [3]byte{174, 139, 139}},
		{"transparent over a shadow", 135, 410, [3]byte{82, 64, 64}},
		{"diffuse alpha", 262, 355, [3]byte{110, 110, 184}},
		{"box that casts no shadow", 390, 355, [3]byte{154, 154, 154}},
		{"where its shadow would be", 340, 440, [3]byte{192, 192, 192}},
		{"upright plane", 320, 110, [3]byte{90, 71, 55}},
		{"sloping plane", 165, 110, [3]byte{55, 71, 90}},
	}},
	{"testdata/lamps.sdf", posed(-6, 0, 4.5, 0.6, 0), []recordedPixel{
		{"ambient light", 320, 440, [3]byte{44, 44, 44}},
		{"point light", 80, 265, [3]byte{161, 93, 88}},
		{"its highlight", 110, 345, [3]byte{111, 74, 74}},
		{"near the end of its range", 30, 400, [3]byte{82, 55, 55}},
		{"ball", 140, 222, [3]byte{147, 83, 83}},
		{"spot light", 280, 265, [3]byte{109, 149, 87}},
		{"edge of its cone", 250, 262, [3]byte{110, 118, 78}},
		{"lit box", 318, 232, [3]byte{100, 162, 88}},
		{"spot light that casts shadows", 560, 310, [3]byte{159, 159, 235}},
		{"its shadow", 482, 255, [3]byte{67, 67, 54}},
		{"top of the post", 528, 221, [3]byte{148, 148, 215}},
		{"point light that casts shadows", 310, 135, [3]byte{133, 133, 93}},
		{"its shadow", 370, 180, [3]byte{44, 44, 44}},
		{"just within its range", 320, 70, [3]byte{69, 69, 56}},
		{"just beyond it", 320, 45, [3]byte{44, 44, 44}},
	}},
	{"testdata/textures/textures.sdf", posed(-6, 0, 3.5, 0.42, 0), []recordedPixel{
		{"box, top left", 92, 195, [3]byte{165, 20, 20}},
		{"box, bottom right", 128, 235, [3]byte{165, 153, 45}},
		{"its side", 52, 220, [3]byte{15, 37, 139}},
		{"turned box", 112, 295, [3]byte{25, 53, 191}},
		{"its next face", 90, 322, [3]byte{191, 177, 53}},
		{"sphere", 205, 225, [3]byte{24, 156, 24}},
		{"its right", 236, 212, [3]byte{185, 172, 52}},
		{"cylinder", 310, 222, [3]byte{161, 149, 44}},
		{"its lower half", 310, 260, [3]byte{20, 138, 20}},
		{"capsule", 398, 205, [3]byte{178, 23, 23}},
		{"its lower half", 398, 245, [3]byte{20, 44, 161}},
		{"cone", 543, 228, [3]byte{183, 169, 51}},
		{"its lower half", 545, 258, [3]byte{24, 158, 24}},
		{"plane, top left", 195, 378, [3]byte{24, 158, 24}},
		{"plane, top right", 235, 378, [3]byte{185, 171, 51}},
		{"normal map, leaning left", 300, 378, [3]byte{190, 190, 190}},
		{"leaning right", 345, 378, [3]byte{181, 181, 181}},
		{"leaning back", 300, 405, [3]byte{142, 142, 142}},
		{"emissive map", 410, 378, [3]byte{76, 155, 76}},
		{"light map", 560, 405, [3]byte{155, 156, 177}},
		{"heightmap", 280, 170, [3]byte{200, 27, 27}},
		{"its next quarter", 360, 170, [3]byte{30, 61, 214}},
		{"its upper layer", 335, 109, [3]byte{45, 152, 45}},
	}},
}

func loadWorld(t testing.TB, path string) *stage.Stage {
	t.Helper()
	loader := sdf.Loader{Finder: resource.NewFinder(func(string) string { return "" })}
	document, problems := loader.Load(path)
	if problems.Has(problem.Warning) {
		t.Fatal(problems)
	}
	world := new(stage.Stage)
	world.World = component.CreateWorld(&world.Store, document.World)
	return world
}

// vgaCamera returns the camera of the recorded worlds.
func vgaCamera(pose spatial.Pose) rendering.Camera {
	camera, focal := cameraAt(pose), 320/math.Tan(1.047/2)
	camera.Width, camera.Height, camera.Fx, camera.Fy, camera.Cx, camera.Cy = 640, 480, focal, focal, 320, 240
	camera.AntiAliasing = 4
	return camera
}

func TestColoursMatchGazebo(t *testing.T) {
	for _, recording := range recordings {
		t.Run(recording.world, func(t *testing.T) {
			p := studioOf(t, loadWorld(t, recording.world), rendering.Options{}).shoot(vgaCamera(recording.camera))
			for _, want := range recording.pixels {
				got := p.pixel(want.x, want.y)
				for channel := range got {
					if math.Abs(float64(got[channel])-float64(want.color[channel])) > 3 {
						t.Errorf("%s is %v, and in Gazebo %v", want.what, got, want.color)
						break
					}
				}
			}
		})
	}
}
