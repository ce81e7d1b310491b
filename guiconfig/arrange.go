package guiconfig

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// With returns the plugin on a card that has been moved, resized, docked or collapsed.
// Parameters, which may be nil, changes the rest of its <plugin>.
func (p *Plugin) With(card Card, parameters func(*xmlfile.Draft)) *Plugin {
	draft := &xmlfile.Draft{Name: "plugin", Attrs: []xmlfile.Attr{{Name: "filename", Value: p.Filename}}}
	if p.Element != nil {
		draft = p.Element.Draft()
	}
	if !reflect.DeepEqual(card, p.Card) {
		name := "gz-gui"
		if given := cardElement(p.Element); given != nil {
			name = given.Name()
		}
		writeCard(draft.Ensure(name, draft.Place), p.Card, card)
	}
	if parameters != nil {
		parameters(draft)
	}
	changed, _ := readPlugin(draft.Element()) // Its problems were reported when it was first read.
	if changed == nil {
		return p
	}
	changed.Filename = p.Filename
	return changed
}

// writeCard writes what differs between two cards.
func writeCard(gui *xmlfile.Draft, before, after Card) {
	old := arrangement(before)
	for i, now := range arrangement(after) {
		if now == old[i] {
			continue
		}
		isProperty := func(child *xmlfile.Draft) bool { return strings.TrimSpace(attr(child, "key")) == now.key }
		if !slices.ContainsFunc(gui.Children, isProperty) {
			gui.Add("property", gui.Place).SetAttr("key", now.key).SetAttr("type", now.kind)
		}
		for _, child := range gui.Children {
			if isProperty(child) { // A key may be given more than once.
				child.Text = now.text
			}
		}
	}
	if len(after.Anchors.Lines) == 0 {
		gui.Children = slices.DeleteFunc(gui.Children, called("anchors"))
	}
}

type property struct{ key, kind, text string }

// arrangement lists the properties that the user can change in the window.
func arrangement(card Card) []property {
	state := "docked"
	if card.Floating {
		state = "floating"
	}
	if card.Collapsed {
		state += "_collapsed"
	}
	number := func(key string, value float64) property { return property{key, "double", fmt.Sprintf("%.5g", value)} }
	return []property{
		{"state", "string", state}, {"dockArea", "string", string(card.Area)}, number("dockShare", card.Share),
		{"dockOrder", "int", strconv.Itoa(card.Order)},
		number("x", card.X), number("y", card.Y), number("z", card.Z), number("width", card.Width), number("height", card.Height),
		{"showTitleBar", "bool", strconv.FormatBool(card.ShowTitleBar)},
	}
}
