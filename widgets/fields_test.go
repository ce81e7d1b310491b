package widgets

import (
	"math"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestTypingInANumberField(t *testing.T) {
	test.NewTempApp(t)
	row := NewNumberRow("X", "Y")
	var got []float64
	row.Step, row.OnChanged = 0.01, func(values []float64, _ Progress) { got = values }
	row.SetValues(1.25, 1.0/3)
	window := test.NewTempWindow(t, row)
	field := row.fields[0]
	press := func(keys ...fyne.KeyName) {
		for _, key := range keys {
			field.TypedKey(&fyne.KeyEvent{Name: key})
		}
	}
	test.Tap(row.fields[1])
	if test.Tap(field); got != nil {
		t.Fatalf("passing through a field rounded it to %v", got)
	}
	press(fyne.KeyHome, fyne.KeyLeft, fyne.KeyBackspace, fyne.KeyDelete)
	field.TypedRune('7')
	if press(fyne.KeyEnd, fyne.KeyDelete, fyne.KeyBackspace, fyne.KeyUp, fyne.KeyReturn); !slices.Equal(got, []float64{7.3, 1.0 / 3}) || window.Canvas().Focused() != nil {
		t.Errorf("the row gave %v, or kept the focus", got)
	}
}

func TestANumberShowsTheDigitsThatFit(t *testing.T) {
	test.NewTempApp(t)
	for _, c := range []struct {
		value    float64
		positive bool
		want     string
	}{{-1e-9, false, "0"}, {100, false, "100"}, {-12.345678, false, "-12.35"}, {2e-5, true, "2e-05"}, {0.5, true, "0.5"}} {
		row := NewNumberRow()
		row.Positive = c.positive
		if row.SetValues(c.value); row.fields[0].shortText(captionWidth("-00.00")) != c.want {
			t.Errorf("%v shows as %s", c.value, row.fields[0].shortText(captionWidth("-00.00")))
		}
	}
}

func TestThePickerFindsEachColourAgain(t *testing.T) {
	test.NewTempApp(t)
	area := newColorArea(1, presetAt, nil)
	picker := &colorPicker{numbers: NewNumberRow("R", "G", "B"), shades: area, hues: area}
	for _, want := range append(presets, RGB{1, 0, 0.5}, RGB{}) {
		picker.take(want)
		for i, part := range fromHSV(picker.hue, picker.saturation, picker.value) {
			if math.Abs(part-want[i]) > 1e-9 {
				t.Errorf("part %d of %v comes back as %v", i, want, part)
			}
		}
	}
}
