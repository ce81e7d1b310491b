package raycast

import (
	"cmp"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Eye is where rays come from, and what they can meet.
type Eye struct {
	// Pose is in the world.
	Pose spatial.Pose
	// Far is the length of the rays.
	Far float64
	// Rays pass through a visual whose flags share no bit with Mask.
	Mask uint32
	// They also pass through what is nearer than Clearance and belongs to Carrier, a top-level model.
	Carrier   ecs.Entity
	Clearance float64
	// Workers limits the goroutines that share many rays; zero is one per core. It never changes a hit.
	Workers int
}

// Hit is what a ray met first. If that is nothing, Distance is +Inf and Visual is [ecs.None].
type Hit struct {
	Distance float64
	Visual   ecs.Entity
}

// Cast sends rays along vectors of the eye's frame, and writes a hit for each. Distances are in
// lengths of those vectors. A surface is seen only from its front, so rays pass out of a housing,
// unless its visual's material is double-sided. The materials in a mesh's file do not count.
//
// It is fastest if rays that follow each other point nearly the same way. Any number of
// goroutines may cast at once between two updates.
func (s *Scene) Cast(eye Eye, rays []spatial.Vec3, hits []Hit) {
	const worthWaking = 4096
	hits = hits[:len(rays):len(hits)] // too few must panic here, and not on a helper
	helpers := min(cmp.Or(eye.Workers, runtime.GOMAXPROCS(0)), len(rays)/worthWaking) - 1
	if helpers <= 0 {
		s.castAlone(eye, rays, hits)
	} else {
		s.castTogether(eye, rays, hits, helpers)
	}
}

// castTogether waits for the shares and not for the helpers, so one that is slow to wake delays nothing.
func (s *Scene) castTogether(eye Eye, rays []vec, hits []Hit, helpers int) {
	const share = 512
	var taken atomic.Int64
	var done sync.WaitGroup
	done.Add((len(rays) + share - 1) / share)
	work := func() {
		for start := int(taken.Add(share)) - share; start < len(rays); start = int(taken.Add(share)) - share {
			end := min(start+share, len(rays))
			s.castAlone(eye, rays[start:end], hits[start:end])
			done.Done()
		}
	}
	for range helpers {
		go work()
	}
	work()
	done.Wait()
}

func (s *Scene) castAlone(eye Eye, rays []vec, hits []Hit) {
	turn := eye.Pose.Rotation.Matrix()
	b := bundles.Get().(*bundle)
	defer bundles.Put(b)
	b.Eye = eye
	for start := 0; start < len(rays); start += bundleSize {
		b.load(&turn, rays[start:min(start+bundleSize, len(rays))])
		if len(s.tree.nodes) > 0 && b.reach(&s.tree.nodes[0].box).exists() {
			s.search(&s.tree.nodes[0], b)
		}
		for i := range b.count {
			hit := b.hits[i]
			if hit.Visual == ecs.None {
				hit.Distance = math.Inf(1)
			}
			hits[start+i] = hit
		}
	}
}

const bundleSize = 16

// bundles holds work space, which would otherwise be allocated because shapes are an interface.
var bundles = sync.Pool{New: func() any { return new(bundle) }}

// bundle is neighbouring rays, which go down the scene's tree as one.
type bundle struct {
	Eye
	count      int
	directions [bundleSize]vec
	// hits hold how far each ray still reaches.
	hits [bundleSize]Hit
	// inverse has one over the least and the greatest of the directions, on each axis.
	inverse box
	// farthest is the most that any ray still reaches.
	farthest float64
	ray      ray
}

func (b *bundle) load(turn *spatial.Mat3, rays []vec) {
	spread := emptyBox()
	b.count, b.farthest = len(rays), b.Far
	for i := range rays {
		b.directions[i], b.hits[i] = turn.Apply(rays[i]), Hit{Distance: b.Far}
		spread.includePoint(b.directions[i])
	}
	b.inverse = box{reciprocal(spread.low), reciprocal(spread.high)}
}

// reach returns a stretch outside which none of the rays is in a box.
func (b *bundle) reach(bounds *box) span {
	low, high := bounds.low.Sub(b.Pose.Position), bounds.high.Sub(b.Pose.Position)
	return span{0, b.farthest}.
		above(low.X, b.inverse.high.X).above(-high.X, -b.inverse.low.X).
		above(low.Y, b.inverse.high.Y).above(-high.Y, -b.inverse.low.Y).
		above(low.Z, b.inverse.high.Z).above(-high.Z, -b.inverse.low.Z)
}

// above keeps the part that is beyond a plane, which is at a distance from the origin along an axis.
func (s span) above(plane, inverse float64) span {
	if inverse > 0 {
		return span{greater(s.enter, plane*inverse), s.leave}
	}
	return span{s.enter, lesser(s.leave, plane*inverse)}
}

func (s *Scene) search(n *node, b *bundle) {
	if n.count > 0 {
		for _, item := range s.tree.items[n.first : n.first+n.count] {
			if o := &s.objects[item]; o.flags&b.Mask != 0 {
				b.meet(o)
			}
		}
		return
	}
	near, far := &s.tree.nodes[n.first], &s.tree.nodes[n.first+1]
	inNear, inFar := b.reach(&near.box), b.reach(&far.box)
	if inFar.enter < inNear.enter {
		near, far, inNear, inFar = far, near, inFar, inNear
	}
	if inNear.exists() {
		s.search(near, b)
	}
	if inFar.exists() && inFar.enter <= b.farthest {
		s.search(far, b)
	}
}

func (b *bundle) meet(o *object) {
	r := &b.ray
	r.origin, r.backs = o.toShape.Apply(b.Pose.Position.Sub(o.position)), o.backs
	near := 0.0
	if o.model == b.Carrier {
		near = b.Clearance
	}
	b.farthest = 0
	for i := range b.count {
		hit := &b.hits[i]
		r.direction, r.span = o.toShape.Apply(b.directions[i]), span{near, hit.Distance}
		// Of two surfaces in one place the first visual wins, so that the shape of the tree has no say.
		if o.cast(r) && (r.leave < hit.Distance || hit.Visual == ecs.None || o.visual < hit.Visual) {
			*hit = Hit{r.leave, o.visual}
		}
		b.farthest = greater(b.farthest, hit.Distance)
	}
}
