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
	// share is the card's part of the side column's height, relative to the others'.
	share float32
	// raised orders floating cards of equal Z: the last one touched is on top.
	raised int

	content  fyne.CanvasObject
	titleBar *titleBar
	panel    *Panel
	grip     *handle
}

// NewCard returns a card that shows content.
func NewCard(content fyne.CanvasObject, options CardOptions) *Card {
	c := &Card{options: options, content: content, share: 1}
	if options.Background != nil {
		if _, _, _, alpha := options.Background.RGBA(); alpha > 0x7fff {
			c.content = container.NewThemeOverride(content, themeOn(options.Background))
		}
	}
	c.titleBar = newTitleBar(c)
	c.panel = NewPanel(container.New(cardLayout{}, c.titleBar, c.content))
	c.panel.Background = options.Background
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
	c.panel.Flat = !o.Floating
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

func (c *Card) beginMove() func(fyne.Delta) {
	if !c.options.Floating || c.dock == nil {
		return func(fyne.Delta) {}
	}
	c.detach()
	start := c.options.Position
	return func(moved fyne.Delta) {
		c.options.Position = start.Add(moved)
		c.dock.rearrange()
	}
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
type cardLayout struct{}

func (cardLayout) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, object := range objects {
		if object.Visible() {
			least := object.MinSize()
			size = fyne.NewSize(max(size.Width, least.Width), size.Height+least.Height)
		}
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
