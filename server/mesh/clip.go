package mesh

import (
	"errors"
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/internal/blend"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Clip is an animation that has been fitted to the skeleton of a skin.
type Clip struct {
	skeleton *Skeleton
	// keys holds each joint's, or nil for one that rests.
	keys     [][]Key
	duration float64
	inPlace  bool
	// progress follows the root along X, from where it starts. It never falls.
	progress []milestone
}

type milestone struct{ time, distance float64 }

// NewClip fits an animation of source to a skin, which may be the same mesh. It takes
// the animation of that name, or else the first. Joints are paired by their names; those
// of a BVH file by their places in the tree if they can be, and its lengths are
// multiplied by captureScale.
func NewClip(skin, source *Mesh, name string, captureScale float64) (*Clip, error) {
	switch {
	case skin.Skeleton == nil:
		return nil, errors.New("the skin has no skeleton")
	case len(source.Animations) == 0:
		return nil, errors.New("the file has no animation of a skeleton")
	}
	animation := source.Animations[max(0, slices.IndexFunc(source.Animations, func(a Animation) bool { return a.Name == name }))]
	c := &Clip{skeleton: skin.Skeleton, keys: make([][]Key, len(skin.Skeleton.Joints))}
	if source.captured {
		c.retarget(source.Skeleton, animation, captureScale)
	} else {
		c.adopt(source.Skeleton, animation)
	}
	if !slices.ContainsFunc(c.keys, func(keys []Key) bool { return keys != nil }) {
		return nil, errors.New("its skeleton has no joint in common with the skin's")
	}
	for _, keys := range c.keys {
		if len(keys) > 0 {
			c.duration = max(c.duration, keys[len(keys)-1].Time)
		}
	}
	c.followRoot()
	return c, nil
}

func (c *Clip) adopt(source *Skeleton, animation Animation) {
	for _, track := range animation.Tracks {
		joint := track.Joint
		if source != c.skeleton {
			joint = c.skeleton.find(source.Joints[joint].Name)
		}
		if joint != absent {
			c.keys[joint] = track.Keys
		}
	}
}

func (s *Skeleton) find(name string) int {
	return slices.IndexFunc(s.Joints, func(j Joint) bool { return j.Name == name && name != "" })
}

func (c *Clip) followRoot() {
	var start, farthest float64
	for i, key := range c.keys[c.skeleton.Root] {
		x := c.placeAt(c.skeleton.Root, key.Time).Offset.X
		if i == 0 {
			start = x
		}
		farthest = max(farthest, x-start)
		c.progress = append(c.progress, milestone{key.Time, farthest})
	}
}

// InPlace returns the clip with its root bone held at the origin, for an actor
// that a trajectory moves.
func (c *Clip) InPlace() *Clip {
	held := *c
	held.inPlace = true
	return &held
}

// Duration returns the time of the last key, in seconds.
func (c *Clip) Duration() float64 { return c.duration }

// Stride returns how far the root bone goes along X in one run of the clip.
func (c *Clip) Stride() float64 {
	if len(c.progress) == 0 {
		return 0
	}
	return c.progress[len(c.progress)-1].distance
}

// TimeAt returns the time at which the root bone has gone a distance along X, with the
// clip repeated as often as that takes. It is zero if the clip has no stride.
func (c *Clip) TimeAt(distance float64) float64 {
	if c.Stride() == 0 {
		return 0
	}
	first, second, fraction := bracket(len(c.progress), math.Mod(distance, c.Stride()), func(i int) float64 { return c.progress[i].distance })
	return blend.Number(c.progress[first].time, c.progress[second].time, fraction)
}

// Matrices appends a transform for each joint of the skin at a time, in seconds. A
// vertex is drawn at the sum of its joints' transforms of it, weighted by their shares.
func (c *Clip) Matrices(matrices []Transform, time float64) []Transform {
	start := len(matrices)
	for i, joint := range c.skeleton.Joints {
		place := c.localAt(i, time)
		if joint.Parent != absent {
			place = matrices[start+joint.Parent].Mul(place)
		}
		matrices = append(matrices, place)
	}
	var shift spatial.Vec3
	if c.inPlace {
		shift = matrices[start+c.skeleton.Root].Offset
	}
	for i, joint := range c.skeleton.Joints {
		matrix := &matrices[start+i]
		*matrix = matrix.Mul(joint.InverseBind)
		matrix.Offset = matrix.Offset.Sub(shift)
	}
	return matrices
}

// placeAt returns where a joint is in the mesh.
func (c *Clip) placeAt(joint int, time float64) Transform {
	if joint == absent {
		return Identity()
	}
	return c.placeAt(c.skeleton.Joints[joint].Parent, time).Mul(c.localAt(joint, time))
}

func (c *Clip) localAt(joint int, time float64) Transform {
	keys := c.keys[joint]
	if len(keys) == 0 {
		return c.skeleton.Joints[joint].Rest
	}
	first, second, fraction := bracket(len(keys), time, func(i int) float64 { return keys[i].Time })
	a, b := keys[first], keys[second]
	return Key{
		Position: blend.Point(a.Position, b.Position, fraction),
		Rotation: blend.Rotation(a.Rotation, b.Rotation, fraction),
		Scale:    blend.Point(a.Scale, b.Scale, fraction),
	}.transform()
}
