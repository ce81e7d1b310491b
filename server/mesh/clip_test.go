package mesh

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/server/spatial"
)

func fit(t *testing.T, skin, source *Mesh, scale float64) *Clip {
	t.Helper()
	clip, err := NewClip(skin, source, "", scale)
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

// expectLegMotion expects the motion that testdata/leg.dae describes.
func expectLegMotion(t *testing.T, skin, source *Mesh) {
	t.Helper()
	clip := fit(t, skin, source, 1)
	half := math.Sqrt(0.5)
	expectEqual(t, "duration and stride", []float64{clip.Duration(), clip.Stride()}, []float64{2, 1})
	expectEqual(t, "at the start", skinned(skin, clip, -1), skin.Parts[0].Positions)
	expectEqual(t, "half way", skinned(skin, clip, 1), []spatial.Vec3{v(0.8, 0, 2), v(0.8, 0.1, 1), v(0.8-half, 0, 1-half)})
	expectEqual(t, "past the end", skinned(skin, clip, 9), []spatial.Vec3{v(1, 0, 2), v(1, 0.1, 1), v(0, 0, 1)})
	expectEqual(t, "in place", skinned(skin, clip.InPlace(), 2), []spatial.Vec3{v(0, 0, 0), v(0, 0.1, -1), v(-1, 0, -1)})
	expectEqual(t, "times at distances", []float64{clip.TimeAt(0.4), clip.TimeAt(0.9), clip.TimeAt(7.4)}, []float64{0.5, 1.5, 0.5})
}

func TestAnimationOfAnotherFileIsPairedByName(t *testing.T) {
	leg := sample(t, "leg.dae")
	skin := load(t, "skin.dae", edit(t, leg, "hip-node/transform", "none", "knee-node/bend.ANGLE", "none"))
	withoutSkin := edit(t, leg, `<instance_controller url="#skin"><skeleton>#hip-node</skeleton></instance_controller>`, "",
		`<node name="armature">`, `<node name="spare" type="JOINT"/><node name="armature">`)
	expectLegMotion(t, skin, load(t, "walk.dae", withoutSkin))

	_, err := NewClip(skin, skin, "", 1)
	expectError(t, err, "no animation")
	_, err = NewClip(skin, load(t, "other.dae", edit(t, withoutSkin, `sid="hip"`, `sid="a"`, `sid="knee"`, `sid="b"`)), "", 1)
	expectError(t, err, "no joint in common")
}

// The capture rests with its thigh along +Y, and the skin with its thigh down.
func TestCapturePointsTheSkinsBonesAndKeepsTheirLengths(t *testing.T) {
	skin := load(t, "leg.dae", sample(t, "leg.dae"))
	clip := fit(t, skin, load(t, "kick.bvh", sample(t, "kick.bvh")), 0.01)
	expectEqual(t, "first frame", skinned(skin, clip, 0), []spatial.Vec3{v(0, 0, 2), v(0, 1, 2.1), v(0, 2, 2)})
	last := skinned(skin, clip, 0.5)
	expectEqual(t, "hip and foot in the last frame", []spatial.Vec3{last[0], last[2]}, []spatial.Vec3{v(3, 0, 2), v(2, 0, 3)})
	expectEqual(t, "stride", clip.Stride(), 3)
}

func TestDamagedCaptureIsRefused(t *testing.T) {
	whole := sample(t, "kick.bvh")
	for _, c := range [][3]string{
		{"Frames: 2", "Frames: 2000000000", "cut short: expected 2000000000 frames, found 2"},
		{"0 0 90\n", "0 0\n", "a.bvh:20: expected 9 numbers, found 8"},
		{"Time: 0.5", "Time: 0", "a.bvh:18: the frame time"},
		{"Xposition", "Wposition", `a.bvh:5: found "Wposition"`},
		{"300", "nan", "not finite"},
	} {
		expectRefusal(t, "a.bvh", edit(t, whole, c[0], c[1]), c[2])
	}
}

func TestKeyRebuildsTheTransformThatItSplits(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		angle, stretch := rapid.Float64Range(-math.Pi, math.Pi), rapid.Float64Range(0.1, 10)
		mirror := rapid.SampledFrom([]float64{1, -1}).Draw(rt, "mirror")
		want := Key{
			Position: v(1, 2, 3), Rotation: spatial.RPY(angle.Draw(rt, "roll"), angle.Draw(rt, "pitch"), angle.Draw(rt, "yaw")),
			Scale: v(stretch.Draw(rt, "x"), stretch.Draw(rt, "y")*mirror, stretch.Draw(rt, "z")),
		}.transform()
		if got := want.key(0).transform(); !nearlyEqual(got, want) {
			rt.Fatalf("got %v, want %v", got, want)
		}
	})
}
