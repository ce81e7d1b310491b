package raycast

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

type world struct {
	ecs.Store
	*testing.T
	scene *Scene
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{T: t}
	w.scene = Open(w.View())
	t.Cleanup(w.scene.Close)
	return w
}

// add makes a visual in a model of its own, and returns the model.
func (w *world) add(geometry sdf.Geometry, pose spatial.Pose) ecs.Entity {
	visual := &sdf.Visual{Pose: spatial.Identity(), Geometry: geometry, VisibilityFlags: 1}
	return component.CreateModel(&w.Store, ecs.None, &sdf.Model{Pose: pose, Links: []*sdf.Link{{Pose: spatial.Identity(), Visuals: []*sdf.Visual{visual}}}})
}

func (w *world) cast(from spatial.Pose, rays ...vec) []Hit {
	hits := make([]Hit, len(rays))
	w.scene.Update()
	w.scene.Cast(Eye{Pose: from, Far: 100, Mask: 1}, rays, hits)
	return hits
}

type dice struct{ *rand.Rand }

func (d dice) vector(size float64) vec {
	return spatial.V(d.NormFloat64(), d.NormFloat64(), d.NormFloat64()).Scale(size)
}

func (d dice) pose(size float64) spatial.Pose {
	return spatial.Pose{Position: d.vector(size), Rotation: spatial.AxisAngle(d.vector(1).Normalized(), 6*d.Float64())}
}

func octahedron() *mesh.Mesh {
	return &mesh.Mesh{Parts: []mesh.Part{{
		Positions: []vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}, {Z: 1}, {Z: -1}},
		Indices:   []uint32{0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5},
	}}}
}

// solids have convex functions that are negative inside them and nowhere else.
var solids = []struct {
	geometry sdf.Geometry
	outside  func(p vec) float64
}{
	{sdf.Geometry{Shape: sdf.Box, Size: spatial.V(1, 2, 3)}, func(p vec) float64 { return max(math.Abs(p.X)-0.5, math.Abs(p.Y)-1, math.Abs(p.Z)-1.5) }},
	{sdf.Geometry{Shape: sdf.Sphere, Radius: 0.7}, func(p vec) float64 { return p.Length() - 0.7 }},
	{sdf.Geometry{Shape: sdf.Ellipsoid, Radii: spatial.V(0.5, 1, 2)}, func(p vec) float64 { return p.Mul(spatial.V(2, 1, 0.5)).Length() - 1 }},
	{sdf.Geometry{Shape: sdf.Cylinder, Radius: 0.7, Length: 3}, func(p vec) float64 { return max(math.Hypot(p.X, p.Y)-0.7, math.Abs(p.Z)-1.5) }},
	{sdf.Geometry{Shape: sdf.Capsule, Radius: 0.7, Length: 2}, func(p vec) float64 { return spatial.V(p.X, p.Y, max(math.Abs(p.Z)-1, 0)).Length() - 0.7 }},
	{sdf.Geometry{Shape: sdf.Cone, Radius: 1.5, Length: 2}, func(p vec) float64 { return max(math.Hypot(p.X, p.Y)-0.75*(1-p.Z), -1-p.Z) }},
	{
		sdf.Geometry{Shape: sdf.Mesh, Mesh: octahedron(), Scale: spatial.V(-2, 1, 0.5)},
		func(p vec) float64 { return math.Abs(p.X)/2 + math.Abs(p.Y) + 2*math.Abs(p.Z) - 1 },
	},
}

// entry finds by search where a ray first enters a solid.
func entry(outside func(vec) float64, from, along vec) float64 {
	at := func(t float64) float64 { return outside(from.AddScaled(along, t)) }
	low, deepest := 0.0, 100.0
	for range 100 {
		if a, b := (2*low+deepest)/3, (low+2*deepest)/3; at(a) < at(b) {
			deepest = b
		} else {
			low = a
		}
	}
	if at(0) < 0 || at(deepest) > 0 {
		return math.Inf(1)
	}
	low = 0
	for range 60 {
		if middle := (low + deepest) / 2; at(middle) > 0 {
			low = middle
		} else {
			deepest = middle
		}
	}
	return low
}

func same(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-8 }

func TestRaysMeetSolidsWhereTheirEquationsSay(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 1))}
	for _, solid := range solids {
		w, hits := newWorld(t), 0
		model := w.add(solid.geometry, spatial.Identity())
		for i := range 2000 {
			pose, from := d.pose(5), d.vector(2)
			along := d.vector(0.7).Sub(from).Normalized()
			if i%4 == 0 { // exactly along an axis, and now and then through the middle
				pose, along = spatial.Identity(), []vec{{X: 1}, {Y: -1}, {Z: 1}, {Z: -1}}[i/4%4]
				from = d.vector(float64(i%3)*0.3).AddScaled(along, -4)
			}
			component.Pose.Set(&w.Store, model, pose)
			got, want := w.cast(pose.Mul(spatial.At(from.X, from.Y, from.Z)), along)[0].Distance, entry(solid.outside, from, along)
			if !same(got, want) {
				t.Fatalf("a ray from %v along %v meets the %s at %v, want %v", from, along, solid.geometry.Shape, got, want)
			}
			if got < 100 {
				hits++
			}
		}
		if hits < 500 || hits > 1900 {
			t.Errorf("%d of 2000 rays meet the %s, which tests little", hits, solid.geometry.Shape)
		}
	}
}

func TestBacksAreSeenOnlyIfTheMaterialIsDoubleSided(t *testing.T) {
	w := newWorld(t)
	w.add(sdf.Geometry{Shape: sdf.Plane, Normal: vec{X: 1}, Size: spatial.V(2, 2, 0)}, spatial.At(1, 0, 0))
	w.add(sdf.Geometry{Shape: sdf.Plane, Normal: vec{X: 1}, Size: spatial.V(2, 2, 0)}, spatial.At(-2, 0, 0))
	w.add(sdf.Geometry{Shape: sdf.Sphere, Radius: 3}, spatial.Identity())
	inf := math.Inf(1)
	for _, want := range [][]float64{{inf, 2, inf}, {1, 2, 3}} {
		hits := w.cast(spatial.Identity(), vec{X: 1}, vec{X: -1}, spatial.V(-0.8, 0.6, 0))
		if !slices.EqualFunc(hits, want, func(hit Hit, distance float64) bool { return same(hit.Distance, distance) }) {
			t.Errorf("got %v, want %v", hits, want)
		}
		for visual := range component.Visual.All(w) {
			component.Material.Set(&w.Store, visual, sdf.Material{DoubleSided: true})
		}
	}
}

func TestTerrainAndMeshAgreeWithEveryTriangle(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(2, 2))}
	size, offset := spatial.V(9, 6, 1.5), spatial.V(1, 2, -1)
	heights := &mesh.Heightmap{Columns: 23, Rows: 10}
	for range 230 {
		heights.Heights = append(heights.Heights, d.Float32())
	}
	at := func(x, y int) vec { return heights.Point(x, y, size).Add(offset) }
	var triangles [][3]vec
	for cell := range 22 * 9 {
		x, y := cell%22, cell/22
		triangles = append(triangles, [3]vec{at(x, y), at(x+1, y), at(x+1, y+1)}, [3]vec{at(x, y), at(x+1, y+1), at(x, y+1)})
	}
	w, tree, hits := newWorld(t), NewMesh(slices.Values(triangles)), 0
	w.add(sdf.Geometry{Shape: sdf.Heightmap, Heightmap: heights, Size: size, Terrain: &sdf.Terrain{Offset: offset}}, spatial.Identity())
	for i := range 3000 {
		from, along := d.vector(2).Add(vec{Z: 1}), d.vector(1).Normalized()
		if i < 230 { // straight down on each point of the grid
			from, along = at(i%23, i/23).Add(vec{Z: 2}), vec{Z: -1}
		}
		every := ray{origin: from, direction: along, span: span{0, math.Inf(1)}}
		for k := range triangles {
			every.stopAtTriangle(&triangles[k])
		}
		inMesh, normal, hit := tree.Cast(from, along, math.Inf(1), false)
		inTerrain := w.cast(spatial.At(from.X, from.Y, from.Z), along)[0].Distance
		if !same(inMesh, every.leave) || !same(inTerrain, every.leave) || hit && normal.Z <= 0 || i < 230 && !same(inTerrain, 2) {
			t.Fatalf("from %v along %v: %v in the mesh and %v in the terrain, want %v", from, along, inMesh, inTerrain, every.leave)
		}
		if hit {
			hits++
		}
	}
	if hits < 600 {
		t.Errorf("only %d rays meet the terrain", hits)
	}
}

func TestTheSceneFollowsTheWorldAndAgreesWithEverySolid(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 3))}
	w := newWorld(t)
	models, kinds := make([]ecs.Entity, 40), make([]int, 40)
	for i := range models {
		kinds[i] = i % len(solids)
		models[i] = w.add(solids[kinds[i]].geometry, d.pose(4))
	}
	rays := make([]vec, 70)
	for i := range rays {
		rays[i] = spatial.RPY(0, 0.01*float64(i), 0.09*float64(i)).Rotate(vec{X: 1})
	}
	for round := range 15 {
		for range 10 {
			component.Pose.Set(&w.Store, models[d.IntN(len(models))], d.pose(4))
		}
		if round%5 == 4 {
			w.Remove(models[round])
			kinds[round] = d.IntN(len(solids))
			models[round] = w.add(solids[kinds[round]].geometry, d.pose(4))
		}
		eye := d.pose(2)
		for i, hit := range w.cast(eye, rays...) {
			want, owner := math.Inf(1), ecs.None
			for k, model := range models {
				local := component.WorldPose(w, model).Inverse().Mul(eye)
				if distance := entry(solids[kinds[k]].outside, local.Position, local.Rotation.Rotate(rays[i])); distance < want {
					want, owner = distance, model
				}
			}
			if !same(hit.Distance, want) || component.TopLevel(w, hit.Visual) != owner {
				t.Fatalf("in round %d, ray %d gives %v, want %v on model %v", round, i, hit, want, owner)
			}
		}
	}
}

func TestFollowingMotionAllocatesNothing(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(4, 4))}
	w := newWorld(t)
	for i := range 50 {
		w.add(solids[i%len(solids)].geometry, d.pose(4))
	}
	scatter := func() {
		for model := range component.Model.All(w) {
			component.Pose.Set(&w.Store, model, d.pose(4))
		}
		w.scene.follow(false)
		w.scene.build()
	}
	w.scene.Update()
	if allocations := testing.AllocsPerRun(20, scatter); allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}

func TestNonsenseHidesNothingElse(t *testing.T) {
	w := newWorld(t)
	for _, solid := range solids {
		w.add(solid.geometry, spatial.At(math.NaN(), 0, 0))
		w.add(solid.geometry, spatial.At(1e308, math.Inf(1), 0))
		w.add(sdf.Geometry{Shape: solid.geometry.Shape}, spatial.At(0, 1, 0))
	}
	w.add(sdf.Geometry{Shape: sdf.Mesh, Mesh: &mesh.Mesh{}, Scale: spatial.V(1, 1, 1)}, spatial.Identity())
	w.add(sdf.Geometry{Shape: sdf.Box, Size: spatial.V(0, 1, 1)}, spatial.At(3, 0, 0))
	if hits := w.cast(spatial.At(-1, 0, 0), vec{X: 1}, vec{X: math.NaN()}, vec{}); !same(hits[0].Distance, 4) || hits[1].Visual != ecs.None || hits[2].Visual != ecs.None {
		t.Errorf("got %v", hits)
	}
	if hit := w.cast(spatial.At(math.NaN(), 0, 0), vec{X: 1})[0]; hit.Visual != ecs.None {
		t.Errorf("from nowhere got %v", hit)
	}
}

func TestRaysMeetAnActorAsItsSkeletonBendsIt(t *testing.T) {
	// One joint carries the upper tip of an octahedron 2 m up in a second. The other stands still.
	skin, whole := octahedron(), spatial.V(1, 1, 1)
	skin.Parts[0].Weights = slices.Repeat([]mesh.Weights{{Shares: [4]float32{1}}}, 6)
	skin.Parts[0].Weights[4].Joints[0] = 1
	skin.Skeleton = &mesh.Skeleton{Joints: []mesh.Joint{
		{Name: "root", Parent: -1, Rest: mesh.Identity(), InverseBind: mesh.Identity()},
		{Name: "tip", Rest: mesh.Identity(), InverseBind: mesh.Identity()},
	}}
	skin.Animations = []mesh.Animation{{Tracks: []mesh.Track{{Joint: 1, Keys: []mesh.Key{
		{Rotation: spatial.NoRotation(), Scale: whole}, {Time: 1, Position: vec{Z: 2}, Rotation: spatial.NoRotation(), Scale: whole},
	}}}}}
	clip, err := mesh.NewClip(skin, skin, "", 1)
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t)
	actor := component.CreateActor(&w.Store, ecs.None, &sdf.Actor{
		Pose: spatial.At(0, 0, 1), Skin: sdf.Geometry{Shape: sdf.Mesh, Mesh: skin, Scale: whole.Scale(2)}, Animations: []sdf.Animation{{Clip: clip}},
	})
	for _, time := range []float64{0, 0.75, 0.25} {
		component.Playback.Set(&w.Store, component.Find(w, actor, component.Visual, component.SkinName), component.Frame{Time: time})
		// A quarter of the way out, the side is at three quarters of the tip's height.
		if got, want := w.cast(spatial.At(0.25, 0.25, 10), vec{Z: -1})[0].Distance, 9-0.75*2*(1+2*time); !same(got, want) {
			t.Errorf("at %g s got %v, want %v", time, got, want)
		}
	}
}
