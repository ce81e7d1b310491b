package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
)

// NewSplit returns two panes with a line between them that can be dragged. They are side
// by side in a wide area and stacked in a tall one. Share is the first's part of it.
// While the second is hidden, the first has it all.
func NewSplit(first, second fyne.CanvasObject, share float32) *fyne.Container {
	split := &splitLayout{share: share}
	panes := container.New(split, first, second)
	split.divider = newDivider(desktop.HResizeCursor, func() func(fyne.Delta) {
		start, size := split.share, panes.Size()
		return func(moved fyne.Delta) {
			by := moved.DY / size.Height
			if isWide(size) {
				by = moved.DX / size.Width
			}
			split.share = clamp(start+by, 0.1, 0.9)
			split.Layout(panes.Objects, size)
			repaint(panes)
		}
	})
	panes.Add(split.divider)
	return panes
}

type splitLayout struct {
	share   float32
	divider *handle
}

func isWide(size fyne.Size) bool {
	return size.Width >= 2*minColumnWidth && size.Width > 1.3*size.Height
}

func (*splitLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(minColumnWidth, 2*minCardHeight)
}

func (s *splitLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	first, second := objects[0], objects[1]
	if s.divider == nil {
		return
	}
	switch s.divider.Hidden = !second.Visible(); {
	case s.divider.Hidden:
		boxOf(size).place(first)
	case isWide(size):
		at := round(max(size.Width*s.share, minColumnWidth))
		s.divider.cursor = desktop.HResizeCursor
		box{0, 0, at, size.Height}.place(first)
		box{at + 1, 0, size.Width - at - 1, size.Height}.place(second)
		box{at - dividerReach, 0, 2*dividerReach + 1, size.Height}.place(s.divider)
	default:
		at := round(size.Height * s.share)
		s.divider.cursor = desktop.VResizeCursor
		box{0, 0, size.Width, at}.place(first)
		box{0, at + 1, size.Width, size.Height - at - 1}.place(second)
		box{0, at - dividerReach, size.Width, 2*dividerReach + 1}.place(s.divider)
	}
}
