package widgets

import (
	"image/color"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
)

func titled(title string) CardOptions {
	return CardOptions{Title: title, TitleBar: true, Resizable: true, DockButton: true, CollapseButton: true, CloseButton: true}
}

func floating(x, y, width, height float32, anchors Anchors) CardOptions {
	o := titled("floating")
	o.Floating, o.Position, o.Size, o.Anchors = true, fyne.NewPos(x, y), fyne.NewSize(width, height), anchors
	return o
}

func TestDockedCardsShareTheWindow(t *testing.T) {
	view := titled("view")
	view.Main = true
	dock, cards, _ := dockOf(t, titled("a"), view, titled("b"))
	wantBox(t, "the main card", cards[1], box{0, 0, 709, 600})
	wantBox(t, "the upper side card", cards[0], box{710, 0, 290, 300})
	wantBox(t, "the lower side card", cards[2], box{710, 301, 290, 299})

	dock.Resize(fyne.NewSize(700, 600))
	wantBox(t, "the main card of a narrow window", cards[1], box{0, 0, 489, 600})
	dock.SetCards(cards[:1])
	wantBox(t, "the only card", cards[0], box{0, 0, 700, 600})
}

func TestDividersResizeTheColumnAndItsRows(t *testing.T) {
	_, cards, surface := dockOf(t, titled("view"), titled("a"), titled("b"))
	test.Drag(surface, fyne.NewPos(709, 100), -110, 0)
	test.Drag(surface, fyne.NewPos(800, 300), 0, 100)
	wantBox(t, "the upper side card", cards[1], box{600, 0, 400, 400})
	test.Drag(surface, fyne.NewPos(599, 100), 5000, 0)
	test.Drag(surface, fyne.NewPos(900, 400), 0, 5000)
	wantBox(t, "the lower card, squeezed", cards[2], box{1000 - minColumnWidth, 600 - minCardHeight, minColumnWidth, minCardHeight})
}

func TestTheTitleBarsButtons(t *testing.T) {
	_, cards, surface := dockOf(t, titled("view"), titled("a"), titled("b"))
	card := cards[1]

	tap(surface, card.titleBar.collapse)
	wantBox(t, "the collapsed card", card, box{710, 0, 290, titleBarHeight})
	wantBox(t, "its neighbour", cards[2], box{710, titleBarHeight + 1, 290, 599 - titleBarHeight})
	tap(surface, card.titleBar.collapse)
	wantBox(t, "the card, open again", card, box{710, 0, 290, 300})

	tap(surface, card.titleBar.dock)
	wantBox(t, "the neighbour of a card that floats", cards[2], box{710, 0, 290, 600})
	if right := card.Position().X + card.Size().Width; right > 709 {
		t.Errorf("the floating card reaches x = %v, over the side column", right)
	}
	tap(surface, card.titleBar.dock)
	wantBox(t, "the card, docked again", card, box{710, 0, 290, 300})

	closed := false
	card.OnClose = func() { closed = true }
	if tap(surface, card.titleBar.close); !closed {
		t.Error("the close button did nothing")
	}
}

func TestACardShowsOnlyWhatItsOptionsAllow(t *testing.T) {
	_, cards, _ := dockOf(t, CardOptions{}, CardOptions{TitleBar: true, CloseButton: true}, CardOptions{Collapsed: true})
	bar := cards[1].titleBar
	if cards[0].titleBar.Visible() || bar.dock.Visible() || bar.collapse.Visible() || !bar.close.Visible() {
		t.Error("the title bars do not follow the options")
	}
	if !cards[2].titleBar.Visible() {
		t.Error("a collapsed card with no title bar cannot be seen")
	}
}

func TestAnchors(t *testing.T) {
	const edge = dockMargin + cardMargin
	lines := func(edges ...Edge) (anchored []AnchorLine) {
		for pair := range slices.Chunk(edges, 2) {
			anchored = append(anchored, AnchorLine{pair[0], pair[1]})
		}
		return anchored
	}
	for name, c := range map[string]struct {
		anchors Anchors
		want    box
	}{
		"none":                 {Anchors{}, box{30 + edge, 40 + edge, 192, 92}},
		"the view's corner":    {Anchors{"view", lines(Right, Right, Bottom, Bottom)}, box{709 - edge - 192, 600 - edge - 92, 192, 92}},
		"the window's corner":  {Anchors{"", lines(Right, Right, Top, Top)}, box{1000 - edge - 192, edge, 192, 92}},
		"the window's middle":  {Anchors{"", lines(HorizontalCenter, HorizontalCenter, VerticalCenter, VerticalCenter)}, box{404, 254, 192, 92}},
		"stretched":            {Anchors{"", lines(Left, Left, Right, Right)}, box{edge, 40 + edge, 1000 - 2*edge, 92}},
		"beside a later card":  {Anchors{"floating", lines(Left, Right, Top, Top)}, box{300 + 160 + edge, 200 + edge, 192, 92}},
		"inside a missing one": {Anchors{"gone", lines(Left, Left, Bottom, Bottom)}, box{edge, 600 - edge - 92, 192, 92}},
		"beside a missing one": {Anchors{"gone", lines(Left, Right, Top, Top)}, box{30 + edge, edge, 192, 92}},
	} {
		t.Run(name, func(t *testing.T) {
			_, cards, _ := dockOf(t, titled("view"), titled("side"), floating(30, 40, 200, 100, c.anchors), floating(300, 200, 160, 80, Anchors{}))
			wantBox(t, "the card", cards[2], c.want)
		})
	}
}

func TestToolbarsMakeWayForOneAnother(t *testing.T) {
	const edge = dockMargin + cardMargin
	toolbar := func(title string, x, y, z float32, anchors Anchors) CardOptions {
		return CardOptions{Title: title, Floating: true, Position: fyne.NewPos(x, y), Z: z, Size: fyne.NewSize(200, 50), Anchors: anchors}
	}
	_, cards, _ := dockOf(t,
		toolbar("under an anchored one", 300, 0, 0, Anchors{}),
		toolbar("first", 0, 0, 0, Anchors{}),
		toolbar("anchored", 0, 0, 0, Anchors{"first", []AnchorLine{{Left, Right}}}),
		toolbar("over two", 250, 0, 0, Anchors{}),
		toolbar("in front", 0, 0, 1, Anchors{}),
		toolbar("with no room", 700, 0, 0, Anchors{}),
		toolbar("below", 0, 50, 0, Anchors{}),
	)
	for i, x := range []float32{400, 0, 200, 600, 0, 700, 0} {
		o := cards[i].Options()
		wantBox(t, o.Title, cards[i], box{x + edge, o.Position.Y + edge, 192, 42})
	}
}

func TestARingOfAnchorsEnds(t *testing.T) {
	ring := Anchors{"floating", []AnchorLine{{Left, Right}}}
	_, cards, _ := dockOf(t, floating(0, 0, 200, 100, ring), floating(0, 0, 200, 100, ring))
	if gap := cards[0].Position().X - cards[1].Position().X; gap != 200 {
		t.Errorf("the cards are %v apart, want 200", gap)
	}
}

func frontCard(dock *Dock) (front *Card) {
	for _, object := range dock.layer.Objects {
		if card, ok := object.(*Card); ok {
			front = card
		}
	}
	return front
}

func TestAFloatingCardMovesAndResizesWithinTheDock(t *testing.T) {
	corner := Anchors{"", []AnchorLine{{Right, Right}, {Bottom, Bottom}}}
	dock, cards, surface := dockOf(t, floating(0, 0, 200, 100, corner), floating(0, 0, 200, 100, Anchors{}))
	card := cards[0]
	test.Drag(surface, card.Position().AddXY(60, 15), -500, -300)
	wantBox(t, "the dragged card", card, box{298, 198, 192, 92})
	if frontCard(dock) != card {
		t.Error("the dragged card is not on top")
	}
	test.Drag(surface, fyne.NewPos(485, 285), 50, 60)
	wantBox(t, "the resized card", card, box{298, 198, 242, 152})
	test.Drag(surface, card.Position().AddXY(60, 15), -5000, 5000)
	wantBox(t, "the card dragged too far", card, box{10, 438, 242, 152})
}

func TestAHigherZStaysInFront(t *testing.T) {
	front := floating(0, 0, 200, 100, Anchors{})
	front.Z = 1
	dock, cards, surface := dockOf(t, front, floating(400, 0, 200, 100, Anchors{}))
	test.Drag(surface, cards[1].Position().AddXY(60, 15), -380, 0)
	if frontCard(dock) != cards[0] {
		t.Error("dragging brought a card over one of a higher Z")
	}
}

func TestAFloatingCardKeepsTheMouseFromWhatIsUnderIt(t *testing.T) {
	dock, cards, surface := dockOf(t, floating(0, 0, 200, 100, Anchors{}))
	viewport, events := NewViewport(color.White), 0
	viewport.OnPointer = func(Pointer) { events++ }
	dock.SetCards(append(cards, NewCard(viewport, CardOptions{})))

	test.Scroll(surface, fyne.NewPos(100, 80), 0, 25)
	test.MoveMouse(surface, fyne.NewPos(100, 80))
	if events != 0 {
		t.Errorf("%d events went through the card", events)
	}
	if test.Scroll(surface, fyne.NewPos(500, 80), 0, 25); events != 1 {
		t.Errorf("beside the card the viewport got %d events, want 1", events)
	}
}

func TestTextCanBeReadOnACardsOwnBackground(t *testing.T) {
	for background, light := range map[uint32]bool{0x666666: true, 0xeeeeee: false} {
		text := NewText("x")
		showing(t, func() fyne.CanvasObject { return NewCard(text, CardOptions{Background: rgb(background)}) })
		if red, _, _, _ := colorOf(text, theme.ColorNameForeground).RGBA(); red > 0x8000 != light {
			t.Errorf("on %06x the text's red is %x", background, red)
		}
	}
}

func TestContentOutlivesItsCardsBackground(t *testing.T) {
	dock, _, _ := dockOf(t)
	text := NewText("x")
	first := NewCard(text, CardOptions{Background: rgb(0x666666)})
	dock.SetCards([]*Card{first})
	for _, c := range []struct {
		background color.Color
		light      bool
	}{{rgb(0x333333), true}, {nil, false}} {
		dock.SetCards([]*Card{NewCard(text, CardOptions{Background: c.background})})
		if red, _, _, _ := colorOf(text, theme.ColorNameForeground).RGBA(); red > 0x8000 != c.light {
			t.Errorf("on %v the text's red is %x", c.background, red)
		}
	}
	if first.tinted.Content == text {
		t.Error("the first card's theme, which Fyne keeps for ever, still holds the content")
	}
}

func TestASmallCardTakesOnlyWhatItNeedsUntilItIsResized(t *testing.T) {
	small := titled("small")
	small.DockedHeight = 98
	_, cards, surface := dockOf(t, titled("view"), titled("a"), titled("b"), small)
	wantBox(t, "the first card", cards[1], box{710, 0, 290, 250})
	wantBox(t, "the small card", cards[3], box{710, 502, 290, 98})
	test.Drag(surface, fyne.NewPos(800, 501), 0, -50)
	wantBox(t, "the first card, after a drag elsewhere", cards[1], box{710, 0, 290, 250})
	wantBox(t, "the small card, enlarged", cards[3], box{710, 452, 290, 148})
}

func TestANewCardInACrowdedColumnCollapsesTheEarliest(t *testing.T) {
	dock, cards, _ := dockOf(t, titled("view"), CardOptions{}, titled("a"), titled("b"), titled("c"), titled("new"))
	dock.MakeRoom(cards[5])
	var collapsed []string
	for _, card := range cards {
		if card.Options().Collapsed {
			collapsed = append(collapsed, card.Options().Title)
		}
	}
	if !slices.Equal(collapsed, []string{"a", "b"}) {
		t.Errorf("the collapsed cards are %q", collapsed)
	}
}
