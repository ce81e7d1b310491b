package render_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// tile returns a square of 2 m that faces up. From above, with +Y at the top, its texture is upright.
func tile(x, y, z float64, material *mesh.Material) mesh.Part {
	up := spatial.V(0, 0, 1)
	return mesh.Part{
		Positions: []spatial.Vec3{{X: x - 1, Y: y - 1, Z: z}, {X: x + 1, Y: y - 1, Z: z}, {X: x + 1, Y: y + 1, Z: z}, {X: x - 1, Y: y + 1, Z: z}},
		Normals:   []spatial.Vec3{up, up, up, up},
		TexCoords: [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Material:  material,
	}
}

func meshOf(parts ...mesh.Part) sdf.Geometry {
	return sdf.Geometry{Shape: sdf.Mesh, Mesh: &mesh.Mesh{Parts: parts}, Scale: spatial.V(1, 1, 1)}
}

// addBare places a geometry whose visual has no material of its own.
func addBare(world *stage.Stage, geometry sdf.Geometry, pose spatial.Pose) stage.Prop {
	prop := world.Add(geometry, pose, white)
	component.Material.Unset(&world.Store, prop.Visual)
	return prop
}

// textureOf returns a texture with a square of each colour, two to a row.
func textureOf(colors ...[4]byte) *mesh.Texture {
	const side = 8
	picture := image.NewNRGBA(image.Rect(0, 0, side*min(len(colors), 2), side*((len(colors)+1)/2)))
	for i := range len(picture.Pix) / 4 {
		x, y := i%picture.Rect.Dx(), i/picture.Rect.Dx()
		copy(picture.Pix[4*i:], colors[y/side*2+x/side][:])
	}
	return mesh.NewTexture(picture)
}

func quarters() *mesh.Texture {
	return textureOf([4]byte{255, 0, 0, 255}, [4]byte{0, 255, 0, 255}, [4]byte{0, 0, 255, 255}, [4]byte{128, 128, 128, 0})
}

func TestPartsKeepTheirMaterialsUnlessTheVisualHasOne(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(down))
	glowing := unlit(red)
	prop := addBare(s.Stage, meshOf(tile(0, 3, 0, &glowing), tile(0, 0, 0, nil)), spatial.Identity())
	p := s.shoot(overhead(6))
	wantLight(t, "the red part", p.seeing(spatial.V(0, 3, 0)), 1, 0, 0)
	wantGrey(t, "the part with no material", p.pixel(100, 75), headOn)
	component.Material.Set(&s.Store, prop.Visual, unlit(stage.Grey(0.2)))
	p = s.shoot(overhead(6))
	wantGrey(t, "the red part, repainted", p.seeing(spatial.V(0, 3, 0)), 0.2)
	wantGrey(t, "the other, repainted", p.pixel(100, 75), 0.2)
}

func TestMirroredMeshIsNotInsideOut(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(down))
	geometry := meshOf(tile(3, 2, 1, nil))
	addBare(s.Stage, geometry, spatial.Identity())
	for _, scale := range []spatial.Vec3{{X: -1, Y: 2, Z: 1}, {X: -1, Y: -1, Z: 0.5}, {X: 2, Y: -1, Z: 3}} {
		geometry.Scale = scale
		addBare(s.Stage, geometry, spatial.Identity())
		centre := spatial.V(3, 2, 1).Mul(scale)
		camera := cameraAt(posed(centre.X, centre.Y, 12, math.Pi/2, 0))
		camera.Depth = true
		p := s.shoot(camera)
		wantGrey(t, fmt.Sprint("the tile at scale ", scale), p.pixel(100, 75), headOn)
		wantNear(t, "its depth", float64(p.Depth[75*200+100]), 12-centre.Z, 1e-4)
		wantNear(t, "the light on the unmirrored one", p.brightness(spatial.V(3, 2, 1)), headOn, 0.03)
	}
}

func TestTextureIsUprightRepeatsAndMultipliesTheColour(t *testing.T) {
	s := newStudio(t)
	s.editScene(func(scene *sdf.Scene) { scene.Ambient = stage.Grey(math.Pi) })
	material := stage.Matte(stage.Grey(0.5))
	material.AlbedoMap = quarters()
	prop := s.Add(meshOf(tile(0, 0, 0, nil)), spatial.Identity(), material)
	p := s.shoot(overhead(2))
	wantLight(t, "the top left", p.seeing(spatial.V(-0.5, 0.5, 0)), 0.5, 0, 0)
	wantLight(t, "the top right", p.seeing(spatial.V(0.5, 0.5, 0)), 0, 0.5, 0)
	wantGrey(t, "the bottom right", p.seeing(spatial.V(0.5, -0.5, 0)), 0.5*decode(128))

	change(s.Stage, component.Material, prop.Visual, func(m *sdf.Material) { m.Repeat, m.Lighting = [2]float64{2, 0}, false })
	wantLight(t, "the second top left, unlit", s.shoot(overhead(2)).seeing(spatial.V(0.25, 0.5, 0)), 0.5, 0, 0)
}

func TestCutoutMakesAHoleInColourDepthAndShadow(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(spatial.V(0, 3, -1)))
	s.AddGround(white)
	leaf := unlit(stage.Grey(1))
	leaf.AlbedoMap, leaf.AlphaCutoff = quarters(), 0.5
	s.Add(meshOf(tile(0, 0, 1, nil)), spatial.Identity(), leaf)
	camera := overhead(6)
	camera.Depth = true
	p := s.shoot(camera)
	depthOf := func(point spatial.Vec3) float64 {
		u, v := p.project(point)
		return float64(p.Depth[int(v)*camera.Width+int(u)])
	}
	wantLight(t, "the solid part", p.seeing(spatial.V(-0.5, 0.5, 1)), 1, 0, 0)
	wantNear(t, "its depth", depthOf(spatial.V(-0.5, 0.5, 1)), 5, 1e-3)
	wantGrey(t, "its shadow", p.seeing(spatial.V(-0.5, 3.5, 0)), 0)
	wantNear(t, "the hole", p.brightness(spatial.V(0.5, -0.5, 1)), p.brightness(spatial.V(2, -0.5, 0)), 0.01)
	wantNear(t, "its depth", depthOf(spatial.V(0.5, -0.5, 1)), 6, 1e-3)
	wantNear(t, "the hole in the shadow", p.brightness(spatial.V(0.5, 2.5, 0)), p.brightness(spatial.V(2, 2.5, 0)), 0.01)
}

// Each map of one colour must give the same picture as the plain material that it amounts to.
func TestEachMapActsLikeTheValueThatItHolds(t *testing.T) {
	s := newStudio(t)
	sun := stage.Sun(spatial.V(0.3, 0.2, -1))
	sun.Specular, sun.Intensity = stage.Grey(1), 0.3
	s.AddLight(sun)
	s.AddLight(lampAt(spatial.V(1, 0, 1), 5))
	base := sdf.Material{Diffuse: stage.Grey(0.6), Specular: stage.Grey(1), Emissive: stage.Grey(0.2), Lighting: true, PBR: true, Roughness: 0.9, Metalness: 0.5}
	prop := s.Add(meshOf(tile(0, 0, 0, nil)), spatial.Identity(), base)
	picture, grey := textureOf([4]byte{51, 153, 102, 255}), textureOf([4]byte{128, 128, 128, 255})
	for name, edit := range map[string]func(mapped, plain *sdf.Material){
		"albedo":    func(m, p *sdf.Material) { m.AlbedoMap, p.Diffuse = grey, stage.Grey(0.6*decode(128)) },
		"emissive":  func(m, p *sdf.Material) { m.EmissiveMap, p.Emissive = grey, stage.Grey(0.2*decode(128)) },
		"light":     func(m, p *sdf.Material) { m.LightMap, p.Emissive = grey, stage.Grey(0.2+decode(128)*0.6*0.5/math.Pi) },
		"roughness": func(m, p *sdf.Material) { m.RoughnessMap, p.Roughness = picture, 0.9*0.6 },
		"metalness": func(m, p *sdf.Material) { m.MetalnessMap, p.Metalness = picture, 0.5*0.4 },
	} {
		mapped, plain := base, base
		edit(&mapped, &plain)
		component.Material.Set(&s.Store, prop.Visual, plain)
		want := decode(s.shoot(overhead(2)).pixel(100, 75)[0])
		component.Material.Set(&s.Store, prop.Visual, mapped)
		wantGrey(t, "the "+name+" map", s.shoot(overhead(2)).pixel(100, 75), want)
	}
}

func TestNormalMapTiltsTheSurface(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(spatial.V(-0.7, 0.4, -1)))
	bumpy := white
	bumpy.NormalMap = textureOf([4]byte{191, 166, 230, 255})
	right, up := 2*191.0/255-1, 2*166.0/255-1
	for _, mirror := range []float64{1, -1} {
		mapped, tilted := meshOf(tile(0, 0, 0, &bumpy)), tile(0, 0, 0, nil)
		mapped.Scale.X = mirror
		for i := range tilted.Normals {
			tilted.Normals[i] = spatial.V(mirror*right, up, math.Sqrt(1-right*right-up*up))
		}
		var seen [2][3]byte
		for i, geometry := range []sdf.Geometry{mapped, meshOf(tilted)} {
			prop := addBare(s.Stage, geometry, spatial.Identity())
			seen[i] = s.shoot(overhead(2)).pixel(100, 75)
			s.Remove(prop.Model)
		}
		wantGrey(t, fmt.Sprint("the mapped tile at scale ", mirror), seen[0], decode(seen[1][0]))
	}
}

func TestUnusableTextureIsReportedOnceAndLeftOut(t *testing.T) {
	material := sdf.Material{Diffuse: stage.Grey(0), Emissive: red, Lighting: true}
	material.EmissiveMap = mesh.NewTexture(image.NewNRGBA(image.Rect(0, 0, 100000, 1)))
	var problems problem.List
	s := studioOf(t, stage.New(), rendering.Options{Report: func(p problem.Problem) { problems.Add(p) }})
	s.Add(ball(1), spatial.Identity(), material)
	for range 2 {
		wantLight(t, "the ball", s.shoot(overhead(3)).pixel(100, 75), 1, 0, 0)
	}
	if len(problems) != 1 || !strings.Contains(problems.Error(), "100000x1") {
		t.Errorf("got problems %q, want one that gives the size", problems)
	}
}

// ramp returns a heightmap of several tiles that rises from 0 to 2 m toward +X over 8 m.
func ramp(terrain *sdf.Terrain) sdf.Geometry {
	grid := &mesh.Heightmap{Columns: 70, Rows: 40}
	for i := range grid.Columns * grid.Rows {
		grid.Heights = append(grid.Heights, float32(i%grid.Columns)/float32(grid.Columns-1))
	}
	return sdf.Geometry{Shape: sdf.Heightmap, Heightmap: grid, Size: spatial.V(8, 6, 2), Terrain: terrain}
}

func TestHeightmapHasItsHeightsAndLayers(t *testing.T) {
	s := newStudio(t)
	s.editScene(func(scene *sdf.Scene) { scene.Ambient = stage.Grey(math.Pi) })
	addBare(s.Stage, ramp(&sdf.Terrain{Offset: spatial.V(0, 0, 0.5), Layers: []sdf.TerrainLayer{
		{Diffuse: quarters(), Size: 4},
		{Diffuse: textureOf([4]byte{255, 255, 255, 255}), Size: 1, MinHeight: 1.2, FadeDistance: 0.2},
	}}), spatial.Identity())
	camera := overhead(7)
	camera.Depth = true
	p := s.shoot(camera)
	onRamp := func(x, y float64) spatial.Vec3 { return spatial.V(x, y, 1.5+x/4) }
	for y := 10; y < 125; y++ {
		for x := 62; x < 138; x++ {
			point := p.pointAt(x, y, float64(p.Depth[y*camera.Width+x]))
			if miss := point.Sub(onRamp(point.X, point.Y)).Length(); !(miss < 1e-3) {
				t.Fatalf("pixel %d, %d is %g m from the ramp", x, y, miss)
			}
		}
	}
	wantLight(t, "the corner where the texture starts", p.seeing(onRamp(-3, 2)), 1, 0, 0)
	wantLight(t, "the next quarter", p.seeing(onRamp(-1, 2)), 0, 1, 0)
	wantGrey(t, "the upper layer", p.seeing(onRamp(3, 2)), 1)
}

func TestHeightmapsMayShareTexturesInAnyOrder(t *testing.T) {
	s := newStudio(t)
	s.editScene(func(scene *sdf.Scene) { scene.Ambient = stage.Grey(math.Pi) })
	reds, blues := textureOf([4]byte{255, 0, 0, 255}), textureOf([4]byte{0, 0, 255, 255})
	for i, pair := range [][2]*mesh.Texture{{reds, blues}, {blues, reds}} {
		layers := []sdf.TerrainLayer{{Diffuse: pair[0], Size: 1}, {Diffuse: pair[1], Size: 1, MinHeight: 1}}
		addBare(s.Stage, ramp(&sdf.Terrain{Layers: layers}), spatial.At(0, float64(8*i-4), 0))
	}
	camera := overhead(14)
	camera.Depth = true // Another program comes between the two pictures.
	for range 2 {
		p := s.shoot(camera)
		wantLight(t, "the foot of the first", p.seeing(spatial.V(-2, -4, 0.5)), 1, 0, 0)
		wantLight(t, "the top of the first", p.seeing(spatial.V(2, -4, 1.5)), 0, 0, 1)
		wantLight(t, "the foot of the second", p.seeing(spatial.V(-2, 4, 0.5)), 0, 0, 1)
		wantLight(t, "the top of the second", p.seeing(spatial.V(2, 4, 1.5)), 1, 0, 0)
	}
}

func TestLayersBeyondTheEighthAreReported(t *testing.T) {
	var problems problem.List
	s := studioOf(t, stage.New(), rendering.Options{Report: func(p problem.Problem) { problems.Add(p) }})
	addBare(s.Stage, ramp(&sdf.Terrain{Layers: make([]sdf.TerrainLayer, 9)}), spatial.Identity())
	if s.shoot(overhead(7)); len(problems) != 1 || !strings.Contains(problems.Error(), "9 textures") {
		t.Errorf("got problems %q, want one that gives the count", problems)
	}
}

func TestPickFindsMeshesAndHeightmaps(t *testing.T) {
	world := stage.New()
	mirrored := meshOf(tile(0, 6, 1, nil))
	mirrored.Scale = spatial.V(1, -1, 2)
	roof, hill := world.Add(mirrored, spatial.Identity(), unlit(red)), addBare(world, ramp(nil), spatial.Identity())
	s := newScreen(t, world, nil)
	s.await("the mesh", showing(175, 75, fullRed))
	for _, want := range []struct {
		column        float64
		prop          stage.Prop
		point, normal spatial.Vec3
	}{
		{175, roof, spatial.V(0, -6, 2), spatial.V(0, 0, 1)},
		{100, hill, spatial.V(0, 0, 1), spatial.V(-1, 0, 4).Normalized()},
	} {
		hit, _ := s.Pick(want.column, 75)
		if hit.Visual != want.prop.Visual || hit.Point.Sub(want.point).Length() > 1e-4 || hit.Normal.Sub(want.normal).Length() > 1e-4 {
			t.Errorf("got %+v, want %+v", hit, want)
		}
	}
}
