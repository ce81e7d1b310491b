package windowtest

import (
	"image"
	"strings"
	"testing"
)

func TestAThumbnailOnTheStartScreenOpensItsExample(t *testing.T) {
	d := newDesktop(t)
	d.start()
	d.waitForGrid()
	first := image.Rect(26, 205, 190, 305)
	d.waitFor("the demo world's ball in its thumbnail", func(s screen) bool { return s.fills(white, startScreen) && s.shows(red, first) })
	d.click(middle(first))
	d.waitFor("the demo world", func(s screen) bool { return !s.fills(white, startScreen) && s.shows(red, stage) })
}

func TestAPanelOpensByItsKeyAndLeavesTheKeysAsItCloses(t *testing.T) {
	d := newDesktop(t)
	d.open()
	below, filter := image.Rect(200, 503, 800, 533), image.Pt(200, 557)
	d.press("ctrl+1")
	d.waitFor("the Problems panel", func(s screen) bool { return s.fills(titleBar, below) })
	d.click(filter)
	d.xdotool("type", "a b")
	d.press("ctrl+1")
	d.waitFor("the panel to go", func(s screen) bool { return !s.fills(titleBar, below) && s.shows(primary, playButton) })
	d.press("space")
	d.watchWorldPlay("there is no error", func(screen) bool { return !strings.Contains(d.stderr(), "error") })
}
