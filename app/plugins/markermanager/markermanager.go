// Package markermanager is the MarkerManager plugin, through which any program
// draws in the 3D view.
//
// It serves /marker, /marker_array and /marker/list. Its parameters are topic_name,
// which replaces /marker, stats_topic and warn_on_action_failure.
package markermanager

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/simclock"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	mostMarkers = 100_000
	// mostWarnings keeps a sender that repeats a mistake from burying all other problems.
	mostWarnings = 50
	// firstSpareID is where the ids of markers that have none begin, clear of those that people count to.
	firstSpareID = 1 << 30
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "MarkerManager", Title: "Markers", Summary: "Let programs draw in the 3D view", Group: plugin.BehindGroup, Load: load,
	})
}

type name struct {
	namespace string
	id        uint64
}

func (n name) String() string {
	return fmt.Sprintf("marker %d of the namespace %.60q", n.id, n.namespace)
}

type manager struct {
	host          plugin.Host
	layer         *plugin.Layer
	service       string
	warnOnFailure bool

	markers map[name]*marker
	spareID uint64
	warned  map[string]bool
	// stale is whether the layer is about to be drawn again.
	stale bool
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	m := &manager{
		host: host, layer: plugin.NewLayer(host), markers: map[name]*marker{}, warned: map[string]bool{}, spareID: firstSpareID,
		service: parameters.String("topic_name", "/marker"), warnOnFailure: parameters.Bool("warn_on_action_failure", true),
	}
	host.Entities()
	plugin.On(host, m.dropOrphans)
	node := host.Node()
	return nil, errors.Join(
		simclock.Follow(host, parameters.String("stats_topic", plugin.WorldTopic(host, "stats")), m.age),
		transport.Serve(node, m.service, func(request *msgs.Marker, reply func(*msgs.Empty)) {
			m.handle(request)
			reply(&msgs.Empty{})
		}),
		transport.Serve(node, m.service+"_array", func(request *msgs.Marker_V, reply func(*msgs.Boolean)) {
			done := true
			for _, one := range request.GetMarker() {
				done = m.handle(one) && done
			}
			reply(&msgs.Boolean{Data: done})
		}),
		transport.Serve(node, m.service+"/list", func(_ *msgs.Empty, reply func(*msgs.Marker_V)) {
			list := &msgs.Marker_V{}
			for _, n := range m.names() {
				list.Marker = append(list.Marker, &msgs.Marker{Ns: n.namespace, Id: n.id, Type: m.markers[n].kind})
			}
			reply(list)
		}))
}

func (m *manager) names() []name {
	return slices.SortedFunc(maps.Keys(m.markers), func(a, b name) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.id, b.id))
	})
}

func (m *manager) handle(request *msgs.Marker) (done bool) {
	n, before := name{request.GetNs(), request.GetId()}, len(m.markers)
	switch request.GetAction() {
	case msgs.Marker_ADD_MODIFY:
		if err := m.put(n, request); err != nil {
			m.warn("%v was refused: %v", n, err)
			return false
		}
	case msgs.Marker_DELETE_MARKER:
		if delete(m.markers, n); len(m.markers) == before {
			return m.missing(n.String())
		}
	case msgs.Marker_DELETE_ALL:
		maps.DeleteFunc(m.markers, func(other name, _ *marker) bool { return n.namespace == "" || other.namespace == n.namespace })
		if len(m.markers) == before && n.namespace != "" {
			return m.missing(fmt.Sprintf("marker in the namespace %.60q", n.namespace))
		}
	default:
		m.warn("there is no action %d", request.GetAction())
		return false
	}
	m.redraw()
	return true
}

func (m *manager) missing(what string) (done bool) {
	if m.warnOnFailure {
		m.warn("there is no %s to delete", what)
	}
	return false
}

func (m *manager) put(n name, request *msgs.Marker) error {
	if n.id == 0 {
		for n.id == 0 || m.markers[n] != nil {
			n.id, m.spareID = m.spareID, m.spareID+1
		}
	}
	old, exists := m.markers[n]
	if !exists {
		if len(m.markers) >= mostMarkers {
			return fmt.Errorf("there are %d markers already; give them lifetimes, or use an id again", mostMarkers)
		}
		old = newMarker()
	}
	next, err := old.changed(request)
	if err != nil {
		return err
	}
	if parent := request.GetParent(); parent != "" {
		if next.parent = component.FindAnywhere(m.host.Entities(), component.Name, parent); next.parent == ecs.None {
			return fmt.Errorf("its parent, %.60q, is not in the world", parent)
		}
	}
	if !exists && next.color.A == 0 && len(next.colors) == 0 {
		m.warn("a marker whose colour has an alpha of 0 is invisible; write a: 1 in it")
	}
	if request.GetVisibility() == msgs.Marker_ALL {
		m.warn("the visibility ALL is ignored: camera sensors never see markers")
	}
	next.shapes = next.build()
	m.markers[n] = &next
	return nil
}

func (m *manager) warn(format string, arguments ...any) {
	text := fmt.Sprintf(format, arguments...)
	if m.warned[text] || len(m.warned) >= mostWarnings {
		return
	}
	if m.warned[text] = true; len(m.warned) == mostWarnings {
		text += " (further warnings about markers are not shown)"
	}
	m.host.Report(problem.Place{}.Warningf("%s: %s", m.service, text))
}

// age removes the markers whose time is up. When the world's time goes back, that is all that have a lifetime.
func (m *manager) age(passed time.Duration, rewound bool) {
	for n, each := range m.markers {
		if each.remaining == 0 {
			continue
		}
		if each.remaining -= passed; rewound || each.remaining <= 0 {
			delete(m.markers, n)
			m.redraw()
		}
	}
}

// dropOrphans removes the markers whose parents have gone, before a reset gives their ids to others.
func (m *manager) dropOrphans(change plugin.EntitiesChanged) {
	if !change.Delta.Whole && len(change.Delta.Removed) == 0 {
		return
	}
	for n, each := range m.markers {
		if each.parent != ecs.None && !m.host.Entities().Exists(each.parent) {
			delete(m.markers, n)
			m.redraw()
		}
	}
}

// redraw waits for the requests that have come together.
func (m *manager) redraw() {
	if m.stale {
		return
	}
	m.stale = true
	m.host.Do(func() {
		m.stale = false
		var shapes []overlay.Shape
		for _, n := range m.names() {
			shapes = append(shapes, m.markers[n].shapes...)
		}
		m.layer.Show(shapes...)
	})
}
