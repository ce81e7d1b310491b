package chrome

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/widgets"
)

// Theme returns the look that a <style> asks for, on a light or dark desktop.
func Theme(style guiconfig.Style, desktop fyne.ThemeVariant) widgets.Theme {
	look, bars := widgets.LightTheme(), style.Light
	if style.Theme == guiconfig.DarkTheme || style.Theme == guiconfig.SystemTheme && desktop == theme.VariantDark {
		look, bars = widgets.DarkTheme(), style.Dark
	}
	set := func(field *color.NRGBA, given color.Color) {
		if given != nil {
			*field, _ = color.NRGBAModel.Convert(given).(color.NRGBA)
		}
	}
	set(&look.Primary, style.Primary)
	set(&look.Accent, style.Accent)
	set(&look.Toolbar, bars.Window)
	set(&look.ToolbarText, bars.WindowText)
	set(&look.TitleBar, bars.Plugin)
	set(&look.TitleBarText, bars.PluginText)
	return look
}
