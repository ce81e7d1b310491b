package render_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/render/internal/stage"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// slidingTile returns an actor whose one joint takes a tile 4 m along X in a
// second, while it tips it by 60 degrees about X.
func slidingTile(t *testing.T) sdf.Actor {
	part := tile(0, 0, 0, nil)
	for range part.Positions {
		part.Weights = append(part.Weights, mesh.Weights{Shares: [4]float32{1}})
	}
	skin, whole := meshOf(part), spatial.V(1, 1, 1)
	skin.Mesh.Skeleton = &mesh.Skeleton{Joints: []mesh.Joint{{Name: "root", Parent: -1, Rest: mesh.Identity(), InverseBind: mesh.Identity()}}}
	skin.Mesh.Animations = []mesh.Animation{{Tracks: []mesh.Track{{Keys: []mesh.Key{
		{Rotation: spatial.NoRotation(), Scale: whole},
		{Time: 1, Position: spatial.V(4, 0, 0), Rotation: spatial.RPY(math.Pi/3, 0, 0), Scale: whole},
	}}}}}
	clip, err := mesh.NewClip(skin.Mesh, skin.Mesh, "", 1)
	if err != nil {
		t.Fatal(err)
	}
	return sdf.Actor{Skin: skin, Animations: []sdf.Animation{{Clip: clip}}}
}

func addActor(world *stage.Stage, actor sdf.Actor, pose spatial.Pose) (skin ecs.Entity) {
	actor.Pose = pose
	return component.Find(world, component.CreateActor(&world.Store, world.World, &actor), component.Visual, "skin")
}

func TestEachSkinFollowsItsOwnAnimation(t *testing.T) {
	s := newStudio(t)
	s.AddLight(stage.Sun(down))
	s.Add(stage.Box(20, 20, 0.1), spatial.At(0, 0, -2), white)
	actor := slidingTile(t)
	moving := addActor(s.Stage, actor, spatial.Identity())
	addActor(s.Stage, actor, spatial.At(0, 3, 0))
	camera := cameraAt(posed(4, 0, 10, math.Pi/2, 0))
	camera.Depth = true
	depthAt := func(p photo, point spatial.Vec3) float64 {
		u, v := p.project(point)
		return float64(p.Depth[int(v)*camera.Width+int(u)])
	}
	wantNear(t, "the depth of the tile at rest", depthAt(s.shoot(camera), spatial.Vec3{}), 10, 1e-3)

	component.Playback.Set(&s.Store, moving, component.Frame{Time: 1})
	p := s.shoot(camera)
	wantNear(t, "the depth where it was", depthAt(p, spatial.Vec3{}), 11.95, 1e-3)
	wantNear(t, "the depth of the other actor", depthAt(p, spatial.V(0, 3, 0)), 10, 1e-3)
	tipped := p.pointAt(100, 75, depthAt(p, spatial.V(4, 0, 0)))
	wantNear(t, "the height of the tipped tile", tipped.Z, tipped.Y*math.Sqrt(3), 1e-3)
	wantNear(t, "the light on it", p.brightness(tipped), headOn/2, 0.02)
	wantGrey(t, "its shadow", s.shoot(cameraAt(posed(4, 0, -1.2, math.Pi/2, 0))).pixel(100, 75), 0)
}
