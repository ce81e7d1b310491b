package draw

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// afresh draws the picture with shadow maps of its own, and without the last picture.
func (b *bench) afresh() []byte {
	kept, look, pixels := b.shadows, b.look, make([]byte, len(b.pixels))
	b.shadows, look.Patch = nil, false
	if err := b.Color(b.scene, b.camera, look, pixels); err != nil {
		b.t.Fatal(err)
	}
	for _, shadow := range b.shadows {
		shadow.free()
	}
	b.shadows = kept
	return pixels
}

// disturb makes a small change to one of the props.
func (b *bench) disturb(random *rand.Rand, props []stage.Prop) {
	prop := &props[random.IntN(len(props))]
	pose := component.Pose.Of(b.world, prop.Model)
	switch random.IntN(8) {
	case 0:
		component.Material.Set(&b.world.Store, prop.Visual, stage.Matte(sdf.Color{R: random.Float64(), G: 0.5, A: 0.6 + random.Float64()}))
	case 1:
		b.world.Remove(prop.Model)
		b.update()
		*prop = b.world.Add(sdf.Geometry{Shape: sdf.Cone, Radius: 0.2, Length: 0.5}, pose, grey)
	case 2:
		component.Pose.Set(&b.world.Store, prop.Model, spatial.At(16*random.Float64()-8, 16*random.Float64()-8, 7*random.Float64()))
	default:
		pose.Position = pose.Position.Add(spatial.V(random.Float64()-0.5, random.Float64()-0.5, 0.3).Scale(0.2))
		pose.Rotation = pose.Rotation.Mul(spatial.RPY(0.3, 0.1, 0.2))
		component.Pose.Set(&b.world.Store, prop.Model, pose)
	}
}

func TestPatchedPictureIsTheFreshOne(t *testing.T) {
	for name, setUp := range map[string]func(*bench){
		"draft":        func(*bench) {},
		"multisampled": func(b *bench) { b.look.SmoothAfter, b.look.Samples, b.look.SoftShadows = false, 4, true },
		"orthographic": func(b *bench) { b.camera.Orthographic, b.camera.Fx, b.camera.Fy = true, 12, 12 },
		"lamp":         func(b *bench) { b.addLamp(true, spatial.At(1, 1, 3)) },
		"low sun and wall": func(b *bench) {
			b.world.AddLight(stage.Sun(spatial.V(1, 0.3, -0.15)))
			b.world.Add(stage.Box(0.1, 12, 4), spatial.At(5, 0, 2), grey)
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, 200, 150)
			b.look.Patch = true
			setUp(b)
			props, random := b.addShapes(25, 5, 1.2), rand.New(rand.NewPCG(1, 2))
			for round := range 24 {
				b.disturb(random, props)
				if b.update(); !bytes.Equal(b.pixels, b.afresh()) {
					t.Fatalf("after change %d the patched picture differs", round)
				}
			}
		})
	}
}

func TestPatchLeavesTheRestAlone(t *testing.T) {
	b := newBench(t, 200, 150)
	b.look.Patch, b.look.SmoothAfter = true, false
	props := b.addShapes(16, 4, 1.5)
	b.update()
	b.draw()
	clear(b.stills.kept[0].pixels)
	component.Pose.Set(&b.world.Store, props[10].Model, spatial.At(0.1, 0, 0.2))
	b.update()
	if drawn := 200*150 - bytes.Count(b.pixels, make([]byte, 4)); drawn == 0 || drawn > 200*150/10 {
		t.Errorf("one small shape moved, and %d pixels were drawn", drawn)
	}
}

func TestTracedShapesLookLikeFacetedOnes(t *testing.T) {
	shapes := []sdf.Geometry{
		{Shape: sdf.Sphere, Radius: 0.7}, {Shape: sdf.Ellipsoid, Radii: spatial.V(1, 0.3, 0.6)},
		{Shape: sdf.Cylinder, Radius: 0.4, Length: 1.5}, {Shape: sdf.Cylinder, Radius: 0.9, Length: 0.05},
	}
	b := newBench(t, 320, 240)
	b.look.SmoothAfter = false
	b.addLamp(true, spatial.At(0, 0, 4))
	for i := range 16 {
		pose := spatial.At(float64(i/4*2-3), float64(i%4*2-3), 0.4) // They sink into the ground.
		pose.Rotation = spatial.RPY(float64(i/4), 0.7*float64(i/4), 0)
		b.world.Add(shapes[i%4], pose, grey)
	}
	for _, orthographic := range []bool{false, true} {
		if b.camera.Orthographic = orthographic; orthographic {
			b.camera.Fx, b.camera.Fy = 25, 25
		}
		b.traces = true
		b.update()
		b.traces = false
		faceted, unlike := b.afresh(), 0
		for i := 0; i < len(faceted); i += 4 {
			if difference := int(faceted[i]) - int(b.pixels[i]); max(difference, -difference) > 16 {
				unlike++
			}
		}
		// Facets are within a fraction of a pixel, so only some pixels on outlines may differ.
		if unlike == 0 || unlike > len(faceted)/4/100 {
			t.Errorf("orthographic %v: %d pixels differ", orthographic, unlike)
		}
	}
}
