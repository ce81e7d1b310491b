package widgets

import (
	"cmp"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	minColumnWidth = 180
	minCardHeight  = 2 * titleBarHeight
	// dividerReach is how far to each side of its line a divider can be grasped.
	dividerReach = 3
)

// Dock arranges cards: one in a large area, the other docked ones in a column at
// its right or a row below it, and the floating ones over all.
type Dock struct {
	widget.BaseWidget
	cards  []*Card
	sizes  DockSizes
	raises int

	layer *fyne.Container
	// floor stands in for the main card while there is none.
	floor       fyne.CanvasObject
	overlay     *fyne.Container
	side, below *strip
	// landing shows where a card that is being dragged would dock.
	landing *canvas.Rectangle
}

// DockSizes are those of a Dock's column and row. Zero leaves one to the dock.
type DockSizes struct{ SideWidth, BelowHeight float32 }

// NewDock returns a dock with no cards. Overlays cover all but its column, in front of every card.
func NewDock(overlays ...fyne.CanvasObject) *Dock {
	d := &Dock{overlay: container.NewStack(overlays...), landing: &canvas.Rectangle{CornerRadius: panelRadius, StrokeWidth: 2}}
	d.landing.Hidden = true
	d.floor = NewBar(theme.ColorNameInputBackground, container.NewStack())
	d.layer = container.New(dockLayout{d})
	d.side = &strip{dock: d, edge: newDivider(desktop.HResizeCursor, d.beginSideResize)}
	d.below = &strip{dock: d, across: true, edge: newDivider(desktop.VResizeCursor, d.beginBelowResize)}
	d.ExtendBaseWidget(d)
	d.rearrange()
	return d
}

// SetCards says which cards the dock holds, and in what order. Cards that it
// already holds stay as the user left them. One that leaves is not to be used again,
// but its content may go on another card.
func (d *Dock) SetCards(cards []*Card) {
	for _, card := range d.cards {
		if card.dock = nil; card.tinted != nil && !slices.Contains(cards, card) {
			untint(card.tinted)
		}
	}
	d.cards = slices.Clone(cards)
	for _, card := range d.cards {
		card.dock = d
	}
	d.landing.Hidden = true // The card that is being dragged may be one that leaves.
	tooltipsOver(d).dismiss()
	d.rearrange()
}

// MakeRoom collapses other cards if the column is too crowded for one that has just joined it.
func (d *Dock) MakeRoom(card *Card) {
	if slices.Contains(d.side.cards, card) {
		d.side.makeRoom(card)
	}
}

// Cards returns the dock's cards.
func (d *Dock) Cards() []*Card { return slices.Clone(d.cards) }

// Sizes returns the sizes as the user has left them.
func (d *Dock) Sizes() DockSizes { return d.sizes }

// SetSizes moves the lines between the large area and the rest.
func (d *Dock) SetSizes(sizes DockSizes) {
	d.sizes = sizes
	d.rearrange()
}

// CreateRenderer implements fyne.Widget.
func (d *Dock) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(d.layer) }

// sort gives the strips their cards, and returns the others. The floating ones are in drawing order.
func (d *Dock) sort() (main *Card, floating []*Card) {
	claim := func(card *Card) int {
		if card.options.Main {
			return 2
		} else if card.options.Below {
			return 0
		}
		return 1
	}
	for _, card := range d.cards {
		if !card.options.Floating && (main == nil || claim(card) > claim(main)) {
			main = card
		}
	}
	d.side.cards, d.below.cards = nil, nil
	for _, card := range d.cards {
		switch {
		case card == main:
		case card.options.Floating:
			floating = append(floating, card)
		case card.options.Below:
			d.below.cards = append(d.below.cards, card)
		default:
			d.side.cards = append(d.side.cards, card)
		}
	}
	for _, cards := range [][]*Card{d.side.cards, d.below.cards} {
		slices.SortStableFunc(cards, func(a, b *Card) int {
			return cmp.Compare(cmp.Or(a.options.Order, math.MaxInt), cmp.Or(b.options.Order, math.MaxInt))
		})
	}
	slices.SortStableFunc(floating, func(a, b *Card) int {
		return cmp.Or(cmp.Compare(a.options.Z, b.options.Z), cmp.Compare(a.raised, b.raised))
	})
	return main, floating
}

// rearrange restacks and lays out the cards, without refreshing what is in them.
func (d *Dock) rearrange() {
	main, floating := d.sort()
	objects := []fyne.CanvasObject{d.floor}
	if main != nil {
		objects[0] = main
	}
	objects = slices.Concat(objects, d.below.objects(), d.side.objects())
	for _, card := range floating {
		objects = append(objects, card)
	}
	objects = append(objects, d.landing, d.overlay)
	d.layer.Objects = objects
	d.layer.Layout.Layout(objects, d.Size())
	repaint(d)
}

func (d *Dock) beginSideResize() func(fyne.Delta) {
	start := d.shownSideWidth(d.Size())
	return func(moved fyne.Delta) {
		d.sizes.SideWidth = round(max(start-moved.DX, minColumnWidth))
		d.rearrange()
	}
}

func (d *Dock) beginBelowResize() func(fyne.Delta) {
	start := d.shownBelowHeight(d.Size())
	return func(moved fyne.Delta) {
		d.sizes.BelowHeight = round(max(start-moved.DY, minCardHeight))
		d.rearrange()
	}
}

func newDivider(cursor desktop.Cursor, begin func() func(fyne.Delta)) *handle {
	return newHandle(container.New(hairline{}, widget.NewSeparator()), cursor, begin)
}

// hairline draws its object as a thin line along the middle.
type hairline struct{}

func (hairline) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (hairline) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if size.Width > size.Height {
		box{0, dividerReach, size.Width, 1}.place(objects[0])
	} else {
		box{dividerReach, 0, 1, size.Height}.place(objects[0])
	}
}
