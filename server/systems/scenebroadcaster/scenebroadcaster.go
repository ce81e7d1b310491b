// Package scenebroadcaster is the SceneBroadcaster system: it keeps the window's
// view up to date, and publishes poses.
package scenebroadcaster

import (
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const defaultHertz = 60

// Register offers the system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-scene-broadcaster-system",
		Name:     "gz::sim::systems::SceneBroadcaster",
		New:      func() system.System { return &broadcaster{} },
	})
}

type broadcaster struct {
	feed                              *state.Feed
	poses, dynamicPoses               *transport.Publisher[*msgs.Pose_V]
	stateRate, posesRate, dynamicRate throttle
}

func (b *broadcaster) Configure(setup *system.Setup) (err error) {
	b.feed = setup.Feed
	b.stateRate = readRate(setup.Params, "state_hertz")
	b.dynamicRate = readRate(setup.Params, "dynamic_pose_hertz")
	b.posesRate = throttle{interval: time.Second / defaultHertz}
	prefix := "/world/" + setup.WorldName
	if b.poses, err = transport.Advertise[*msgs.Pose_V](setup.Node, prefix+"/pose/info"); err != nil {
		return err
	}
	b.dynamicPoses, err = transport.Advertise[*msgs.Pose_V](setup.Node, prefix+"/dynamic_pose/info")
	return err
}

func (b *broadcaster) PostUpdate(step system.Step, view ecs.View) {
	// A paused world changes only when it is edited, which should show at once.
	if b.feed.HasSubscribers() && (step.Paused || b.stateRate.due()) {
		b.feed.Publish(view, step.SimTime)
	}
	if b.poses.HasSubscribers() && b.posesRate.due() {
		b.poses.Publish(poses(view, step.SimTime, isPlaced))
	}
	if b.dynamicPoses.HasSubscribers() && b.dynamicRate.due() {
		b.dynamicPoses.Publish(poses(view, step.SimTime, isMovable))
	}
}

func isPlaced(view ecs.View, e ecs.Entity) bool {
	return component.Model.Has(view, e) || component.Link.Has(view, e) || component.Visual.Has(view, e) || component.Light.Has(view, e)
}

func isMovable(view ecs.View, e ecs.Entity) bool {
	if component.Link.Has(view, e) {
		e = view.Parent(e)
	}
	return component.Model.Has(view, e) && !component.Static.Has(view, e)
}

// poses lists the wanted entities, each relative to its parent.
func poses(view ecs.View, simTime time.Duration, wanted func(ecs.View, ecs.Entity) bool) *msgs.Pose_V {
	list := &msgs.Pose_V{Header: &msgs.Header{Stamp: msgs.NewTime(simTime)}}
	for e, pose := range component.Pose.All(view) {
		if wanted(view, e) {
			message := msgs.NewPose(pose)
			message.Name, message.Id = component.Name.Of(view, e), uint32(e)
			list.Pose = append(list.Pose, message)
		}
	}
	return list
}

// throttle limits a rate in real time, since it serves people and not the simulation.
type throttle struct {
	interval time.Duration
	next     time.Time
}

func readRate(params *xmlfile.Reader, name string) throttle {
	const slowest = 0.001
	hertz := params.Float(name, defaultHertz)
	if hertz < slowest {
		params.Report(params.Place(name).Warningf("<%s> is %v, so %d is used", name, hertz, defaultHertz).
			Advise("give a positive rate"))
		hertz = defaultHertz
	}
	return throttle{interval: time.Duration(float64(time.Second) / hertz)}
}

func (t *throttle) due() bool {
	now := time.Now()
	if now.Before(t.next) {
		return false
	}
	t.next = now.Add(t.interval)
	return true
}
