// Package start is the start screen: a strip of examples and recent worlds that
// lies over the sky of an empty world, and can be opened out into a gallery.
package start

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

const (
	margin   = 10
	maxWidth = 1100
	// recentInStrip leaves most of the strip to the examples.
	recentInStrip = 2
)

// Actions are what the screen asks of the window.
type Actions struct {
	Open      func(file string)
	Browse    func()
	SetWanted func(atStart bool)
	// Picture asks for a world's thumbnail, which may never come.
	Picture func(World, func(image.Image))
	// Hidden says that no more pictures are needed.
	Hidden func()
	// Clearance returns the height of the toolbars, which stay in reach.
	Clearance func() float32
}

// Screen belongs to the UI thread.
type Screen struct {
	// Layer covers the 3D view, and takes the mouse only where it shows something.
	Layer   *fyne.Container
	actions Actions

	recent, examples []*tile
	gallery          bool
	title            *widgets.Text
	more             *widgets.Button
	body             *fyne.Container
}

// New returns a screen that is not shown.
func New(actions Actions) *Screen {
	s := &Screen{actions: actions}
	s.Layer = container.New(placement{s})
	return s
}

// Show offers some worlds, in a strip or a gallery. Wanted is the state of the box "Show at start".
func (s *Screen) Show(recent, examples []World, gallery, wanted bool) {
	s.recent, s.examples = s.tiles(recent), s.tiles(examples)
	s.title = widgets.NewText("")
	s.title.Bold, s.title.Shrinks, s.title.SizeName = true, true, theme.SizeNameSubHeadingText
	s.more = labelled("", "", func() { s.setGallery(!s.gallery) })
	atStart := widget.NewCheck("Show at start", nil)
	atStart.Checked, atStart.OnChanged = wanted, s.actions.SetWanted
	tools := container.NewHBox(s.more, labelled(icon.Folder, "Open…", s.actions.Browse), atStart, widgets.NewButton(icon.Close, "Close (Esc)", s.Hide))
	header := container.NewBorder(nil, nil, nil, tools, container.New(layout.NewCustomPaddedLayout(0, 0, tilePadding, 0), s.title))
	s.body = container.NewStack()
	s.Layer.Objects = []fyne.CanvasObject{widgets.NewPanel(container.New(layout.NewCustomPaddedLayout(6, 6, 10, 8), container.NewBorder(header, nil, nil, nil, s.body)))}
	s.setGallery(gallery)
}

// Hide takes the screen away.
func (s *Screen) Hide() {
	if s.Visible() {
		s.Layer.RemoveAll()
		s.Layer.Refresh()
		s.recent, s.examples = nil, nil
		s.actions.Hidden()
	}
}

// Visible reports whether the screen is shown.
func (s *Screen) Visible() bool { return len(s.Layer.Objects) > 0 }

// Covers reports whether the screen lies at a point of the window.
func (s *Screen) Covers(point fyne.Position) bool {
	return s.Visible() && Within(s.Layer.Objects[0], point)
}

// Within reports whether an object lies at a point of the window.
func Within(object fyne.CanvasObject, point fyne.Position) bool {
	at := point.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(object))
	return at.X >= 0 && at.Y >= 0 && at.X < object.Size().Width && at.Y < object.Size().Height
}

func labelled(picture icon.Icon, label string, tapped func()) *widgets.Button {
	button := widgets.NewButton(picture, "", tapped)
	button.Label, button.IconSize = label, 16
	return button
}

func (s *Screen) tiles(worlds []World) (tiles []*tile) {
	for _, world := range worlds {
		tiles = append(tiles, newTile(world, s.actions))
	}
	return tiles
}

func (s *Screen) setGallery(gallery bool) {
	s.gallery = gallery
	s.title.Text, s.more.Icon, s.more.Label = "Open an example, or start building", icon.ChevronRight, "Show all"
	content := grid(slices.Concat(s.recent[:min(len(s.recent), recentInStrip)], s.examples), true)
	if gallery {
		s.title.Text, s.more.Icon, s.more.Label = "Open a world", icon.ChevronDown, "Show fewer"
		sections := container.NewVBox()
		add := func(heading string, tiles []*tile) {
			if len(tiles) > 0 {
				sections.Add(container.New(layout.NewCustomPaddedLayout(4, 0, tilePadding, 0), widgets.NewCaption(heading)))
				sections.Add(grid(tiles, false))
			}
		}
		add("Recent", s.recent)
		add("Examples", s.examples)
		content = container.NewVScroll(sections)
	}
	s.body.Objects = []fyne.CanvasObject{content}
	s.Layer.Refresh()
}

func grid(tiles []*tile, oneRow bool) fyne.CanvasObject {
	objects := make([]fyne.CanvasObject, len(tiles))
	for i, t := range tiles {
		objects[i] = t.Container
	}
	return container.New(&tileGrid{tiles: tiles, oneRow: oneRow}, objects...)
}

type placement struct{ screen *Screen }

func (placement) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (p placement) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, panel := range objects {
		top, width := p.screen.actions.Clearance()+margin, min(size.Width-2*margin, maxWidth)
		height := size.Height - top - margin
		panel.Resize(fyne.NewSize(width, height)) // The width decides the tiles' height.
		content := p.screen.body.Objects[0]
		if scroll, scrolls := content.(*container.Scroll); scrolls {
			content = scroll.Content
		}
		height = min(height, height-p.screen.body.Size().Height+content.MinSize().Height+1)
		panel.Resize(fyne.NewSize(width, whole(height)))
		panel.Move(fyne.NewPos(whole((size.Width-width)/2), top))
	}
}

func whole(length float32) float32 { return float32(int(length)) }
