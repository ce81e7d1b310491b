package guiconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// DefaultCard returns the card of a plugin that has no <gz-gui>.
func DefaultCard() Card {
	return Card{
		Visible: true, Resizable: true,
		ShowTitleBar: true, ShowDockButton: true, ShowCloseButton: true, ShowCollapseButton: true,
	}
}

// properties holds the reader of each <property> key. The key decides the type, so the type attribute is not needed.
var properties = map[string]func(*Card, *xmlfile.Reader){
	"state":              readState,
	"dockArea":           readArea,
	"dockShare":          func(c *Card, r *xmlfile.Reader) { c.Share = min(max(r.Float("", 1), 0.01), 100) },
	"dockOrder":          readOrder,
	"x":                  func(c *Card, r *xmlfile.Reader) { c.X = readOffset(r) },
	"y":                  func(c *Card, r *xmlfile.Reader) { c.Y = readOffset(r) },
	"z":                  func(c *Card, r *xmlfile.Reader) { c.Z = r.Float("", 0) },
	"width":              func(c *Card, r *xmlfile.Reader) { c.Width = max(0, readOffset(r)) },
	"height":             func(c *Card, r *xmlfile.Reader) { c.Height = max(0, readOffset(r)) },
	"cardBackground":     func(c *Card, r *xmlfile.Reader) { c.Background = readColor(r, "cardBackground", r.String("", "")) },
	"visible":            func(c *Card, r *xmlfile.Reader) { c.Visible = r.Bool("", true) },
	"resizable":          func(c *Card, r *xmlfile.Reader) { c.Resizable = r.Bool("", true) },
	"showTitleBar":       func(c *Card, r *xmlfile.Reader) { c.ShowTitleBar = r.Bool("", true) },
	"showDockButton":     func(c *Card, r *xmlfile.Reader) { c.ShowDockButton = r.Bool("", true) },
	"showCloseButton":    func(c *Card, r *xmlfile.Reader) { c.ShowCloseButton = r.Bool("", true) },
	"showCollapseButton": func(c *Card, r *xmlfile.Reader) { c.ShowCollapseButton = r.Bool("", true) },
}

// readCard reads a <gz-gui>, which may be missing.
func readCard(r *xmlfile.Reader) Card {
	card := DefaultCard()
	card.Title = r.String("title", "")
	card.DeleteLater = r.Bool("delete_later", false)
	for _, property := range r.Children("property") {
		readProperty(&card, property)
	}
	anchors := readAnchors(r.Child("anchors"))
	if card.Floating {
		card.Anchors = anchors
	} else if len(anchors.Lines) > 0 {
		r.Report(r.Place("anchors").Warningf("<anchors> is ignored on a docked card").
			Advise("set the property \"state\" to floating"))
	}
	return card
}

func readProperty(card *Card, r *xmlfile.Reader) {
	key := attrOf(r.Element(), "key")
	if read, ok := properties[key]; ok {
		read(card, r)
		return
	}
	place := r.Element().Place()
	if key == "" {
		r.Report(place.Warningf("<property> has no key, and is ignored"))
	} else if near, ok := xmlfile.Nearest(key, slices.Sorted(maps.Keys(properties))); ok {
		r.Report(place.Warningf("property %q is unknown, and is ignored", key).Advise("did you mean %q?", near))
	} else {
		// A file that Gazebo saved lists dozens of Qt's own properties for each card.
		r.Report(place.Notef("property %q has no effect in Pergola", key))
	}
}

func readOffset(r *xmlfile.Reader) float64 {
	pixels := r.Float("", 0)
	if max(pixels, -pixels) > maxSize {
		key := attrOf(r.Element(), "key")
		r.Report(r.Element().Place().Errorf("property %q is %g", key, pixels).Advise("give at most %d pixels", maxSize))
		return 0
	}
	return pixels
}

func readState(card *Card, r *xmlfile.Reader) {
	text := r.String("", "docked")
	state, collapsed := strings.CutSuffix(strings.ToLower(text), "_collapsed")
	if state != "docked" && state != "floating" {
		r.Report(r.Element().Place().Warningf("state %q is unknown, so the card is docked", text).
			Advise("use docked, floating, docked_collapsed or floating_collapsed"))
		return
	}
	card.Floating, card.Collapsed = state == "floating", collapsed
}

func readArea(card *Card, r *xmlfile.Reader) {
	if area := Area(r.String("", "")); area == Side || area == Below {
		card.Area = area
	} else {
		r.Report(r.Element().Place().Warningf("dockArea %q is unknown, and is ignored", area).Advise("use %s or %s", Side, Below))
	}
}

func readOrder(card *Card, r *xmlfile.Reader) {
	if order := r.Int("", 0); order >= 0 {
		card.Order = order
	} else {
		r.Report(r.Element().Place().Warningf("dockOrder %d is below zero, and is ignored", order).Advise("count from 1"))
	}
}

func readAnchors(r *xmlfile.Reader) Anchors {
	target := attrOf(r.Element(), "target")
	lines := r.Children("line")
	if target == "" {
		if r.Element() != nil {
			r.Report(r.Element().Place().Warningf("<anchors> has no target, and is ignored").
				Advise("give %q or the title of another plugin", WindowTarget))
		}
		return Anchors{}
	}
	anchors := Anchors{Target: target}
	for _, line := range lines {
		own, other := attrOf(line.Element(), "own"), attrOf(line.Element(), "target")
		if anchor := (AnchorLine{Line(own), Line(other)}); anchor.isParallel() {
			anchors.Lines = append(anchors.Lines, anchor)
			continue
		}
		r.Report(line.Element().Place().Warningf("cannot anchor %q to %q", own, other).
			Advise("own and target must both be among %v, or both among %v", uprightLines, levelLines))
	}
	return anchors
}

var (
	uprightLines = []Line{Left, HorizontalCenter, Right}
	levelLines   = []Line{Top, VerticalCenter, Bottom, Baseline}
)

func (a AnchorLine) isParallel() bool {
	among := func(lines []Line) bool { return slices.Contains(lines, a.Own) && slices.Contains(lines, a.Target) }
	return among(uprightLines) || among(levelLines)
}
