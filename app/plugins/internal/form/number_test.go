package form

import (
	"testing"

	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"github.com/pergola-sim/pergola/widgets"
)

func TestANewNumberLooksLikeAField(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(widgets.LightTheme())
	row := NewNumber(nil, Range{Least: 1, Most: 50, Step: 0.1}, 4, func(float64) {})
	field := test.WidgetRenderer(row).Objects()[0].(*widgets.NumberField)
	if _, _, _, alpha := test.WidgetRenderer(field).Objects()[0].(*canvas.Rectangle).FillColor.RGBA(); alpha == 0 {
		t.Error("it has no background")
	}
}
