package windowtest

import (
	"image"
	"regexp"
	"strings"
	"testing"
)

func withoutPlugin(config, filename string) string {
	return regexp.MustCompile(`(?s)<plugin filename="`+filename+`".*?</plugin>`).ReplaceAllString(config, "")
}

func TestGUIConfigReloadsAndABrokenSaveChangesNothing(t *testing.T) {
	d := newDesktop(t)
	at := middle(d.openTargets("-v"))
	d.drag(1, at, image.Pt(100, 0))
	panned := redAt(at.Add(image.Pt(100, 0)))
	d.waitFor("the pan", panned)

	path := d.configPath("gui.config")
	stock := d.read(path)
	d.save(path, withoutPlugin(stock, "WorldStats"))
	d.waitForStderr("Removed WorldStats")
	d.waitFor("the statistics to go and the camera to stay", func(s screen) bool { return !s.fills(white, statsCard) && panned(s) })

	d.save(path, "<window>\n<width>5</height>\n</window>")
	d.waitForStderr("gui.config:2: error")
	d.waitFor("the error, over the same window", func(s screen) bool {
		return s.shows(errorInk, noticeArea) && panned(s) && s.fills(white, boxButton)
	})

	d.save(path, strings.Replace(stock, "<background_color>0.8 0.8 0.8", "<background_color>0 0 1", 1))
	d.waitFor("a blue view, the statistics, and no error", func(s screen) bool {
		return s.fills(blue, stage) && s.fills(white, statsCard) && !s.shows(errorInk, noticeArea)
	})
}

func TestThePluginMenuAddsACardThatCanFloatAndClose(t *testing.T) {
	d := newDesktop(t)
	d.open()
	d.choosePlugin("shapes")
	d.waitFor("the shapes to go", func(s screen) bool { return !s.fills(white, boxButton) })
	d.choosePlugin("shapes")
	d.waitFor("the shapes to return", func(s screen) bool { return s.fills(white, boxButton) })

	d.choosePlugin("image")
	docked := image.Rect(910, 529, 1200, 560)
	d.waitFor("a docked card", func(s screen) bool { return s.fills(titleBar, docked) })
	d.click(image.Pt(docked.Max.X-42, middle(docked).Y))
	floating := image.Rect(542, 109, 884, 141)
	d.waitFor("the card to float", func(s screen) bool { return s.fills(titleBar, floating) && !s.fills(titleBar, docked) })

	by := image.Pt(-400, 150)
	d.drag(1, middle(floating), by)
	floating = floating.Add(by)
	d.waitFor("the card to follow a drag", func(s screen) bool { return s.fills(titleBar, floating) })
	d.click(image.Pt(floating.Max.X-16, middle(floating).Y))
	d.waitFor("the card to close", func(s screen) bool { return !s.fills(titleBar, floating) })
}

func TestDialogOnExitAsksFirst(t *testing.T) {
	d := newDesktop(t)
	d.save(d.configPath("gui.config"), `<window><width>600</width><height>400</height><dialog_on_exit>true</dialog_on_exit></window>
		<plugin filename="WorldStats"/>`)
	d.start()
	window := image.Rect(0, 0, 600, 400)
	d.waitFor("a window of the given size", func(s screen) bool { return s.outline(white, s.bounds) == window && s.shows(titleBar, window) })
	d.focus()
	d.press("ctrl+q")
	confirm := window.Inset(60)
	d.click(middle(d.waitFor("the dialog", func(s screen) bool { return s.shows(primary, confirm) }).outline(primary, confirm)))
	d.wantExit(0)
}
