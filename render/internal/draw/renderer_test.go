package draw

import (
	"bytes"
	"image"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

var grey = stage.Matte(stage.Grey(0.7))

// bench is a renderer with a sunny world.
type bench struct {
	*Renderer
	t       testing.TB
	world   *stage.Stage
	changes *ecs.Tracker
	scene   *scene.Scene
	camera  Camera
	look    Look
	pixels  []byte
}

func newBench(t testing.TB, width, height int) *bench {
	if runtime.GOOS != "linux" {
		t.Skip("drawing without a window works on Linux only")
	}
	runtime.LockOSThread()
	renderer, err := New(t.Context(), nil, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		renderer.Close()
		runtime.UnlockOSThread()
	})
	b := &bench{Renderer: renderer, t: t, world: stage.New(), scene: scene.New(scene.Options{}), pixels: make([]byte, 4*width*height)}
	b.changes = b.world.View().Track()
	b.world.AddLight(stage.Sun(spatial.V(-0.5, 0.1, -0.9)))
	b.world.AddGround(grey)
	half := float64(width) / 2
	b.camera = Camera{
		Pose:  spatial.Pose{Position: spatial.V(-6, 0, 6), Rotation: spatial.RPY(0, 0.5, 0)},
		Width: width, Height: height, Fx: half, Fy: half, Cx: half, Cy: float64(height) / 2,
		Near: 0.01, Far: 1000, Mask: math.MaxUint32,
	}
	b.look = Look{Ambient: stage.Grey(0.4), Background: stage.Grey(0.7), Grid: true, Overlays: true, SmoothAfter: true}
	return b
}

func (b *bench) update() {
	b.scene.Apply(b.changes.Take())
	b.draw()
}

func (b *bench) draw() {
	if err := b.Color(b.scene, b.camera, b.look, b.pixels[:4*b.camera.Width*b.camera.Height]); err != nil {
		b.t.Fatal(err)
	}
}

// addShapes places boxes, spheres and cylinders, 0.4 m across, in layers of side by side.
func (b *bench) addShapes(count, side int, spacing float64) (props []stage.Prop) {
	shapes := [...]sdf.Geometry{stage.Box(0.4, 0.4, 0.4), {Shape: sdf.Sphere, Radius: 0.2}, {Shape: sdf.Cylinder, Radius: 0.2, Length: 0.4}}
	for i := range count {
		x, y, layer := float64(i%side-side/2), float64(i/side%side-side/2), float64(i/side/side)
		props = append(props, b.world.Add(shapes[i%3], spatial.At(x*spacing, y*spacing, 0.2+layer*spacing), grey))
	}
	return props
}

func (b *bench) addLamp(castShadows bool, pose spatial.Pose) ecs.Entity {
	return b.world.AddLight(sdf.Light{
		Type: sdf.SpotLight, Pose: pose, On: true, Visualize: true, CastShadows: castShadows, Intensity: 1, Diffuse: stage.Grey(0.2),
		Attenuation: sdf.Attenuation{Range: 5}, Spot: sdf.Spot{InnerAngle: 0.5, OuterAngle: 1, Falloff: 1},
	})
}

// liveObjects counts what the context holds, by asking the driver.
func liveObjects() (count int) {
	for name := range uint32(10000) {
		for _, exists := range [...]func(uint32) bool{gl.IsBuffer, gl.IsVertexArray, gl.IsTexture, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsProgram} {
			if exists(name) {
				count++
			}
		}
	}
	return count
}

func TestRemovedThingsLeaveNothingInOpenGL(t *testing.T) {
	b := newBench(t, 80, 60)
	visit := func(round int) (during, after int) {
		capsule := sdf.Geometry{Shape: sdf.Capsule, Radius: 0.5, Length: float64(round)}
		leaf := grey
		leaf.AlbedoMap, leaf.AlphaCutoff = mesh.NewTexture(image.NewGray(image.Rect(0, 0, 4, 4))), 0.5
		hill := sdf.Geometry{Shape: sdf.Heightmap, Size: spatial.V(2, 2, 1), Heightmap: &mesh.Heightmap{Columns: 2, Rows: 2, Heights: []float32{0, 1, 1, 0}}}
		visitors := []ecs.Entity{
			b.world.Add(hill, spatial.Identity(), leaf).Model,
			b.world.Add(capsule, spatial.At(0, 0, 1), grey).Model,
			b.addLamp(true, spatial.At(0, 0, 4)),
		}
		b.scene.SetGhost(stage.Model(sdf.Geometry{Shape: sdf.Cone, Radius: 1, Length: 1}, spatial.Identity(), grey), nil, spatial.Identity())
		b.camera.Width--
		b.update()
		during = liveObjects()
		for _, visitor := range visitors {
			b.world.Remove(visitor)
		}
		b.scene.SetGhost(nil, nil, spatial.Identity())
		b.update()
		return during, liveObjects()
	}
	// The first rounds compile shaders and fill the store of framebuffers.
	var settled int
	for round := range 10 {
		during, after := visit(round)
		if round == 4 {
			settled = after
		}
		if during <= after || round > 4 && after != settled {
			t.Fatalf("round %d had %d objects and left %d, after %d before", round, during, after, settled)
		}
	}
}

func TestShadowMapsAreKeptUntilSomethingMoves(t *testing.T) {
	b := newBench(t, 160, 120)
	props := b.addShapes(9, 3, 1)
	lamp := b.addLamp(true, spatial.At(0.5, 0.5, 3))
	b.update()
	shaded := bytes.Clone(b.pixels)
	// Shadows that are wiped from the maps come back only if the maps are redrawn.
	for _, kept := range b.shadows {
		if err := kept.begin(kept.width, kept.height); err != nil {
			t.Fatal(err)
		}
	}
	b.draw()
	wiped := bytes.Clone(b.pixels)
	for _, on := range []bool{false, true} {
		light := component.Light.Of(b.world, lamp)
		light.On = on
		component.Light.Set(&b.world.Store, lamp, light)
		component.Material.Set(&b.world.Store, props[0].Visual, map[bool]sdf.Material{true: grey, false: stage.Matte(stage.Grey(1))}[on])
		b.update()
	}
	if bytes.Equal(wiped, shaded) || !bytes.Equal(b.pixels, wiped) {
		t.Error("the maps were redrawn though nothing moved")
	}
	component.Pose.Set(&b.world.Store, props[0].Model, spatial.At(0, 0, 9))
	b.update()
	component.Pose.Set(&b.world.Store, props[0].Model, spatial.At(-1, -1, 0.2))
	if b.update(); !bytes.Equal(b.pixels, shaded) {
		t.Error("the maps were not redrawn after something moved")
	}
}

func TestPictureAllocatesNothingForEachVisual(t *testing.T) {
	b := newBench(t, 40, 30)
	b.addLamp(true, spatial.At(0, 0, 3))
	redraw := func() {
		b.scene.ShadowVersion++
		b.draw()
	}
	b.addShapes(3, 3, 0.5)
	b.update()
	few := testing.AllocsPerRun(3, redraw)
	b.addShapes(500, 10, 0.5)
	b.update()
	if many := testing.AllocsPerRun(3, redraw); many > few {
		t.Errorf("a picture took %g allocations with 3 shapes and %g with 503", few, many)
	}
}

func TestFailuresAreReturnedAndPass(t *testing.T) {
	b := newBench(t, 40, 30)
	b.update()
	want := bytes.Clone(b.pixels)
	if err := b.Color(b.scene, b.camera, b.look, nil); err == nil || !strings.Contains(err.Error(), "the renderer failed") {
		t.Errorf("a panic gave %v", err)
	}
	gl.Enable(gl.TRIANGLES)
	if err := b.Color(b.scene, b.camera, b.look, b.pixels); err == nil || !strings.Contains(err.Error(), "OpenGL reported") {
		t.Errorf("an OpenGL error gave %v", err)
	}
	clear(b.pixels)
	if b.draw(); !bytes.Equal(b.pixels, want) {
		t.Error("the next picture is wrong")
	}
}
