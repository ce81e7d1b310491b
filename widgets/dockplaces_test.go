package widgets

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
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

// dragTo takes a card by its title, and lets go of it at a point.
func dragTo(card *Card, x, y float32) {
	from := card.Position().AddXY(50, 16)
	card.titleBar.mover.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x-from.X+50-titleBarHeight, y-from.Y+16)}, Dragged: fyne.NewDelta(x-from.X, y-from.Y)})
	card.titleBar.mover.DragEnd()
}

func TestACardIsDraggedOutAndDockedAtAnEdge(t *testing.T) {
	_, cards, surface := dockOf(t, titled("view"), titled("a"))
	card := cards[1]
	if test.Drag(surface, card.Position().AddXY(50, 16), 5, 5); card.Options().Floating {
		t.Fatal("a slip of the mouse has pulled the card out")
	}
	if dragTo(card, 300, 200); card.Position() != fyne.NewPos(250, 184) {
		t.Errorf("the card floats at %v, and not under the pointer", card.Position())
	}
	dragTo(card, 300, 590)
	wantBox(t, "the card, let go at the bottom", card, box{0, 378, 1000, 222})
	dragTo(card, 990, 100)
	wantBox(t, "the card, let go at the right", card, box{710, 0, 290, 600})
}

func TestACardDocksWhereItIsLetGo(t *testing.T) {
	dock, cards, _ := dockOf(t, titled("view"), titled("a"), titled("b"), titled("c"))
	a, b, c := cards[1], cards[2], cards[3]
	want := func(side, below string) {
		t.Helper()
		for s, want := range map[*strip]string{dock.side: side, dock.below: below} {
			got, last := "", float32(-1)
			for _, card := range s.cards {
				if at := s.along(card.Position().Components()); at > last {
					got, last = got+card.Options().Title, at
				}
			}
			if got != want {
				t.Errorf("the cards lie in the order %q, want %q", got, want)
			}
		}
	}
	dragTo(b, 850, 300)
	if want("abc", ""); a.Options().Order != 0 || b.Options().Order != 0 {
		t.Error("a card that went back to its place has changed what a saved layout holds")
	}
	dragTo(c, 850, 40)
	want("cab", "")
	dragTo(c, 850, 300)
	want("acb", "")
	dragTo(a, 850, 560)
	want("cba", "")
	b.SetFloating(true)
	b.SetFloating(false)
	want("cba", "")
	dragTo(c, 300, 590)
	dragTo(a, 100, 450)
	want("b", "ac")
	dock.SetCards(append(cards[:1:1], NewCard(container.NewStack(), titled("d")), a, b, c))
	want("bd", "ac")
}

func TestTheLandingShowsWhatTheCardWillGet(t *testing.T) {
	shut := titled("shut")
	shut.Collapsed = true
	dock, cards, _ := dockOf(t, titled("view"), shut, shut, titled("a"), titled("b"))
	dragTo(cards[4], 850, 100)
	want := box{710, 2 * (titleBarHeight + 1), 290, 267}
	wantBox(t, "the card", cards[4], want)
	wantBox(t, "its landing", dock.landing, want.inset(2))
}
