package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

const gripSize = 16

// CardOptions says where a Card is and what the user may do with it.
type CardOptions struct {
	Title string
	// Main asks for the dock's large area. Otherwise the first docked card has it.
	Main                bool
	Floating, Collapsed bool
	// Below docks the card in the row under the large area, and not in the column beside it.
	Below bool
	// Share is its part of that row or column, relative to the others'. Zero means one.
	Share float32
	// Order is its place there, from 1. Cards with zero come last, as the dock lists them.
	Order int
	// DockedHeight, unless it is zero, is all that the card needs in the column. Others get the rest of its share.
	DockedHeight float32
	// Position, Size, Z and Anchors apply while the card floats. A width or height
	// too small for the content is raised. A higher Z is nearer the user.
	Position fyne.Position
	Size     fyne.Size
	Z        float32
	Anchors  Anchors
	// Background replaces the theme's.
	Background color.Color

	TitleBar, Resizable                     bool
	DockButton, CollapseButton, CloseButton bool
}

// Card is a panel in a Dock.
type Card struct {
	widget.BaseWidget
	// OnClose is called by the close button. It should take the card out of the dock.
	OnClose func()

	options CardOptions
	dock    *Dock
	// offered is where the card, while it is dragged, would dock if it were let go.
	offered berth
	// raised orders floating cards of equal Z: the last one touched is on top.
	raised int

	content  fyne.CanvasObject
	tinted   *container.ThemeOverride
	titleBar *titleBar
	panel    *Panel
	grip     *handle
}

// NewCard returns a card that shows content.
func NewCard(content fyne.CanvasObject, options CardOptions) *Card {
	if !(options.Share > 0) {
		options.Share = 1
	}
	c := &Card{options: options, content: content}
	if options.Background != nil {
		if _, _, _, alpha := options.Background.RGBA(); alpha > 0x7fff {
			c.tinted = newTinted(content, options.Background)
			c.content = c.tinted
		}
	}
	if options.TitleBar && !options.Main { // Such a card can be squeezed, and nothing in it should then be out of reach.
		c.content = container.NewScroll(c.content)
	}
	c.titleBar = newTitleBar(c)
	c.panel = NewPanel(container.New(cardLayout{content}, c.titleBar, c.content))
	c.panel.background = options.Background
	c.grip = newHandle(NewGlyph(icon.Grip, gripSize, theme.ColorNamePlaceHolder), desktop.CrosshairCursor, c.beginResize)
	c.ExtendBaseWidget(c)
	c.update()
	return c
}

// Options returns the card's options as the user has left them.
func (c *Card) Options() CardOptions { return c.options }

// SetFloating takes the card out of the dock's columns, or puts it back.
func (c *Card) SetFloating(floating bool) {
	if floating && !c.options.Floating && c.options.Position.IsZero() && c.dock != nil {
		c.options.Position = c.dock.freePosition(c)
	}
	if floating && !c.options.Floating && c.dock != nil { // It would otherwise come out behind the toolbars.
		for _, other := range c.dock.cards {
			c.options.Z = max(c.options.Z, other.options.Z)
		}
	}
	c.options.Floating = floating
	c.raise()
	c.changed()
}

// SetCollapsed shrinks the card to its title bar, or opens it again.
func (c *Card) SetCollapsed(collapsed bool) {
	c.options.Collapsed = collapsed
	c.options.TitleBar = true // It is the only way back.
	c.changed()
}

// CreateRenderer implements fyne.Widget.
func (c *Card) CreateRenderer() fyne.WidgetRenderer {
	return &renderer{
		owner:   c,
		objects: []fyne.CanvasObject{c.panel, c.grip},
		update:  c.update,
		layout: func(size fyne.Size) {
			c.panel.Resize(size)
			box{size.Width - gripSize, size.Height - gripSize, gripSize, gripSize}.place(c.grip)
		},
		minSize: c.panel.MinSize,
	}
}

func (c *Card) update() {
	o := c.options
	c.panel.flat = !o.Floating
	setVisible(c.titleBar, o.TitleBar || o.Collapsed)
	setVisible(c.content, !o.Collapsed)
	setVisible(c.grip, o.Floating && o.Resizable && o.TitleBar && !o.Collapsed)
}

func (c *Card) changed() {
	c.Refresh()
	if c.dock != nil {
		c.dock.rearrange()
	}
}

func (c *Card) raise() {
	if c.dock != nil {
		c.dock.raises++
		c.raised = c.dock.raises
	}
}

// detach frees a floating card from its anchors, leaving it where it is.
func (c *Card) detach() {
	c.options.Anchors = Anchors{}
	c.options.Position = c.Position().SubtractXY(dockMargin+cardMargin, dockMargin+cardMargin)
	c.options.Size.Width = c.Size().Width + 2*cardMargin
	if !c.options.Collapsed {
		c.options.Size.Height = c.Size().Height + 2*cardMargin
	}
	c.raise()
}

// beginMove pulls a docked card out once it has been dragged some way, and offers to dock it again.
func (c *Card) beginMove() func(fyne.Delta) {
	const pull = 24
	if c.dock == nil || !c.options.Floating && !c.options.DockButton {
		return func(fyne.Delta) {}
	}
	mover := c.titleBar.mover
	grasped := mover.Position().Add(mover.grasped)
	pointer := c.Position().Add(grasped)
	if c.options.Floating {
		c.detach()
	}
	return func(moved fyne.Delta) {
		if c.dock == nil || !c.options.Floating && max(moved.DX, -moved.DX, moved.DY, -moved.DY) < pull {
			return
		}
		if !c.options.Floating {
			c.options.Anchors = Anchors{}
			c.SetFloating(true)
			grasped.X = min(grasped.X, c.Size().Width/2)
		}
		c.options.Position = pointer.Add(moved).Subtract(grasped).SubtractXY(dockMargin+cardMargin, dockMargin+cardMargin)
		if c.options.DockButton {
			c.offered = c.dock.offerLanding(c, pointer.Add(moved))
		}
		c.dock.rearrange()
	}
}

func (c *Card) endMove() {
	if c.offered.strip != nil && c.dock != nil {
		c.dock.landing.Hidden = true
		c.offered.take(c)
	}
	c.offered = berth{}
}

func (c *Card) beginResize() func(fyne.Delta) {
	if c.dock == nil {
		return func(fyne.Delta) {}
	}
	c.detach()
	start := c.options.Size
	room := c.dock.Size().Subtract(c.options.Position).SubtractWidthHeight(2*dockMargin, 2*dockMargin)
	return func(moved fyne.Delta) {
		c.options.Size = start.Add(moved).Min(room)
		c.dock.rearrange()
	}
}

// cardLayout puts a title bar right on top of the content. Either may be hidden.
type cardLayout struct {
	// bare is the content without its scroll bars.
	bare fyne.CanvasObject
}

func (l cardLayout) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	if bar := objects[0]; bar.Visible() {
		size = bar.MinSize()
	}
	if objects[1].Visible() {
		least := l.bare.MinSize()
		size = fyne.NewSize(max(size.Width, least.Width), size.Height+least.Height)
	}
	return size
}

func (cardLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	bar, content, top := objects[0], objects[1], float32(0)
	if bar.Visible() {
		top = titleBarHeight
	}
	box{0, 0, size.Width, top}.place(bar)
	if content.Visible() {
		box{0, top, size.Width, size.Height - top}.place(content)
	}
}
