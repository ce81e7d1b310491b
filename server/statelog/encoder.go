package statelog

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Gazebo lays a log over its own world, level and wind, which are entities 1 to 3.
const (
	worldID    = 1
	reservedID = 3
)

// encoder turns deltas into states that hold only what differs from the last.
type encoder struct {
	replica ecs.Store
	written *tableau
	files   *collector
	// known maps the server's entities to the log's. A reset gives the server's ids
	// out again, but a log's are for life.
	known  map[ecs.Entity]identity
	lastID uint64

	changes []change
	text    []byte
	printer printer
}

type identity struct {
	id      uint64
	parent  ecs.Entity
	element *xmlfile.Element
}

func newEncoder(files *collector) *encoder {
	return &encoder{written: newTableau(), files: files, known: map[ecs.Entity]identity{}, lastID: reservedID}
}

// encode returns a state that lasts until the next call, and whether it has anything in it.
func (n *encoder) encode(delta *ecs.Delta) (encoded []byte, news bool) {
	n.replica.Apply(delta)
	n.changes, n.text = n.changes[:0], n.text[:0]
	if delta.Whole {
		n.forgetStrangers()
	}
	for _, e := range delta.Removed {
		n.forget(e)
	}
	for _, e := range delta.Created {
		n.introduce(e)
	}
	for e, present := range component.Pose.Changed(delta) {
		n.putPose(e, present)
	}
	state.EachChange(n.replica.View(), delta, n.putComponent, poseKind)
	if delta.Whole {
		n.unsetTheRest()
	}
	n.changes = slices.DeleteFunc(n.changes, func(c change) bool { return !n.written.apply(c) })
	n.written.takeTouched()
	slices.SortStableFunc(n.changes, func(a, b change) int { return cmp.Compare(a.entity, b.entity) })
	return n.printer.print(n.changes, len(delta.Created)+len(delta.Removed) > 0), len(n.changes) > 0
}

// forgetStrangers removes the entities that a reset has taken away, or whose ids now mean something else.
func (n *encoder) forgetStrangers() {
	for _, e := range slices.Sorted(maps.Keys(n.known)) {
		was := n.known[e]
		_, parentKnown := n.known[was.parent]
		same := n.replica.Exists(e) && was.parent == n.replica.Parent(e) && was.element == component.Element.Of(&n.replica, e)
		if !same || was.parent != ecs.None && !parentKnown {
			n.forget(e)
		}
	}
}

func (n *encoder) forget(e ecs.Entity) {
	n.changes = append(n.changes, change{entity: n.known[e].id, operation: remove})
	delete(n.known, e)
}

func (n *encoder) introduce(e ecs.Entity) {
	parent := n.replica.Parent(e)
	if _, known := n.known[e]; !known {
		id := uint64(worldID)
		if !component.World.Has(&n.replica, e) {
			n.lastID++
			id = n.lastID
		}
		n.known[e] = identity{id, parent, component.Element.Of(&n.replica, e)}
	}
	if parent != ecs.None {
		n.put(e, parentKind, n.reference(parent))
	}
}

func (n *encoder) reference(e ecs.Entity) []byte { return strconv.AppendUint(nil, n.known[e].id, 10) }

func (n *encoder) put(e ecs.Entity, kind uint64, data []byte) {
	c := change{n.known[e].id, kind, data, set}
	if data == nil {
		c.operation = unset
	}
	n.changes = append(n.changes, c)
}

func (n *encoder) putComponent(e ecs.Entity, kind uint64, data []byte) {
	switch {
	case data == nil:
	case kind == canonicalLinkKind:
		data = n.reference(component.CanonicalLink.Of(&n.replica, e))
	case kind == geometryKind:
		data = n.files.geometry(n.replica.View(), e, data)
	case kind == materialKind:
		data = n.files.withTextures(data, component.Material.Of(&n.replica, e))
	case kind == visualSourceKind || kind == actorSourceKind:
		n.put(e, filesKind, n.files.source(data))
	}
	n.put(e, kind, data)
}

// unsetTheRest follows a whole delta, which does not say what components have gone.
func (n *encoder) unsetTheRest() {
	given := map[[2]uint64]bool{}
	for _, c := range n.changes {
		given[[2]uint64{c.entity, c.kind}] = true
	}
	for e, known := range n.known {
		if written := n.written.entities[known.id]; written != nil {
			for _, p := range written.parts {
				if !given[[2]uint64{known.id, p.kind}] {
					n.put(e, p.kind, nil)
				}
			}
		}
	}
}

func (n *encoder) putPose(e ecs.Entity, present bool) {
	if !present {
		n.put(e, poseKind, nil)
		return
	}
	start := len(n.text)
	n.text = appendPose(n.text, component.Pose.Of(&n.replica, e))
	n.put(e, poseKind, n.text[start:])
}

func appendPose(text []byte, pose spatial.Pose) []byte {
	roll, pitch, yaw := pose.Rotation.RPY()
	for _, value := range [...]float64{pose.Position.X, pose.Position.Y, pose.Position.Z, roll, pitch, yaw} {
		text = append(appendRounded(text, value), ' ')
	}
	return text[:len(text)-1]
}

// appendRounded keeps nine decimals. Rounding noise then changes nothing, so a link that
// is fixed in its model is written once.
func appendRounded(text []byte, value float64) []byte {
	const scale = 1_000_000_000
	if !(math.Abs(value) < scale) {
		return strconv.AppendFloat(text, value, 'g', -1, 64)
	}
	units := int64(math.Round(value * scale))
	if units < 0 {
		text, units = append(text, '-'), -units
	}
	if text = strconv.AppendInt(text, units/scale, 10); units%scale == 0 {
		return text
	}
	point := len(text)
	text = strconv.AppendInt(text, scale+units%scale, 10)
	text[point] = '.' // in place of the 1 that kept the leading zeros
	return bytes.TrimRight(text, "0")
}
