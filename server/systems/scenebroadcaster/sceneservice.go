package scenebroadcaster

import (
	"errors"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

// sceneService describes the scene on request, and tells of what joins and leaves it.
type sceneService struct {
	additions *transport.Publisher[*msgs.Scene]
	deletions *transport.Publisher[*msgs.UInt32_V]
	comings   *ecs.Tracker
}

func (s *sceneService) start(node *transport.Node, prefix string, view ecs.View) error {
	s.comings = view.Track(component.World)
	s.comings.Skip()
	var additionsErr, deletionsErr error
	s.additions, additionsErr = transport.Advertise[*msgs.Scene](node, prefix+"/scene/info")
	s.deletions, deletionsErr = transport.Advertise[*msgs.UInt32_V](node, prefix+"/scene/deletion")
	return errors.Join(additionsErr, deletionsErr,
		transport.Serve(node, prefix+"/scene/info", func(_ *msgs.Empty, reply func(*msgs.Scene)) {
			reply(describeScene(view, slices.Collect(view.Children(component.WorldEntity(view)))))
		}),
		transport.Serve(node, prefix+"/scene/graph", func(_ *msgs.Empty, reply func(*msgs.StringMsg)) {
			reply(&msgs.StringMsg{Data: describeGraph(view)})
		}))
}

func (s *sceneService) update(view ecs.View) {
	if !s.comings.Changed() {
		return
	}
	delta := s.comings.Take()
	if len(delta.Removed) > 0 && s.deletions.HasSubscribers() {
		deleted := &msgs.UInt32_V{}
		for _, e := range delta.Removed {
			deleted.Data = append(deleted.Data, uint32(e))
		}
		s.deletions.Publish(deleted)
	}
	if len(delta.Created) > 0 && s.additions.HasSubscribers() {
		var tops []ecs.Entity
		for _, e := range delta.Created {
			tops = append(tops, component.TopLevel(view, e))
		}
		slices.Sort(tops)
		s.additions.Publish(describeScene(view, slices.Compact(tops)))
	}
}
