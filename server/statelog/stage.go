package statelog

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/state"
)

const (
	// maxDepth stops parents that lead round in a circle.
	maxDepth = 256
	// maxIDGap bounds how far ids skip ahead to match the log's, as a store's index grows with them.
	maxIDGap = 1024
)

var (
	// shownKinds say what an entity is. One with none of them, such as Gazebo's wind, is left out.
	shownKinds = kindsNamed("Model", "Link", "Collision", "Joint", "Light", "Sensor", "Actor", "pergola.ActorSource")
	// looseKinds can be decoded alone. Others share a value, so they are decoded together.
	looseKinds = kindsNamed("Pose", "JointPosition", "JointVelocity", "pergola.Playback", "Light", "Material", "Transparency")
	// unplayableKinds are things of Gazebo's that a viewer would miss.
	unplayableKinds = map[uint64]string{
		state.TypeID("ParticleEmitter"): "particle emitter", state.TypeID("Projector"): "projector",
	}
)

func kindsNamed(names ...string) (kinds []uint64) {
	for _, name := range names {
		kinds = append(kinds, state.TypeID(name))
	}
	return kinds
}

// stage makes a store match a tableau, by changing only what differs. Entities have
// the log's ids when they first appear, and new ones if they come back after a seek.
type stage struct {
	decoder state.Decoder
	folder  string
	world   ecs.Entity
	shown   map[uint64]*figure
	// scripted is set once there is an actor that Gazebo recorded.
	scripted bool
}

// figure is an entity of the log, as it was last shown.
type figure struct {
	entity
	id ecs.Entity
}

// newStage reads no meshes if loader is nil.
func newStage(store *ecs.Store, loader *sdf.Loader, folder string, report problem.Reporter) *stage {
	return &stage{
		decoder: state.Decoder{Store: store, Loader: loader, Report: report},
		folder:  folder, world: component.WorldEntity(store), shown: map[uint64]*figure{},
	}
}

// show looks at the entities that the tableau has touched, or at all of them.
func (s *stage) show(t *tableau, now time.Duration, all bool) {
	defer s.perform(now)
	ids := t.takeTouched()
	if all {
		ids = slices.AppendSeq(slices.Collect(maps.Keys(t.entities)), maps.Keys(s.shown))
	}
	if len(ids) == 0 {
		return
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	s.clear(t, ids, all)
	for _, id := range ids {
		s.place(t, id, 0)
	}
	update := &msgs.SerializedStateMap{Entities: make(map[uint64]*msgs.SerializedEntityMap, len(ids))}
	for _, id := range ids {
		if f := s.shown[id]; f != nil && s.decoder.Store.Exists(f.id) {
			update.Entities[uint64(f.id)] = s.describe(t, id, f)
		}
	}
	if err := s.decoder.Apply(update); err != nil {
		s.decoder.Report(problem.Place{}.Warningf("a damaged value is left out: %v", err))
	}
}

// clear removes what has left the tableau. With all, it also lets what the user has deleted come back.
func (s *stage) clear(t *tableau, ids []uint64, all bool) {
	for _, id := range ids {
		if f := s.shown[id]; f != nil && t.entities[id] == nil && f.id != s.world {
			s.decoder.Store.Remove(f.id)
		}
	}
	for _, id := range ids {
		if f := s.shown[id]; f != nil && (t.entities[id] == nil || all && !s.decoder.Store.Exists(f.id)) {
			delete(s.shown, id)
		}
	}
}

// place returns the store's entity for one of the log's, which it creates if need be, or [ecs.None].
func (s *stage) place(t *tableau, id uint64, depth int) ecs.Entity {
	if f := s.shown[id]; f != nil {
		return f.id
	}
	wanted, store := t.entities[id], s.decoder.Store
	if wanted.has(worldKind) {
		s.shown[id] = &figure{id: s.world}
		return s.world
	}
	if depth > maxDepth || !s.canShow(wanted) {
		return ecs.None
	}
	parent := s.place(t, wanted.reference(parentKind), depth+1)
	if !store.Exists(parent) {
		return ecs.None
	}
	e := ecs.Entity(id)
	if wanted.has(scriptKind) {
		e = s.createScripted(wanted, parent)
	} else if e > store.View().Newest()+maxIDGap || !store.Restore(e, parent) {
		e = store.Create(parent)
	}
	if wanted.has(visualKind) {
		component.Visual.Set(store, e, component.VisualStyle{CastShadows: true, VisibilityFlags: math.MaxUint32})
	}
	s.shown[id] = &figure{id: e}
	return e
}

func (s *stage) canShow(e *entity) bool {
	for kind, what := range unplayableKinds {
		if e.has(kind) && s.decoder.Loader != nil {
			s.decoder.Report(problem.Place{}.Warningf("%s %q not loaded: Pergola cannot play those that Gazebo recorded", what, e.get(nameKind)))
			return false
		}
	}
	return slices.ContainsFunc(shownKinds, e.has) || e.has(visualKind) && e.has(geometryKind)
}

// describe returns what turns a figure into the tableau's entity, and notes that as done.
func (s *stage) describe(t *tableau, id uint64, f *figure) *msgs.SerializedEntityMap {
	wanted := t.entities[id]
	components := map[int64]*msgs.SerializedComponent{}
	put := func(kind uint64, data []byte) {
		// The player keeps its own pace, and its own world.
		if kind != physicsKind && kind != worldKind {
			components[int64(kind)] = &msgs.SerializedComponent{Type: kind, Component: data, Remove: data == nil}
		}
	}
	f.parts = slices.DeleteFunc(f.parts, func(p part) bool {
		gone := !wanted.has(p.kind)
		if gone {
			put(p.kind, nil)
		}
		return gone
	})
	whole := false
	for _, p := range wanted.parts {
		if f.set(p.kind, p.data) {
			put(p.kind, p.data)
			whole = whole || !slices.Contains(looseKinds, p.kind)
		}
	}
	if whole {
		for _, p := range wanted.parts {
			put(p.kind, p.data)
		}
		if link := s.shown[wanted.reference(canonicalLinkKind)]; link != nil {
			put(canonicalLinkKind, strconv.AppendUint(nil, uint64(link.id), 10))
		}
		if kind, source := s.source(wanted, t.entities[wanted.reference(parentKind)]); source != nil {
			s.checkTextures(source)
			put(kind, source)
		}
	}
	return &msgs.SerializedEntityMap{Components: components}
}
