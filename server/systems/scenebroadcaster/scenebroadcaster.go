// Package scenebroadcaster is the SceneBroadcaster system: it keeps the window's
// view up to date, and gives other programs the poses, the scene and the state.
package scenebroadcaster

import (
	"errors"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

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
	scene                             sceneService
	state                             stateService
}

func (b *broadcaster) Configure(setup *system.Setup) (err error) {
	b.feed = setup.Feed
	b.stateRate = readRate(setup.Params, "state_hertz")
	b.dynamicRate = readRate(setup.Params, "dynamic_pose_hertz")
	b.posesRate = throttle{interval: time.Second / defaultHertz}
	prefix := "/world/" + setup.WorldName
	if setup.Node.Bus().HasService(prefix + "/scene/info") {
		return problem.Place{}.Warningf("a second SceneBroadcaster is not loaded: the world has one already")
	}
	if b.poses, err = transport.Advertise[*msgs.Pose_V](setup.Node, prefix+"/pose/info"); err != nil {
		return err
	}
	b.dynamicPoses, err = transport.Advertise[*msgs.Pose_V](setup.Node, prefix+"/dynamic_pose/info")
	b.state.rate = b.stateRate
	return errors.Join(err, b.scene.start(setup.Node, prefix, setup.Entities.View()), b.state.start(setup, prefix))
}

// Reset has nothing to undo. Having it keeps subscribers connected through a reset.
func (b *broadcaster) Reset(system.Step, *ecs.Store) {}

func (b *broadcaster) Close() {
	b.state.stop()
	if b.scene.comings != nil {
		b.scene.comings.Close()
	}
}

func (b *broadcaster) PostUpdate(step system.Step, view ecs.View) {
	b.scene.update(view)
	b.state.update(step)
	// A paused world changes only when it is edited, which should show at once.
	if b.feed.HasSubscribers() && (step.Paused || b.stateRate.due(step)) {
		b.feed.Publish(view, step.SimTime)
	}
	if b.poses.HasSubscribers() && b.posesRate.due(step) {
		b.poses.Publish(poses(view, step.SimTime, isPlaced))
	}
	if b.dynamicPoses.HasSubscribers() && b.dynamicRate.due(step) {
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
