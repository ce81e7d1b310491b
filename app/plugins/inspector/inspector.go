// Package inspector is the ComponentInspector plugin, which shows the values of the
// selected entity as they change, and lets the user edit them.
package inspector

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/entities"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// readInterval is as fast as anyone can read changing numbers.
const readInterval = 100 * time.Millisecond

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "ComponentInspector", Title: "Inspector", Summary: "See and edit the values of what is selected", Group: plugin.InspectGroup,
		Size: fyne.NewSize(320, 480), Load: load,
	})
}

type inspector struct {
	host plugin.Host
	form *form
	// shown says what the form was built for.
	shown subject
	// closed holds the titles of the sections that the user has closed.
	closed map[string]bool
	// resting is true for a while after the values were read, and stale if they have changed meanwhile.
	resting, stale bool

	sign       *widgets.Glyph
	name, kind *widgets.Text
	scroll     *container.Scroll
}

// subject is all that decides which rows there are.
type subject struct {
	entity  ecs.Entity
	name    string
	shape   sdf.Shape
	physics bool
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	in := &inspector{
		host: host, closed: map[string]bool{}, form: &form{},
		sign: widgets.NewGlyph(icon.World, 18, theme.ColorNamePrimary), name: widgets.NewText(""), kind: widgets.NewCaption(""),
		scroll: container.NewVScroll(container.NewStack()),
	}
	in.name.Bold, in.name.Shrinks = true, true
	plugin.On(host, func(plugin.SelectionChanged) { in.read() })
	plugin.On(host, func(plugin.SystemsChanged) { in.read() })
	plugin.On(host, func(plugin.EntitiesChanged) { in.readSoon() })
	in.read()
	header := container.NewBorder(nil, nil, in.sign, in.kind, container.New(layout.NewCustomPaddedLayout(0, 0, 4, 0), in.name))
	return container.NewBorder(container.New(layout.NewCustomPaddedLayout(12, 2, 12, 12), header), nil, nil, nil, in.scroll), nil
}

func (in *inspector) readSoon() {
	if in.stale = in.resting; in.resting {
		return
	}
	in.read()
	in.resting = true
	time.AfterFunc(readInterval, func() {
		in.host.Do(func() {
			if in.resting = false; in.stale {
				in.readSoon()
			}
		})
	})
}

// read shows the latest of the selection, or with none the world.
func (in *inspector) read() {
	view, selection := in.host.Entities(), in.host.Selection()
	e := component.WorldEntity(view)
	if len(selection) > 0 {
		e = selection[len(selection)-1]
	}
	if e == ecs.None {
		return
	}
	kind, picture := entities.Describe(view, e)
	if len(selection) > 1 {
		kind = fmt.Sprintf("%s, 1 of %d", kind, len(selection))
	}
	in.sign.SetIcon(picture)
	in.name.SetText(component.Name.Of(view, e))
	in.kind.SetText(kind)
	geometry, _ := sharedGeometry(view, e)
	if now := (subject{e, component.ScopedName(view, e), geometry.Shape, in.host.HasSystem("physics")}); now != in.shown {
		in.rebuild(now)
	}
	in.form.read()
}

func (in *inspector) rebuild(now subject) {
	in.form.end()
	in.form = newForm(in.host, now.entity, in.closed)
	in.form.fill()
	in.scroll.Content = container.New(layout.NewCustomPaddedLayout(0, 10, 12, 12), in.form.body)
	if now.entity != in.shown.entity {
		in.scroll.Offset = fyne.Position{}
	}
	in.shown = now
	in.form.read()
	in.scroll.Refresh()
}
