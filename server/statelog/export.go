package statelog

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/csvtext"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/state"
)

// Selection says what [Log.Export] writes. The zero value is everything.
type Selection struct {
	// NoPoses and NoJoints leave out those rows and their columns.
	NoPoses, NoJoints bool
	// Names, such as "rover" or "rover::wheel", choose those entities and all in them.
	Names []string
	// From and To bound the times. A To of zero is the end.
	From, To time.Duration
	// Period is the least time between the rows of an entity.
	Period time.Duration
}

// exporter writes the rows of one moment at a time.
type exporter struct {
	Selection
	table *csv.Writer
	stage *stage
	store ecs.Store
	// fixed holds the poses last written for static things, which get a row only when they move.
	fixed   map[ecs.Entity]spatial.Pose
	matched map[string]bool
	joints  bool
	row     []string
}

// Export writes CSV with a row for each model, actor, link and joint axis at each
// recorded time. Poses are in the world frame.
func (l *Log) Export(ctx context.Context, to io.Writer, selection Selection) error {
	if err := l.CheckWorld(); err != nil {
		return err
	}
	if selection.From > l.end || selection.To > 0 && selection.To < l.start {
		return l.place.Errorf("those times are outside the log").Advise("it runs from %s to %s", seconds(l.start), seconds(l.end))
	}
	x := &exporter{Selection: selection, table: csv.NewWriter(to), fixed: map[ecs.Entity]spatial.Pose{}, matched: map[string]bool{}}
	component.World.Set(&x.store, x.store.Create(ecs.None), component.Tag{})
	x.stage = newStage(&x.store, nil, l.folder, once(func(p problem.Problem) { p.Place = l.place; l.report(p) }))
	x.write("time", "type", "name", []string{"x", "y", "z", "qw", "qx", "qy", "qz"}, []string{"axis", "position", "velocity"})

	c := l.newCursor(l.storedKeyframe(x.From - 1))
	defer c.close()
	end, due, changed := min(cmp.Or(x.To, l.end), l.end), x.From, false
	for ctx.Err() == nil && x.table.Error() == nil && c.take(end) {
		changed = changed || l.topics[c.next.topic].isState()
		if now := c.at.time; changed && (!c.peek() || c.next.time > now) {
			if changed = false; now >= due {
				x.stage.show(c.world, now, false)
				x.writeMoment(now)
				due = now + x.Period
			}
		}
	}
	c.tellOfDamage()
	x.table.Flush()
	if err := cmp.Or(ctx.Err(), x.table.Error()); err != nil {
		return err
	}
	if x.NoPoses && !x.joints {
		l.report(l.place.Warningf("there are no joint values to export").Advise("the world has no joint that moves, or Gazebo recorded it and no system asked for them"))
	}
	for _, name := range x.Names {
		if !x.matched[name] {
			return l.place.Errorf("nothing is called %q in that part of the log", name).Advise("`pergola log info` lists the models")
		}
	}
	return nil
}

func (x *exporter) writeMoment(now time.Duration) {
	at := rounded(now.Seconds())[0]
	for e := range x.store.Children(x.stage.world) {
		x.writeTree(at, e, "", len(x.Names) == 0, false)
	}
}

func (x *exporter) writeTree(at string, e ecs.Entity, scope string, chosen, static bool) {
	kind := x.kindOf(e)
	if kind == "" {
		return
	}
	name := scope + component.Name.Of(&x.store, e)
	if slices.Contains(x.Names, name) {
		x.matched[name], chosen = true, true
	}
	static = static || component.Static.Has(&x.store, e)
	switch {
	case !chosen:
	case kind == "joint" && !x.NoJoints:
		x.writeJoint(at, name, e)
	case kind != "joint" && !x.NoPoses:
		pose := component.WorldPose(&x.store, e)
		if last, written := x.fixed[e]; static && written && last == pose {
			break
		} else if static {
			x.fixed[e] = pose
		}
		p, q := pose.Position, pose.Rotation
		x.write(at, kind, csvtext.Cell(name), rounded(p.X, p.Y, p.Z, q.W, q.X, q.Y, q.Z), make([]string, 3))
	}
	for child := range x.store.Children(e) {
		x.writeTree(at, child, name+"::", chosen, static)
	}
}

func (x *exporter) kindOf(e ecs.Entity) string {
	switch {
	case component.Model.Has(&x.store, e):
		return "model"
	case component.Actor.Has(&x.store, e):
		return "actor"
	case component.Link.Has(&x.store, e):
		return "link"
	case component.Joint.Has(&x.store, e):
		return "joint"
	}
	return ""
}

func (x *exporter) writeJoint(at, name string, e ecs.Entity) {
	motion, recorded := component.JointState.Get(&x.store, e)
	if !recorded {
		return
	}
	for axis := range state.Freedom(component.Joint.Of(&x.store, e).Type) {
		x.joints = true
		x.write(at, "joint", csvtext.Cell(name), make([]string, 7), rounded(float64(axis), motion.Position[axis], motion.Velocity[axis]))
	}
}

func (x *exporter) write(at, kind, name string, pose, joint []string) {
	x.row = append(x.row[:0], at, kind, name)
	if !x.NoPoses {
		x.row = append(x.row, pose...)
	}
	if !x.NoJoints {
		x.row = append(x.row, joint...)
	}
	_ = x.table.Write(x.row) // The error stays in the table.
}

func rounded(values ...float64) []string {
	texts := make([]string, len(values))
	var room [32]byte
	for i, value := range values {
		texts[i] = string(appendRounded(room[:0], value))
	}
	return texts
}
