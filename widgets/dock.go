package widgets

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	defaultSideWidth = 290
	// maxDefaultSideShare keeps a narrow window from being mostly column.
	maxDefaultSideShare = 0.3
	minColumnWidth      = 180
	minCardHeight       = 2 * titleBarHeight
	// dividerReach is how far to each side of its line a divider can be grasped.
	dividerReach = 3
)

// Dock arranges cards: one in a large area, the other docked ones in a column at
// its right, and the floating ones over both.
type Dock struct {
	widget.BaseWidget
	cards []*Card
	// sideWidth is zero until the user sets it.
	sideWidth float32
	raises    int

	layer *fyne.Container
	// floor stands in for the main card while there is none.
	floor       fyne.CanvasObject
	overlay     *fyne.Container
	sideDivider *handle
	rowDividers []*handle
}

// NewDock returns a dock with no cards. Overlays cover its large area, in front of every card.
func NewDock(overlays ...fyne.CanvasObject) *Dock {
	d := &Dock{overlay: container.NewStack(overlays...)}
	d.floor = NewBar(theme.ColorNameInputBackground, container.NewStack())
	d.layer = container.New(dockLayout{d})
	d.sideDivider = newDivider(desktop.HResizeCursor, d.beginSideResize)
	d.ExtendBaseWidget(d)
	d.rearrange()
	return d
}

// SetCards says which cards the dock holds, and in what order. Cards that it
// already holds stay as the user left them.
func (d *Dock) SetCards(cards []*Card) {
	for _, card := range d.cards {
		card.dock = nil
	}
	d.cards = slices.Clone(cards)
	for _, card := range d.cards {
		card.dock = d
	}
	tooltipsOver(d).dismiss()
	d.rearrange()
}

// Cards returns the dock's cards.
func (d *Dock) Cards() []*Card { return slices.Clone(d.cards) }

// CreateRenderer implements fyne.Widget.
func (d *Dock) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(d.layer) }

// columns sorts the cards by where they go. The floating ones are in drawing order.
func (d *Dock) columns() (main *Card, side, floating []*Card) {
	for _, card := range d.cards {
		if card.options.Floating {
			floating = append(floating, card)
		} else {
			side = append(side, card)
		}
	}
	slices.SortStableFunc(floating, func(a, b *Card) int {
		return cmp.Or(cmp.Compare(a.options.Z, b.options.Z), cmp.Compare(a.raised, b.raised))
	})
	if len(side) > 0 {
		n := max(0, slices.IndexFunc(side, func(card *Card) bool { return card.options.Main }))
		main = side[n]
		side = slices.Delete(side, n, n+1)
	}
	return main, side, floating
}

// rearrange restacks and lays out the cards, without refreshing what is in them.
func (d *Dock) rearrange() {
	main, side, floating := d.columns()
	objects := []fyne.CanvasObject{d.floor}
	if main != nil {
		objects[0] = main
	}
	for _, card := range side {
		objects = append(objects, card)
	}
	for n := range len(side) - 1 {
		if n == len(d.rowDividers) {
			d.rowDividers = append(d.rowDividers, newDivider(desktop.VResizeCursor, func() func(fyne.Delta) { return d.beginRowResize(n) }))
		}
		objects = append(objects, d.rowDividers[n])
	}
	if len(side) > 0 {
		objects = append(objects, d.sideDivider)
	}
	for _, card := range floating {
		objects = append(objects, card)
	}
	objects = append(objects, d.overlay)
	d.layer.Objects = objects
	d.layer.Layout.Layout(objects, d.Size())
	repaint(d)
}

func (d *Dock) beginSideResize() func(fyne.Delta) {
	start := d.shownSideWidth(d.Size())
	return func(moved fyne.Delta) {
		d.sideWidth = max(start-moved.DX, minColumnWidth)
		d.rearrange()
	}
}

// beginRowResize trades height between the open cards nearest to the nth divider.
func (d *Dock) beginRowResize(n int) func(fyne.Delta) {
	_, side, _ := d.columns()
	above, below := openCards(side[:n+1]), openCards(side[n+1:])
	if len(above) == 0 || len(below) == 0 {
		return func(fyne.Delta) {}
	}
	upper, lower := above[len(above)-1], below[0]
	start, height, share := upper.Size().Height, upper.Size().Height+lower.Size().Height, upper.share+lower.share
	least := min(minCardHeight, height/2)
	return func(moved fyne.Delta) {
		upper.share = share * clamp(start+moved.DY, least, height-least) / height
		lower.share = share - upper.share
		d.rearrange()
	}
}

func openCards(cards []*Card) []*Card {
	return slices.DeleteFunc(slices.Clone(cards), func(card *Card) bool { return card.options.Collapsed })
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
