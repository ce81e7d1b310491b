// Package chrome is the part of the window that is no plugin's: the bars above
// and below the dock, and the notices and problems over it.
package chrome

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// Chrome is the window's content. It belongs to the UI thread.
type Chrome struct {
	Dock      *widgets.Dock
	Notices   *widgets.Notices
	Sheet     *Sheet
	Downloads *Downloads
	Status    *StatusBar
	// Menus holds the buttons of File, Edit and the rest.
	Menus   *fyne.Container
	Plugins *widgets.Button
	// OnPaint is called whenever the window is about to be painted.
	OnPaint func()

	canvas      fyne.Canvas
	bar         *fyne.Container
	heading     *widgets.Text
	title, hint string
}

// New fills a window, with a layer for the start screen. The menus are made afresh each time that they open.
func New(window fyne.Window, logo fyne.Resource, commands func() []plugin.Command, plugins func() []PluginChoice, start fyne.CanvasObject) *Chrome {
	c := &Chrome{Notices: widgets.NewNotices(), Sheet: newSheet(), Downloads: newDownloads(), canvas: window.Canvas(), heading: widgets.NewText("")}
	c.Dock = widgets.NewDock(start, c.Downloads.layer, c.Notices, c.Sheet.layer)
	c.Status = newStatusBar()
	c.Menus = container.New(layout.NewCustomPaddedHBoxLayout(0))
	for _, menu := range menus {
		c.Menus.Add(menuButton("", string(menu), func(button *widgets.Button) {
			widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", MenuItems(menu, commands())...), c.canvas, c.under(button))
		}))
	}
	c.Plugins = menuButton(icon.Plugins, "Plugins", func(*widgets.Button) { c.showPlugins(plugins()) })
	c.heading.Alignment, c.heading.Shrinks, c.heading.ColorName = fyne.TextAlignCenter, true, widgets.ColorNameToolbarText

	picture := canvas.NewImageFromResource(logo)
	picture.FillMode = canvas.ImageFillContain
	picture.SetMinSize(fyne.NewSize(30, 26))
	c.bar = container.New(balanced{}, container.NewHBox(container.NewCenter(picture), c.Menus), c.heading, c.Plugins)
	top := widgets.NewBar(widgets.ColorNameToolbar, container.New(layout.NewCustomPaddedLayout(6, 6, 10, 8), c.bar))

	tight := layout.NewCustomPaddedVBoxLayout(0)
	window.SetPadded(false)
	window.SetContent(widgets.NewTooltipLayer(container.New(sandwich{c},
		c.Dock, container.New(tight, top, widget.NewSeparator()), container.New(tight, widget.NewSeparator(), c.Status.content))))
	return c
}

// SetTitle names what the window shows.
func (c *Chrome) SetTitle(title string) {
	c.title = title
	c.SetHint(c.hint)
}

// SetHint shows a hint in place of the title, until it is set to "".
func (c *Chrome) SetHint(hint string) {
	c.hint = hint
	c.heading.Text, c.heading.Bold = c.title, true
	if hint != "" {
		c.heading.Text, c.heading.Bold = hint, false
	}
	c.heading.Refresh()
}

// HideEmptyMenus leaves out the menus for which there is no command.
func (c *Chrome) HideEmptyMenus(commands []plugin.Command) {
	for i, menu := range menus {
		if button, ok := c.Menus.Objects[i].(*widgets.Button); ok {
			button.Hidden = !slices.ContainsFunc(commands, func(command plugin.Command) bool { return command.Menu == menu })
		}
	}
	c.bar.Refresh()
}

// ToolbarsHeight returns how far down the dock the cards reach that float at its top with no title bar.
func (c *Chrome) ToolbarsHeight() (height float32) {
	for _, card := range c.Dock.Cards() {
		if o, bottom := card.Options(), card.Position().Y+card.Size().Height; o.Floating && !o.TitleBar && bottom < c.Dock.Size().Height/3 {
			height = max(height, bottom)
		}
	}
	return height
}

// ShowMenus says which of the menus there are.
func (c *Chrome) ShowMenus(file, plugins bool) {
	c.Menus.Hidden, c.Plugins.Hidden = !file, !plugins
	c.bar.Refresh()
}

func menuButton(picture icon.Icon, label string, open func(*widgets.Button)) *widgets.Button {
	button := widgets.NewButton(picture, "", nil)
	button.Label, button.ColorName = label, widgets.ColorNameToolbarText
	button.OnTapped = func() {
		button.MouseOut() // The menu takes the mouse, so the button would stay lit.
		open(button)
	}
	return button
}

func (*Chrome) under(button *widgets.Button) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(button).AddXY(0, button.Size().Height+theme.Padding())
}

// balanced puts its first object at the left, its last at the right, and the other in the middle of the whole.
type balanced struct{}

func (balanced) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[0].MinSize().Max(objects[2].MinSize())
}

func (balanced) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	left, right := objects[0].MinSize().Width, objects[2].MinSize().Width
	for i, span := range [3][2]float32{{0, left}, {max(left, right), size.Width - 2*max(left, right)}, {size.Width - right, right}} {
		objects[i].Move(fyne.NewPos(span[0], 0))
		objects[i].Resize(fyne.NewSize(max(span[1], 0), size.Height))
	}
}

// sandwich lays out a middle, a top and a bottom with no gaps between them.
type sandwich struct{ chrome *Chrome }

// MinSize is what Fyne asks first as it paints.
func (s sandwich) MinSize([]fyne.CanvasObject) fyne.Size {
	if s.chrome.OnPaint != nil {
		s.chrome.OnPaint()
	}
	return fyne.NewSize(400, 280)
}

func (sandwich) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	middle, top, bottom := objects[0], objects[1], objects[2]
	above, below := top.MinSize().Height, bottom.MinSize().Height
	top.Resize(fyne.NewSize(size.Width, above))
	middle.Move(fyne.NewPos(0, above))
	middle.Resize(fyne.NewSize(size.Width, size.Height-above-below))
	bottom.Move(fyne.NewPos(0, size.Height-below))
	bottom.Resize(fyne.NewSize(size.Width, below))
}
