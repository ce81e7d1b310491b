package raycast

import (
	"sync"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Scene is the visuals of a store, arranged for rays.
type Scene struct {
	view ecs.View
	// users counts the calls of Open, less those of Close.
	users int
	// looks follows what the visuals are, motion where they are, and paint their materials, which a lamp changes often.
	looks, motion, paint *ecs.Tracker

	library library
	// frames are the visuals and all that holds them, parents first.
	frames  []frame
	objects []object
	// boxes are around the objects, in the world.
	boxes []box
	tree  tree
	// builtCost is the tree's when it was built.
	builtCost float64
}

// frame is an entity's place as of the last update.
type frame struct {
	entity       ecs.Entity
	parent       int // or -1
	local, world spatial.Pose
	moved        bool
}

// object is a visual.
type object struct {
	fitting
	// model is the top-level one.
	visual, model ecs.Entity
	frame         int
	flags         uint32
	backs         bool
	skin          *skin // or nil
	// A point p of the world is at toShape·(p - position) in the shape's frame.
	toShape  spatial.Mat3
	position vec
}

// open holds the scene of each store, so that a fleet's sensors keep one up to date and not one each.
var open = struct {
	sync.Mutex
	scenes map[ecs.View]*Scene
}{scenes: map[ecs.View]*Scene{}}

// Open returns the scene of a store. It costs nothing until its first Update, and must be closed.
// Open, Update and Close are for the goroutine that owns the store.
func Open(view ecs.View) *Scene {
	open.Lock()
	defer open.Unlock()
	s := open.scenes[view]
	if s == nil {
		s = &Scene{view: view}
		open.scenes[view] = s
	}
	s.users++
	return s
}

// Close undoes one Open.
func (s *Scene) Close() {
	open.Lock()
	defer open.Unlock()
	if s.users--; s.users > 0 {
		return
	}
	delete(open.scenes, s.view)
	if s.looks != nil {
		s.looks.Close()
		s.motion.Close()
		s.paint.Close()
	}
}

// Update brings the scene into line with the store. That is quick if things have only moved.
func (s *Scene) Update() {
	// decay is how much worse than when it was built the tree may get.
	const decay = 1.5
	first := s.looks == nil
	if first {
		s.looks = s.view.Track(component.Visual, component.Geometry)
		s.motion = s.view.Track(component.Pose, component.Playback)
		s.paint = s.view.Track(component.Material)
	}
	renewed := first || s.looks.Changed()
	switch {
	case renewed:
		s.gather()
		s.follow(true)
		s.build()
	case s.motion.Changed():
		if s.follow(false) && s.tree.refit(s.boxes) > decay*s.builtCost {
			s.build()
		}
	}
	if renewed || s.paint.Changed() {
		for i := range s.objects {
			s.objects[i].backs = component.Material.Of(s.view, s.objects[i].visual).DoubleSided
		}
	}
	s.looks.Skip()
	s.motion.Skip()
	s.paint.Skip()
}

func (s *Scene) build() {
	s.tree.build(s.boxes, 1)
	s.builtCost = s.tree.refit(s.boxes)
}

// gather lists the visuals afresh.
func (s *Scene) gather() {
	skins := map[ecs.Entity]*skin{}
	for i := range s.objects {
		if o := &s.objects[i]; o.skin != nil {
			skins[o.visual] = o.skin
		}
	}
	clear(s.objects)
	s.frames, s.objects, s.boxes = s.frames[:0], s.objects[:0], s.boxes[:0]
	s.library.turnOver()
	frames := map[ecs.Entity]int{ecs.None: -1}
	for e, style := range component.Visual.All(s.view) {
		geometry := component.Geometry.Of(s.view, e)
		fit, solid := s.library.fit(&geometry)
		if !solid {
			continue
		}
		o := object{
			fitting: fit, visual: e, model: component.TopLevel(s.view, e), frame: s.addFrame(e, frames),
			flags: style.VisibilityFlags,
		}
		if geometry.Mesh != nil && geometry.Mesh.Skeleton != nil && component.Actor.Has(s.view, s.view.Parent(e)) {
			if o.skin = skins[e]; o.skin == nil || o.skin.source != geometry.Mesh {
				o.skin = &skin{source: geometry.Mesh}
			}
			o.shape = o.skin
		}
		s.objects, s.boxes = append(s.objects, o), append(s.boxes, box{})
	}
}

func (s *Scene) addFrame(e ecs.Entity, known map[ecs.Entity]int) int {
	index, ok := known[e]
	if !ok {
		parent := s.addFrame(s.view.Parent(e), known)
		index = len(s.frames)
		s.frames, known[e] = append(s.frames, frame{entity: e, parent: parent}), index
	}
	return index
}

// follow places the objects that have moved, or all, and reports whether there were any.
func (s *Scene) follow(all bool) (changed bool) {
	for i := range s.frames {
		f := &s.frames[i]
		local := component.LocalPose(s.view, f.entity)
		if f.moved = all || local != f.local || f.parent >= 0 && s.frames[f.parent].moved; !f.moved {
			continue
		}
		f.local, f.world = local, local
		if f.parent >= 0 {
			f.world = s.frames[f.parent].world.Mul(local)
		}
	}
	for i := range s.objects {
		o := &s.objects[i]
		if bent := o.skin != nil && o.skin.bend(s.view, o.visual); bent || s.frames[o.frame].moved {
			s.boxes[i], changed = o.place(s.frames[o.frame].world), true
		}
	}
	return changed
}

// place puts the object's visual at a pose, and returns the box around it.
func (o *object) place(visual spatial.Pose) box {
	if o.skin != nil {
		o.bounds = o.skin.bounds()
	}
	pose := visual.Mul(o.pose)
	turn := pose.Rotation.Matrix()
	o.toShape, o.position = spatial.Diagonal(reciprocal(o.scale)).Mul(turn.Transposed()), pose.Position
	bounds := o.bounds.moved(turn.Mul(spatial.Diagonal(o.scale)), pose.Position)
	if bounds = bounds.padded(); !bounds.low.Add(bounds.high).IsFinite() {
		return box{} // where the NaNs in toShape meet no ray
	}
	return bounds
}
