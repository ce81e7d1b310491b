package widgets

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestCardsDockBelowTheLargeArea(t *testing.T) {
	low := titled("low")
	low.Below = true
	dock, cards, surface := dockOf(t, low, titled("view"), titled("side"), low)
	wantBox(t, "the main card", cards[1], box{0, 0, 709, 377})
	wantBox(t, "the second card below", cards[3], box{355, 378, 354, 222})
	test.Drag(surface, fyne.NewPos(100, 377), 0, -78)
	test.Drag(surface, fyne.NewPos(354, 500), 46, 0)
	wantBox(t, "the first card below, enlarged", cards[0], box{0, 300, 400, 300})
	if sizes := dock.Sizes(); sizes != (DockSizes{BelowHeight: 300}) {
		t.Errorf("the sizes are %v", sizes)
	}
	cards[0].SetCollapsed(true)
	cards[3].SetCollapsed(true)
	wantBox(t, "the main card over a collapsed row", cards[1], box{0, 0, 709, 599 - titleBarHeight})
}

func TestACardIsDraggedOutAndDockedAtAnEdge(t *testing.T) {
	_, cards, surface := dockOf(t, titled("view"), titled("a"))
	card := cards[1]
	dragTo := func(x, y float32) {
		from := card.Position().AddXY(50, 16)
		card.titleBar.mover.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x-from.X+50-titleBarHeight, y-from.Y+16)}, Dragged: fyne.NewDelta(x-from.X, y-from.Y)})
		card.titleBar.mover.DragEnd()
	}
	if test.Drag(surface, card.Position().AddXY(50, 16), 5, 5); card.Options().Floating {
		t.Fatal("a slip of the mouse has pulled the card out")
	}
	if dragTo(300, 200); card.Position() != fyne.NewPos(250, 184) {
		t.Errorf("the card floats at %v, and not under the pointer", card.Position())
	}
	dragTo(300, 590)
	wantBox(t, "the card, let go at the bottom", card, box{0, 378, 1000, 222})
	dragTo(990, 100)
	wantBox(t, "the card, let go at the right", card, box{710, 0, 290, 600})
}
