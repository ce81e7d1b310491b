package state

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
)

// maxEntity bounds the ids taken from the wire, since a store's index grows with them.
const maxEntity = 1 << 24

// Keys that Pergola adds to the header of a state.
const (
	wholeKey    = "whole" // the state replaces all earlier ones
	sequenceKey = "seq"
)

var parentType = TypeID("ParentEntity")

// Encode returns a delta in the form of Gazebo's state topic. The delta must be
// the latest one taken from view.
func Encode(view ecs.View, delta *ecs.Delta) *msgs.SerializedStateMap {
	state := &msgs.SerializedStateMap{
		Header: &msgs.Header{}, Entities: map[uint64]*msgs.SerializedEntityMap{},
		HasOneTimeComponentChanges: len(delta.Created)+len(delta.Removed) > 0,
	}
	if delta.Whole {
		state.Header.Data = []*msgs.Header_Map{{Key: wholeKey}}
	}
	put := func(e ecs.Entity, kind uint64, data []byte) {
		entity := state.Entities[uint64(e)]
		if entity == nil {
			entity = &msgs.SerializedEntityMap{Id: uint64(e), Components: map[int64]*msgs.SerializedComponent{}}
			state.Entities[uint64(e)] = entity
		}
		entity.Components[int64(kind)] = &msgs.SerializedComponent{Type: kind, Component: data, Remove: data == nil}
	}
	for _, e := range delta.Removed {
		state.Entities[uint64(e)] = &msgs.SerializedEntityMap{Id: uint64(e), Remove: true}
	}
	for _, e := range delta.Created {
		if parent := view.Parent(e); parent != ecs.None {
			put(e, parentType, strconv.AppendUint(nil, uint64(parent), 10))
		}
	}
	EachChange(view, delta, put)
	return state
}

// Kinds returns the components that a state's values come from.
func Kinds() []ecs.Kind {
	kinds := []ecs.Kind{component.Element}
	for _, c := range codecs {
		if !slices.Contains(kinds, c.kind) {
			kinds = append(kinds, c.kind)
		}
	}
	return kinds
}

// EachChange visits the encoded components of a delta, less ParentEntity and the
// types given. Data is nil for one that was removed. The delta must be the latest one taken from view.
func EachChange(view ecs.View, delta *ecs.Delta, visit func(e ecs.Entity, typeID uint64, data []byte), except ...uint64) {
	var c *codec
	encode := func(e ecs.Entity, present bool) bool {
		if data := c.encode(view, e); data != nil || !present {
			visit(e, c.id, data)
		}
		return true
	}
	for i := range codecs {
		if c = &codecs[i]; !slices.Contains(except, c.id) {
			c.changed(delta)(encode)
		}
	}
}

// IsWhole reports whether a state from Pergola holds the whole world, and not only changes.
func IsWhole(state *msgs.SerializedStateMap) bool {
	return slices.ContainsFunc(state.GetHeader().GetData(), func(m *msgs.Header_Map) bool { return m.GetKey() == wholeKey })
}

// SetSequence numbers an encoded state, so that a reader can tell when it has missed one.
func SetSequence(state *msgs.SerializedStateMap, sequence uint64) {
	state.Header.Data = append(state.Header.Data, &msgs.Header_Map{Key: sequenceKey, Value: []string{strconv.FormatUint(sequence, 10)}})
}

// Sequence returns a state's number. It is false for a state from Gazebo, which has none.
func Sequence(state *msgs.SerializedStateMap) (uint64, bool) {
	for _, entry := range state.GetHeader().GetData() {
		if entry.GetKey() == sequenceKey && len(entry.GetValue()) == 1 {
			sequence, err := strconv.ParseUint(entry.GetValue()[0], 10, 64)
			return sequence, err == nil
		}
	}
	return 0, false
}

// Decoder applies the messages of a state topic, Pergola's or Gazebo's, to a store.
type Decoder struct {
	Store *ecs.Store
	// Loader, if set, reads the meshes, textures and actors that a state from Pergola names.
	Loader *sdf.Loader
	// Report, if set, hears of the files that Loader cannot read.
	Report problem.Reporter
}

// Apply creates, changes and removes entities. Components of unknown types are
// passed over. What is malformed is left out and named in the error.
func (d Decoder) Apply(state *msgs.SerializedStateMap) error {
	if IsWhole(state) {
		d.Store.Apply(new(ecs.Store).View().Snapshot())
	}
	var failures []error
	ids := slices.Sorted(maps.Keys(state.GetEntities()))
	holders := map[int64][]uint64{}
	for _, id := range ids {
		if err := d.place(ecs.Entity(id), state.GetEntities()[id]); err != nil {
			failures = append(failures, err)
		}
		for kind := range state.GetEntities()[id].GetComponents() {
			holders[kind] = append(holders[kind], id)
		}
	}
	// Kind by kind, so that every name is known before a joint looks for its links.
	for _, c := range codecs {
		for _, id := range holders[int64(c.id)] {
			e, encoded := ecs.Entity(id), state.GetEntities()[id].GetComponents()[int64(c.id)]
			if encoded == nil || !d.Store.Exists(e) {
				continue
			}
			if encoded.GetRemove() {
				c.remove(d.Store, e)
			} else if err := c.decode(d, e, encoded.GetComponent()); err != nil {
				failures = append(failures, fmt.Errorf("%s of entity %d: %w", c.name, e, err))
			}
		}
	}
	return errors.Join(failures...)
}

// place creates or removes an entity, as its message says.
func (d Decoder) place(e ecs.Entity, entity *msgs.SerializedEntityMap) error {
	if entity.GetRemove() {
		d.Store.Remove(e)
	}
	if entity.GetRemove() || d.Store.Exists(e) {
		return nil
	}
	var parent uint64
	var err error
	if encoded := entity.GetComponents()[int64(parentType)]; encoded != nil {
		parent, err = strconv.ParseUint(string(encoded.GetComponent()), 10, 64)
	}
	if err != nil || e > maxEntity || !d.Store.Restore(e, ecs.Entity(parent)) {
		return fmt.Errorf("entity %d cannot be created: its id is too large or out of order, or its parent is unknown", e)
	}
	return nil
}
