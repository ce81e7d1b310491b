package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
)

// tint is a theme that can be taken off again.
//
// Fyne has no way to end a ThemeOverride. It also keeps each one until the program
// ends, and through it the content, the content's plugin and that plugin's world.
type tint struct{ fyne.Theme }

// newTinted returns content in colours that can be read on a background.
func newTinted(content fyne.CanvasObject, background color.Color) *container.ThemeOverride {
	return container.NewThemeOverride(content, &tint{themeOn(background)})
}

// untint has an override let go of its content, which follows the application's theme again.
func untint(override *container.ThemeOverride) {
	content := override.Content
	if t, ok := override.Theme.(*tint); ok {
		t.Theme = applicationTheme{}
	}
	override.Content = &canvas.Rectangle{}
	override.Refresh()
	content.Refresh()
}

// applicationTheme is whichever theme the application has at the moment.
type applicationTheme struct{}

func (applicationTheme) now() fyne.Theme { return fyne.CurrentApp().Settings().Theme() }

func (a applicationTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	return a.now().Color(name, variant)
}

func (a applicationTheme) Font(style fyne.TextStyle) fyne.Resource    { return a.now().Font(style) }
func (a applicationTheme) Icon(name fyne.ThemeIconName) fyne.Resource { return a.now().Icon(name) }
func (a applicationTheme) Size(name fyne.ThemeSizeName) float32       { return a.now().Size(name) }
