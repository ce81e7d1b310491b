package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// The colours that Theme has beyond Fyne's. Under any other theme they are its
// foreground colour.
const (
	ColorNameToolbar      fyne.ThemeColorName = "pergola.toolbar"
	ColorNameToolbarText  fyne.ThemeColorName = "pergola.toolbarText"
	colorNameTitleBarText fyne.ThemeColorName = "pergola.titleBarText"
	// colorNameBlue is that of the Z axis, beside the red of errors and the green of success.
	colorNameBlue fyne.ThemeColorName = "pergola.blue"
)

// Theme is Pergola's look. Start from LightTheme or DarkTheme.
type Theme struct {
	// Primary marks the main action; Accent marks selection and focus.
	Primary, Accent        color.NRGBA
	Toolbar, ToolbarText   color.NRGBA
	TitleBar, TitleBarText color.NRGBA

	variant                fyne.ThemeVariant
	panel, field, line     color.NRGBA
	text, muted, faint     color.NRGBA
	warning, failure, good color.NRGBA
	blue                   color.NRGBA
}

// LightTheme returns dark text on light panels.
func LightTheme() Theme {
	return Theme{
		Primary: rgb(0x1b7f6b), Accent: rgb(0x1b7f6b),
		Toolbar: rgb(0xffffff), ToolbarText: rgb(0x1d2329),
		TitleBar: rgb(0xf0f2f4), TitleBarText: rgb(0x1d2329),
		variant: theme.VariantLight,
		panel:   rgb(0xffffff), field: rgb(0xf3f5f7), line: rgb(0xd9dde2),
		text: rgb(0x1d2329), muted: rgb(0x66707b), faint: rgb(0xa3abb4),
		warning: rgb(0xa85f00), failure: rgb(0xc62f2f), good: rgb(0x1f8a4c), blue: rgb(0x2563c9),
	}
}

// DarkTheme returns light text on dark panels.
func DarkTheme() Theme {
	return Theme{
		Primary: rgb(0x2fa98f), Accent: rgb(0x2fa98f),
		Toolbar: rgb(0x22272e), ToolbarText: rgb(0xe6e9ed),
		TitleBar: rgb(0x2d333b), TitleBarText: rgb(0xe6e9ed),
		variant: theme.VariantDark,
		panel:   rgb(0x22272e), field: rgb(0x2d333b), line: rgb(0x3d444d),
		text: rgb(0xe6e9ed), muted: rgb(0x9aa4af), faint: rgb(0x68727d),
		warning: rgb(0xf0b04a), failure: rgb(0xf47067), good: rgb(0x57c785), blue: rgb(0x6cb0ff),
	}
}

// Color implements fyne.Theme. The desktop's light or dark variant is not followed.
func (t Theme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	switch name {
	case ColorNameToolbar:
		return t.Toolbar
	case ColorNameToolbarText:
		return t.ToolbarText
	case theme.ColorNameHeaderBackground:
		return t.TitleBar
	case colorNameTitleBarText:
		return t.TitleBarText
	case theme.ColorNamePrimary, theme.ColorNameHyperlink:
		return t.Primary
	case theme.ColorNameForegroundOnPrimary:
		return themeOn(t.Primary).text
	case theme.ColorNameSelection, theme.ColorNameFocus:
		return withAlpha(t.Accent, 0x30)
	case theme.ColorNameBackground, theme.ColorNameMenuBackground, theme.ColorNameOverlayBackground:
		return t.panel
	case theme.ColorNameInputBackground, theme.ColorNameButton:
		return t.field
	case theme.ColorNameSeparator, theme.ColorNameInputBorder:
		return t.line
	case theme.ColorNameForeground:
		return nearlyOpaque(t.text)
	case theme.ColorNamePlaceHolder:
		return t.muted
	case theme.ColorNameDisabled:
		return t.faint
	case theme.ColorNameScrollBar:
		return withAlpha(t.text, 0x58)
	case theme.ColorNameHover:
		return withAlpha(t.text, 0x14)
	case theme.ColorNamePressed:
		return withAlpha(t.text, 0x28)
	case theme.ColorNameShadow:
		return color.NRGBA{A: 0x30}
	case theme.ColorNameWarning:
		return t.warning
	case theme.ColorNameError:
		return t.failure
	case colorNameBlue:
		return t.blue
	case theme.ColorNameSuccess:
		return t.good
	}
	return theme.DefaultTheme().Color(name, t.variant)
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return 13
	case theme.SizeNameCaptionText:
		return 12
	case theme.SizeNameSubHeadingText:
		return 15
	case theme.SizeNameHeadingText:
		return 19
	case theme.SizeNameInputRadius:
		return 6
	case theme.SizeNameInlineIcon:
		return 16
	case theme.SizeNameScrollBar:
		return 9
	}
	return theme.DefaultTheme().Size(name)
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource { return theme.DefaultTheme().Font(style) }

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// themeOn returns the theme whose text can be read on a background.
func themeOn(background color.Color) Theme {
	const middleGrey = 0x96
	if grey, _ := color.GrayModel.Convert(background).(color.Gray); grey.Y > middleGrey {
		return LightTheme()
	}
	dark := DarkTheme()
	dark.text, dark.muted = rgb(0xffffff), rgb(0xd5d9de)
	return dark
}

// colorOf returns a colour of w's theme, or its foreground colour if it has none of that name.
func colorOf(w fyne.Widget, name fyne.ThemeColorName) color.Color {
	if name != "" {
		if found := theme.ColorForWidget(name, w); found != nil && found != color.Transparent {
			return found
		}
	}
	return theme.ColorForWidget(theme.ColorNameForeground, w)
}

// nearlyOpaque looks the same, but keeps a menu's shortcuts legible. Fyne gives those the low
// byte of 95 % of the text's 16-bit alpha, which is 20 % for an opaque colour and 70 % for this.
func nearlyOpaque(c color.NRGBA) color.Color {
	const alpha = 0xff78
	if max(c.R, c.G, c.B) == 0xff {
		return c
	}
	return color.RGBA64{R: uint16(c.R) * 0x101, G: uint16(c.G) * 0x101, B: uint16(c.B) * 0x101, A: alpha}
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func withAlpha(c color.Color, alpha uint8) color.NRGBA {
	faded, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
	faded.A = alpha
	return faded
}
