// Package visualizecontacts is the VisualizeContacts plugin, which shows where
// bodies touch and how hard they press.
package visualizecontacts

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// longestArrow keeps the force of an impact, in metres, from crossing the whole view.
const longestArrow = 5

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "VisualizeContacts", Title: "Visualize contacts", Summary: "Show where bodies touch, and the forces", Group: plugin.ViewGroup,
		Size: fyne.NewSize(300, 156), Compact: true, Load: load,
	})
}

type contacts struct {
	host          plugin.Host
	layer         *plugin.Layer
	shown, forces bool
	// scale is the force of an arrow one metre long. Until the user chooses, it is half the weight of a typical model.
	scale       *widgets.NumberRow
	scaleChosen bool
	summary     *widgets.Text

	// asked holds the collisions that report their contacts only because this plugin asked.
	asked   map[ecs.Entity]bool
	refused bool
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	c := &contacts{
		host: host, layer: plugin.NewLayer(host), shown: true, forces: true, summary: widgets.NewCaption(""), asked: map[ecs.Entity]bool{},
	}
	c.summary.Shrinks = true
	c.scale = form.NewNumber(host, form.Range{Name: "The force of an arrow one metre long", Unit: "N/m", Least: 1e-6, Most: 1e12}, 10, func(float64) {
		c.scaleChosen = true
		c.draw()
	})
	plugin.On(host, c.follow)
	plugin.On(host, func(plugin.SystemsChanged) {
		if c.refused {
			c.refused, c.asked = false, map[ecs.Entity]bool{}
			c.survey()
		}
	})
	host.OnClose(c.release)
	c.survey()
	return form.Card(form.Row("Contacts", form.NewToggle(&c.shown, c.survey)), form.Row("Forces", form.NewToggle(&c.forces, c.draw)),
		form.Row("Scale", c.scale), c.summary), nil
}

func (c *contacts) follow(change plugin.EntitiesChanged) {
	delta := change.Delta
	// A reset takes the contacts away again.
	resurvey, redraw := delta.Whole || len(delta.Created)+len(delta.Removed) > 0, false
	for e, has := range component.Contacts.Changed(delta) {
		if redraw = true; !has {
			delete(c.asked, e)
			resurvey = true
		}
	}
	for range component.Static.Changed(delta) {
		resurvey = true
	}
	if delta.Whole {
		maps.DeleteFunc(c.asked, func(e ecs.Entity, _ bool) bool { return !component.Contacts.Has(c.host.Entities(), e) })
	}
	if resurvey {
		c.survey()
	} else if redraw {
		c.draw()
	}
}

// survey asks for the contacts of every collision that can move, as each contact has one.
func (c *contacts) survey() {
	defer c.draw()
	entities.Prune(c.host.Entities(), c.asked)
	if !c.shown {
		c.release()
		return
	}
	view := c.host.Entities()
	moves := func(e ecs.Entity) bool {
		return !slices.ContainsFunc(component.Path(view, e), func(holder ecs.Entity) bool { return component.Static.Has(view, holder) })
	}
	for e := range component.Collision.All(view) {
		if !c.asked[e] && !component.Contacts.Has(view, e) && moves(e) {
			c.asked[e] = true
			transport.CallAsync(c.host.Node(), plugin.WorldTopic(c.host, "enable_collision"), request(e), c.answered)
		}
	}
	masses := map[ecs.Entity]float64{}
	for link, inertial := range component.Inertial.All(view) {
		if moves(link) {
			masses[component.TopLevel(view, link)] += inertial.Mass
		}
	}
	if sorted := slices.Sorted(maps.Values(masses)); len(sorted) > 0 && !c.scaleChosen {
		const roughGravity = 10
		c.scale.SetValues(max(roughGravity*sorted[len(sorted)/2]/2, 1e-6))
	}
}

func request(collision ecs.Entity) *msgs.Entity {
	return &msgs.Entity{Id: uint64(collision), Type: msgs.Entity_COLLISION}
}

func (c *contacts) answered(_ *msgs.Boolean, err error) {
	if err != nil && !c.refused {
		c.refused = true
		c.host.Report(problem.Place{}.Errorf("contacts cannot be shown: %v", err).Advise("the world needs the UserCommands system"))
	}
}

// release spares the server the work of reporting contacts that nothing else wants.
// It has a node of its own, as the plugin's closes before the plugin does.
func (c *contacts) release() {
	if len(c.asked) == 0 {
		return
	}
	node, waiting := c.host.Node().Bus().NewNode(), new(atomic.Int64)
	node.PreferLocal()
	waiting.Store(int64(len(c.asked)))
	for e := range c.asked {
		transport.CallAsync(node, plugin.WorldTopic(c.host, "disable_collision"), request(e), func(*msgs.Boolean, error) {
			if waiting.Add(-1) == 0 {
				go node.Close()
			}
		})
	}
	clear(c.asked)
}

func (c *contacts) draw() {
	if !c.shown {
		c.layer.Clear()
		c.summary.SetText("")
		return
	}
	var shapes []overlay.Shape
	var points []spatial.Vec3
	view, strongest := c.host.Entities(), 0.0
	for e, touching := range component.Contacts.All(view) {
		for _, contact := range touching {
			// Both sides list a contact. The one that is pushed up shows it.
			other := ecs.Entity(contact.Other)
			if component.Contacts.Has(view, other) && (contact.Normal.Z < 0 || contact.Normal.Z == 0 && other < e) {
				continue
			}
			force := contact.Force.Length()
			points, strongest = append(points, contact.Position), max(strongest, force)
			if c.forces && force > 0 {
				tip := contact.Position.AddScaled(contact.Force, min(1/c.scale.Values()[0], longestArrow/force))
				shapes = append(shapes, overlay.Shape{Form: overlay.Arrow{From: contact.Position, To: tip, Width: 2.5}, Color: overlay.Red, OnTop: true})
			}
		}
	}
	if len(points) == 0 {
		c.layer.Clear()
		c.summary.SetText("Nothing touches, or the world has yet to run.")
		return
	}
	c.layer.Show(append(shapes,
		overlay.Shape{Form: overlay.Dots{Points: points, Size: 10}, Color: overlay.White, OnTop: true},
		overlay.Shape{Form: overlay.Dots{Points: points, Size: 7}, Color: overlay.Blue, OnTop: true})...)
	c.summary.SetText(fmt.Sprintf("Contacts: %d. Strongest: %.4g N.", len(points), strongest))
}
