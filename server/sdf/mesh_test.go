package sdf_test

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// cubeOBJ spans 0 to 1 each way. Its top is the group "lid".
const cubeOBJ = `v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
v 0 0 1
v 1 0 1
v 1 1 1
v 0 1 1
g body
f 4 3 2 1
f 1 2 6 5
f 2 3 7 6
f 3 4 8 7
f 4 1 5 8
g lid
f 5 6 7 8
`

func inFolderWithAssets(t *testing.T) {
	t.Helper()
	var picture bytes.Buffer
	if err := png.Encode(&picture, &image.Gray{Rect: image.Rect(0, 0, 2, 2), Stride: 2, Pix: []byte{0, 0, 50, 100}}); err != nil {
		t.Fatal(err)
	}
	inFolderWith(t, map[string]string{
		"cube.obj": cubeOBJ, "cut.obj": "v 0 0 0\nv 1", "wire.obj": "v 0 0 0", "a.fbx": "", "a.tif": "II*\x00",
		"painted.obj": "mtllib gone.mtl\n" + cubeOBJ, "a.png": picture.String(), "cut.png": picture.String()[:45],
		"crate/scripts/a.material": "material Crate/Side { technique { pass { texture_unit { texture side.png\n} } } }",
		"crate/pictures/side.png":  picture.String(),
	})
}

func drawn(shape, rest string) string {
	return inLink(`<visual name="v"><geometry>` + shape + `</geometry>` + rest + `</visual>`)
}

func TestMeshIsSharedByAllItsInstances(t *testing.T) {
	inFolderWithAssets(t)
	link := parse(t, inLink(`
		<collision name="c"><geometry><mesh optimization="convex_hull"><uri>cube.obj</uri><scale>-1 2 3</scale></mesh></geometry></collision>
		<visual name="whole"><geometry><mesh><uri>file://cube.obj</uri></mesh></geometry></visual>
		<visual name="lid"><geometry><mesh><uri>cube.obj</uri><submesh><name>lid</name><center>true</center></submesh></mesh></geometry></visual>`,
	)).Model.Links[0]
	path, _ := filepath.Abs("cube.obj")
	want := sdf.Geometry{
		Shape: sdf.Mesh, Mesh: link.Visuals[0].Geometry.Mesh, Scale: spatial.V(-1, 2, 3), Optimization: sdf.ConvexHull,
		URI: "cube.obj", Source: mesh.Source{Path: path},
	}
	if got := link.Collisions[0].Geometry; got != want || got.Mesh == nil {
		t.Errorf("got %+v, want %+v", got, want)
	}
	low, high := link.Visuals[1].Geometry.Mesh.Bounds()
	expectEqual(t, [2]spatial.Vec3{low, high}, [2]spatial.Vec3{{X: -0.5, Y: -0.5}, {X: 0.5, Y: 0.5}})
}

func TestMeshInMemory(t *testing.T) {
	text := inCollision("<mesh><uri>name://ramp</uri></mesh>")
	expectOne(t, text, problem.Warning, `<mesh> is not loaded: no mesh is registered as "ramp"`)

	own := sdf.Loader{Finder: loader.Finder, Meshes: &mesh.Manager{}}
	if err := own.Meshes.Register("ramp", mesh.Part{Positions: []spatial.Vec3{{}, {X: 7}, {Y: 1}}, Indices: []uint32{0, 1, 2}}); err != nil {
		t.Fatal(err)
	}
	document, problems := own.Parse([]byte(text), "test.sdf")
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	_, high := document.Model.Links[0].Collisions[0].Geometry.Mesh.Bounds()
	expectEqual(t, high, spatial.V(7, 1, 0))
}

func TestDamagedFileIsAnErrorAtTheLineThatAsked(t *testing.T) {
	inFolderWithAssets(t)
	for text, parts := range map[string][]string{
		inCollision("<mesh>\n<uri>cut.obj</uri></mesh>"):                                              {"m::l::c: <mesh> cannot be read", "cut.obj:2: expected 3 numbers"},
		inCollision("<heightmap>\n<uri>cut.png</uri></heightmap>"):                                    {"cut.png: the picture is damaged"},
		inCollision("\n<heightmap/>"):                                                                 {"<heightmap> needs a <uri>"},
		inCollision("<polyline>\n<point>1</point></polyline>"):                                        {"<point> needs 2 values"},
		inVisual("<material><pbr><metal>\n<normal_map>cut.png</normal_map></metal></pbr></material>"): {"<normal_map> cannot be read", "cut.png"},
	} {
		expectOne(t, text, problem.Error, append(parts, "test.sdf:2: error")...)
	}
}

func TestWhatCannotBeShownIsAWarning(t *testing.T) {
	inFolderWithAssets(t)
	for text, cause := range map[string]string{
		inCollision("<mesh>\n<uri>a.fbx</uri></mesh>"):                                              "a.fbx: Pergola reads .dae",
		inCollision("<mesh>\n<uri>wire.obj</uri></mesh>"):                                           "wire.obj has no faces",
		inCollision("<mesh>\n<uri>cube.obj</uri><scale>1 0 1</scale></mesh>"):                       "its <scale> has a zero",
		inCollision("<mesh><uri>cube.obj</uri>\n<submesh><name>lids</name></submesh></mesh>"):       `did you mean "lid"?`,
		inCollision("<heightmap>\n<uri>a.tif</uri></heightmap>"):                                    "not from elevation models",
		drawn("<mesh>\n<uri>painted.obj</uri></mesh>", ""):                                          `painted.obj:1: the materials of "gone.mtl"`,
		inVisual("<material><pbr><metal>\n<albedo_map>b.png</albedo_map></metal></pbr></material>"): `cannot find "b.png"`,
	} {
		expectOne(t, text, problem.Warning, "test.sdf:2: warning", "not loaded", cause)
	}
}

func TestMeshMaterialsMatterOnlyWhereTheyAreDrawn(t *testing.T) {
	inFolderWithAssets(t)
	const painted = "<mesh><uri>painted.obj</uri></mesh>"
	parse(t, inCollision(painted))
	parse(t, drawn(painted, "<material><diffuse>1 0 0 1</diffuse></material>"))
}

func TestPBRMapShowsWithoutAColour(t *testing.T) {
	inFolderWithAssets(t)
	material := parse(t, inVisual(`<material><pbr><metal><albedo_map>a.png</albedo_map><roughness_map>a.png</roughness_map>
		<metalness>0</metalness></metal></pbr></material>`)).Model.Links[0].Visuals[0].Material
	if filepath.Base(material.AlbedoMap.Path()) != "a.png" || material.RoughnessMap != material.AlbedoMap || material.NormalMap != nil {
		t.Errorf("got %+v", material)
	}
	expectEqual(t, material.Diffuse, sdf.Color{R: 1, G: 1, B: 1, A: 1})
	expectEqual(t, []float64{material.Metalness, material.Roughness}, []float64{0, 0.5})
}

func TestModelsOwnMaterialScript(t *testing.T) {
	inFolderWithAssets(t)
	text := inVisual(`<material><script><uri>model://crate/scripts</uri><uri>model://crate/pictures/</uri><name>Crate/Side</name></script></material>`)
	if material := parse(t, text).Model.Links[0].Visuals[0].Material; filepath.Base(material.AlbedoMap.Path()) != "side.png" {
		t.Errorf("got %+v", material)
	}
	document := expectOne(t, strings.Replace(text, "Side", "Top", 1), problem.Warning, `"Crate/Top" is not loaded`)
	if material := document.Model.Links[0].Visuals[0].Material; material != nil {
		t.Errorf("a script that is missing gave %+v, and not the default look", material)
	}
}

func TestHeightmapAndItsLayers(t *testing.T) {
	inFolderWithAssets(t)
	const terrain = `<heightmap><uri>a.png</uri><size>10 20 4</size><pos>0 0 -1</pos>
		<texture><diffuse>a.png</diffuse><size>2</size></texture><texture><diffuse>a.png</diffuse></texture>
		<blend><min_height>3</min_height><fade_dist>0.5</fade_dist></blend></heightmap>`
	g := parse(t, drawn(terrain, "")).Model.Links[0].Visuals[0].Geometry
	expectEqual(t, []spatial.Vec3{g.Heightmap.Point(0, 0, g.Size), g.Terrain.Offset}, []spatial.Vec3{{X: -5, Y: -10, Z: 2}, {Z: -1}})
	lower, upper := g.Terrain.Layers[0], g.Terrain.Layers[1]
	expectEqual(t, []float64{lower.Size, upper.Size, upper.MinHeight, upper.FadeDistance}, []float64{2, 10, 3, 0.5})
	expectOne(t, inCollision(terrain), problem.Warning, "<pos> of a <heightmap> is ignored in a <collision>")
}

func TestAutoInertiaOfAMeshIsThatOfTheSameBox(t *testing.T) {
	inFolderWithAssets(t)
	inertial := func(pose, shape string) sdf.Inertial {
		return parse(t, inLink(`<inertial auto="true"/><collision name="c"><pose>`+pose+`</pose><geometry>`+shape+`</geometry></collision>`)).Model.Links[0].Inertial
	}
	box := inertial("-0.5 1 1.5 0 0 0", "<box><size>1 2 3</size></box>")
	expectEqual(t, inertial("0 0 0 0 0 0", "<mesh><uri>cube.obj</uri><scale>-1 2 3</scale></mesh>"), box)
	expectEqual(t, inertial("0 0 0 0 0 0", `<polyline><height>3</height>
		<point>0 0</point><point>-1 0</point><point>-1 2</point><point>0 2</point></polyline>`), box)
	expectOne(t, inLink(`<inertial auto="true"/><collision name="c"><geometry><mesh><uri>cube.obj</uri>
		<submesh><name>body</name></submesh></mesh></geometry></collision>`), problem.Warning, "has no volume")
}

func TestMaterialScriptOnFuel(t *testing.T) {
	const cached = "cache/fuel.example.com/me/models/paints/1/"
	inFolderWith(t, map[string]string{
		cached + "model.config":       "<model/>",
		cached + "scripts/a.material": "material Teal { technique { pass { diffuse 0 0.5 0.5\n} } }",
	})
	finder := resource.NewFinder(func(name string) string { return map[string]string{"GZ_FUEL_CACHE_PATH": "cache"}[name] })
	document, problems := sdf.Loader{Finder: finder}.Parse([]byte(inVisual(`<material><script><name>Teal</name>
		<uri>https://fuel.example.com/1.0/me/models/paints/1/files/scripts</uri></script></material>`)), "test.sdf")
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	expectEqual(t, document.Model.Links[0].Visuals[0].Material.Diffuse, sdf.Color{G: 0.5, B: 0.5, A: 1})
}
