// Package guiconfig works out what the window holds, from gui.config files and
// a world's <gui>, by Gazebo's rules. It draws nothing.
package guiconfig

import (
	"image/color"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Config is a window and its plugins. It is never changed once made.
type Config struct {
	Window  Window
	Plugins []*Plugin
	// QuickStart says whether the start screen is wanted when no world is named.
	QuickStart bool
	// Files are those to watch for a Reload, the one that counts most first.
	// One that is missing or broken is listed too, so that mending it takes effect.
	Files []string
}

// Plugin is one <plugin> of the window.
type Plugin struct {
	// Filename is the filename attribute without a library's prefix and
	// extension: "EntityTree", also for "libEntityTree.so".
	Filename string
	// Name is the name attribute, which may be empty.
	Name string
	Card Card
	// Element is the <plugin>. Its children other than <gz-gui> are the plugin's parameters.
	Element *xmlfile.Element
}

// Card is the frame round a plugin, as its <gz-gui> describes it.
type Card struct {
	// Title is empty if the plugin should use its own.
	Title string
	// Floating is false for a docked card.
	Floating  bool
	Collapsed bool
	// Area is where the card docks, or empty if the plugin should choose.
	Area Area
	// Share is its part of that area, relative to the others'. Zero means one.
	Share float64
	// Order is its place in that area, from 1. Cards with zero come last, as the file lists them.
	Order int
	// X and Y place a floating card from the window's top left. A higher Z is in front.
	X, Y, Z float64
	// Width and Height are zero if the plugin should choose.
	Width, Height float64
	// Background is nil if the theme should choose.
	Background color.Color

	Visible, Resizable                                                bool
	ShowTitleBar, ShowDockButton, ShowCloseButton, ShowCollapseButton bool
	// DeleteLater asks for the plugin to be configured and then removed.
	DeleteLater bool
	// Anchors has no lines unless the card is floating.
	Anchors Anchors
}

// Area is a place for docked cards. Only Pergola has a choice of them.
type Area string

// The areas: a column beside the 3D view, and a row under it.
const (
	Side  Area = "side"
	Below Area = "below"
)

// WindowTarget is the target of anchors that tie a card to the window itself.
const WindowTarget = "window"

// Anchors ties lines of a floating card to those of a target.
type Anchors struct {
	// Target is WindowTarget or the title of another card.
	Target string
	Lines  []AnchorLine
}

// AnchorLine puts one of a card's own lines on a parallel line of the target.
type AnchorLine struct{ Own, Target Line }

// Line is an edge or an axis of a card.
type Line string

// The lines that can be anchored.
const (
	Left             Line = "left"
	HorizontalCenter Line = "horizontalCenter"
	Right            Line = "right"
	Top              Line = "top"
	VerticalCenter   Line = "verticalCenter"
	Bottom           Line = "bottom"
	// Baseline lies on Top, as a card has no line of text.
	Baseline Line = "baseline"
)

// Window describes <window>, with defaults for what is absent or listed in <ignore>.
type Window struct {
	Width, Height int
	// SideWidth and BelowHeight are those of the two areas, or zero if the window should choose.
	SideWidth, BelowHeight int
	Style                  Style
	Menus                  Menus
	Exit                   Exit
}

// Style describes <style>. A colour is nil if the theme should choose.
type Style struct {
	// Theme is LightTheme, DarkTheme or SystemTheme.
	Theme           Theme
	Primary, Accent color.Color
	Light, Dark     Toolbars
}

// Theme is the material_theme attribute.
type Theme string

// The themes.
const (
	LightTheme  Theme = "light"
	DarkTheme   Theme = "dark"
	SystemTheme Theme = "system"
)

// Toolbars holds the colours, under one theme, of the window's bar and the cards' title bars.
type Toolbars struct{ Window, WindowText, Plugin, PluginText color.Color }

// Menus describes <menus>.
type Menus struct {
	// ShowDrawer says whether the main menu is shown.
	ShowDrawer bool
	// ShowPlugins says whether the menu of plugins is shown.
	ShowPlugins bool
	// AllPlugins is false if that menu lists only Plugins.
	AllPlugins bool
	Plugins    []string
}

// Exit says what closing the window does.
type Exit struct {
	// Ask says whether a dialog comes first.
	Ask bool
	// Prompt, CloseText and ShutdownText are the dialog's words, or empty for the usual ones.
	Prompt, CloseText, ShutdownText string
	ShowClose, ShowShutdown         bool
	// ShutdownServer says whether closing with no dialog also stops a server in another process.
	ShutdownServer bool
	// ServerControlService is the service that stops it.
	ServerControlService string
}
