package guiconfig

import (
	"image/color"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const onePlugin = `<plugin filename="A"/>`

func rgb(r, g, b uint8) color.Color { return color.NRGBA{R: r, G: g, B: b, A: 255} }

func TestEveryWindowSetting(t *testing.T) {
	config := parse(t, `<dialog name="quick_start"/><window>
		<width>800</width><height>600</height><position_x>3</position_x><state>AAAA</state>
		<style material_theme="Dark" material_primary="Green" material_accent="#123"
			toolbar_color_light="green" toolbar_text_color_light="#010203" plugin_toolbar_color_dark="#80ffFF00"
			plugin_toolbar_text_color_dark="transparent"/>
		<menus><drawer visible="false"/><plugins visible="false" from_paths="false"><show>A</show><show>B</show></plugins></menus>
		<dialog_on_exit>true</dialog_on_exit><default_exit_action>SHUTDOWN_SERVER</default_exit_action>
		<dialog_on_exit_options><prompt_text>Go?</prompt_text><close_gui_button_text>Close</close_gui_button_text>
			<shutdown_button_text>Stop</shutdown_button_text><show_shutdown_button>true</show_shutdown_button>
			<show_close_gui_button>false</show_close_gui_button></dialog_on_exit_options>
		<server_control_service>/stop</server_control_service></window>`+onePlugin)
	want := Window{
		Width: 800, Height: 600,
		Style: Style{
			Theme: DarkTheme, Primary: rgb(0x4c, 0xaf, 0x50), Accent: rgb(0x11, 0x22, 0x33),
			Light: Toolbars{Window: rgb(0, 128, 0), WindowText: rgb(1, 2, 3)},
			Dark:  Toolbars{Plugin: color.NRGBA{R: 255, G: 255, A: 128}, PluginText: color.NRGBA{}},
		},
		Menus: Menus{Plugins: []string{"A", "B"}},
		Exit: Exit{
			Ask: true, Prompt: "Go?", CloseText: "Close", ShutdownText: "Stop",
			ShowShutdown: true, ShutdownServer: true, ServerControlService: "/stop",
		},
	}
	if diff := cmp.Diff(want, config.Window); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsAbsentOrIgnoredHasItsDefault(t *testing.T) {
	want := Window{
		Width: 1000, Height: 845, Style: Style{Theme: LightTheme},
		Menus: Menus{ShowDrawer: true, ShowPlugins: true, AllPlugins: true},
		Exit:  Exit{ShowClose: true, ServerControlService: "/server_control"},
	}
	for _, window := range []string{
		"",
		"<window><width>-1</width></window>",
		`<window><ignore>size</ignore><ignore>style</ignore><width>5</width><height>5</height><style material_theme="Dark"/></window>`,
	} {
		if diff := cmp.Diff(want, parse(t, window+onePlugin).Window); diff != "" {
			t.Errorf("%s: %s", window, diff)
		}
	}
}

func TestEveryCardSetting(t *testing.T) {
	config := parse(t, `<plugin filename="A"><gz-gui><title>Mine</title><delete_later>true</delete_later>
		<property key="state" type="string">floating_collapsed</property>
		<property key="x" type="int">1</property><property key="y" type="double">-2.5</property><property key="z">3</property>
		<property key="width">40</property><property key="height">50</property>
		<property key="cardBackground" type="string">#666666</property>
		<property key="visible">false</property><property key="resizable">0</property>
		<property key="showTitleBar">False</property><property key="showDockButton">false</property>
		<property key="showCloseButton">false</property><property key="showCollapseButton">false</property>
		<property key="layoutDirection" type="int">0</property>
		<anchors target="window"><line own="left" target="horizontalCenter"/><line own="top" target="baseline"/></anchors>
		</gz-gui></plugin>
		<plugin filename="B"><gz-gui><property key="state">docked_collapsed</property></gz-gui></plugin>`)
	want := []Card{
		{
			Title: "Mine", DeleteLater: true, Floating: true, Collapsed: true,
			X: 1, Y: -2.5, Z: 3, Width: 40, Height: 50, Background: rgb(0x66, 0x66, 0x66),
			Anchors: Anchors{Target: WindowTarget, Lines: []AnchorLine{{Left, HorizontalCenter}, {Top, Baseline}}},
		},
		{
			Collapsed: true, Visible: true, Resizable: true,
			ShowTitleBar: true, ShowDockButton: true, ShowCloseButton: true, ShowCollapseButton: true,
		},
	}
	if diff := cmp.Diff(want, []Card{config.Plugins[0].Card, config.Plugins[1].Card}); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesInACardAreReportedAndLeaveTheDefault(t *testing.T) {
	for content, want := range map[string]string{
		`<property key="widht">5</property>`:                                 `did you mean "width"`,
		`<property key="width">wide</property>`:                              "my.config:2: error",
		`<property key="x">1e9</property>`:                                   "at most 16384",
		`<property key="state">sunk</property>`:                              `"sunk"`,
		`<property key="dockOrder">-1</property>`:                            "count from 1",
		`<property key="cardBackground">#12345</property>`:                   "not a colour",
		`<property>5</property>`:                                             "no key",
		`<titel>A</titel>`:                                                   "title",
		`<anchors target="window"><line own="top" target="top"/></anchors>`:  "docked card",
		`<anchors target="window"><line own="top" target="left"/></anchors>`: "cannot anchor",
		`<anchors><line own="top" target="top"/></anchors>`:                  "no target",
	} {
		t.Run(want, func(t *testing.T) {
			config := parse(t, "<plugin filename='A'><gz-gui>\n"+content+"</gz-gui></plugin>", want)
			if diff := cmp.Diff(DefaultCard(), config.Plugins[0].Card); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestMistakesAtTheTopAreReported(t *testing.T) {
	for content, want := range map[string]string{
		`<window><width>0</width></window>`:                               "1 to 16384",
		`<window><heigth>5</heigth></window>`:                             "height",
		`<window><style material_theme="Dim"/></window>`:                  "Light, Dark or System",
		`<window><default_exit_action>run</default_exit_action></window>`: "close_gui",
		`<window/><window/>`:                                              "only the first",
		`<plugn filename="B"/>`:                                           "plugin",
	} {
		t.Run(want, func(t *testing.T) { wantPlugins(t, parse(t, content+onePlugin, want), "A") })
	}
}

func FuzzAnyFileGivesAUsableWindow(f *testing.F) {
	f.Add(assets.GUIConfig())
	f.Add([]byte(`<window><width>9</width></window><plugin filename="libGzScene3D.so"><gz-gui><property key="x">1</property></gz-gui></plugin>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		document, err := xmlfile.Parse(data, "fuzz")
		if err != nil {
			return
		}
		read, problems := readDocument(document)
		if read == nil {
			wantProblems(t, problems, "no <window>")
			return
		}
		if w := read.window; min(w.Width, w.Height) < 1 || max(w.Width, w.Height) > maxSize {
			t.Errorf("the window is %d by %d", w.Width, w.Height)
		}
		config := &Config{Window: read.window, Plugins: read.plugins}
		if change := Diff(config, config); len(change.Kept) != len(read.plugins) {
			t.Errorf("a file differs from itself: %+v", change)
		}
	})
}
