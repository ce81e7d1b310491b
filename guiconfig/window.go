package guiconfig

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	defaultWidth, defaultHeight = 1000, 845
	// maxSize is the side of the largest texture that graphics cards commonly take.
	maxSize = 16384
)

// readWindow reads a <window>, which may be missing.
func readWindow(r *xmlfile.Reader) Window {
	ignored := r.Strings("ignore")
	// part returns r, or a reader of nothing if <ignore> lists one of the names.
	part := func(child string, aliases ...string) *xmlfile.Reader {
		if slices.ContainsFunc(append(aliases, child), func(name string) bool { return slices.Contains(ignored, name) }) {
			r.Skip(child)
			return xmlfile.NewReader(nil)
		}
		return r
	}
	// Gazebo saves these three. The toolkit cannot place a window, and <state> is Qt's own.
	for _, name := range []string{"position_x", "position_y", "state"} {
		if r.Has(name) {
			r.Report(r.Place(name).Notef("the window's <%s> has no effect in Pergola", name))
		}
		r.Skip(name)
	}
	return Window{
		Width:       readSize(part("width", "size"), "width", defaultWidth),
		Height:      readSize(part("height", "size"), "height", defaultHeight),
		SideWidth:   readSize(r, "side_width", 0),
		BelowHeight: readSize(r, "below_height", 0),
		Style:       readStyle(part("style").Child("style")),
		Menus:       readMenus(part("menus").Child("menus")),
		Exit:        readExit(r),
	}
}

func readSize(r *xmlfile.Reader, name string, fallback int) int {
	size := r.Int(name, fallback)
	if size == -1 || size == fallback { // Gazebo's way to write "not set"
		return fallback
	}
	if size < 1 || size > maxSize {
		r.Report(r.Place(name).Errorf("the window's <%s> is %d", name, size).Advise("give 1 to %d pixels", maxSize))
		return fallback
	}
	return size
}

func readStyle(r *xmlfile.Reader) Style {
	attr := func(name string) string { return attrOf(r.Element(), name) }
	plain := func(name string) color.Color { return readColor(r, name, attr(name)) }
	material := func(name string) color.Color {
		return readColor(r, name, cmp.Or(materialColors[strings.ToLower(attr(name))], attr(name)))
	}
	toolbars := func(theme string) Toolbars {
		return Toolbars{
			Window:     plain("toolbar_color_" + theme),
			WindowText: plain("toolbar_text_color_" + theme),
			Plugin:     plain("plugin_toolbar_color_" + theme),
			PluginText: plain("plugin_toolbar_text_color_" + theme),
		}
	}
	theme := cmp.Or(Theme(strings.ToLower(attr("material_theme"))), LightTheme)
	if !slices.Contains([]Theme{LightTheme, DarkTheme, SystemTheme}, theme) {
		r.Report(r.Element().Place().Warningf("material_theme %q is unknown", attr("material_theme")).
			Advise("use Light, Dark or System"))
		theme = LightTheme
	}
	return Style{
		Theme:   theme,
		Primary: material("material_primary"),
		Accent:  material("material_accent"),
		Light:   toolbars("light"),
		Dark:    toolbars("dark"),
	}
}

func readMenus(r *xmlfile.Reader) Menus {
	// The drawer's "default" only swaps Gazebo GUI's generic entries for Gazebo Sim's own.
	drawer, plugins := r.Child("drawer"), r.Child("plugins")
	return Menus{
		ShowDrawer:  drawer.BoolAttr("visible", true),
		ShowPlugins: plugins.BoolAttr("visible", true),
		AllPlugins:  plugins.BoolAttr("from_paths", true),
		Plugins:     plugins.Strings("show"),
	}
}

func readExit(r *xmlfile.Reader) Exit {
	const closeGUI, shutdownServer = "close_gui", "shutdown_server"
	action := strings.ToLower(r.String("default_exit_action", closeGUI))
	if action != closeGUI && action != shutdownServer {
		r.Report(r.Place("default_exit_action").Warningf("<default_exit_action> %q is unknown", action).
			Advise("use %s or %s", closeGUI, shutdownServer))
	}
	options := r.Child("dialog_on_exit_options")
	return Exit{
		Ask:                  r.Bool("dialog_on_exit", false),
		Prompt:               options.String("prompt_text", ""),
		CloseText:            options.String("close_gui_button_text", ""),
		ShutdownText:         options.String("shutdown_button_text", ""),
		ShowClose:            options.Bool("show_close_gui_button", true),
		ShowShutdown:         options.Bool("show_shutdown_button", false),
		ShutdownServer:       action == shutdownServer,
		ServerControlService: r.String("server_control_service", "/server_control"),
	}
}
