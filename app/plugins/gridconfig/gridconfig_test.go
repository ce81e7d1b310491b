package gridconfig

import (
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/render/overlay"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

func TestGridsAreInsertedEditedAndGoWithThePlugin(t *testing.T) {
	f := plugintest.New(t, "")
	scene := f.ShareScene()
	instance := f.Load(Register, `<insert><cell_count>2</cell_count><vertical_cell_count>1</vertical_cell_count>
		<cell_length>3</cell_length><pose>0 0 5 0 0 0</pose></insert><insert><cell_count>-1</cell_count></insert>`)
	f.UntilReported("gui.config:3: error")
	shapes := scene.Shapes()
	if len(shapes) != 1 || !scene.Grid() {
		t.Fatalf("the shapes are %v", shapes)
	}
	// Two levels of six lines, and nine posts.
	if points := shapes[0].Form.(overlay.Lines).Points; len(points) != 2*21 || points[41] != spatial.V(3, 3, 3) || shapes[0].Pose != spatial.At(0, 0, 5) {
		t.Errorf("the inserted grid is %v", shapes[0])
	}
	uitest.Find[*widgets.NumberRow](instance.Content)[0].OnChanged([]float64{4}, widgets.Settled)
	if shapes = scene.Shapes(); scene.Grid() || len(shapes) != 2 || len(shapes[0].Form.(overlay.Lines).Points) != 2*10 {
		t.Errorf("with four cells the shapes are %v", shapes)
	}
	if instance.Close(); !scene.Grid() || len(scene.Shapes()) != 0 {
		t.Error("the view is not as it was")
	}
}

func TestASavedLayoutBringsTheGridsBack(t *testing.T) {
	const given = `<insert><cell_count>-1</cell_count></insert><insert><cell_count>2</cell_count></insert>`
	f := plugintest.New(t, "")
	scene := f.ShareScene()
	instance := f.Load(Register, given)
	f.UntilReported("grid not loaded")
	if untouched := f.Parameters(instance, given); untouched.Child("ground") != nil || untouched.Children("insert")[1].Child("cell_count") == nil {
		t.Errorf("with no edit the parameters are %s", untouched)
	}
	cells := uitest.Find[*widgets.NumberRow](instance.Content)[0]
	cells.OnChanged([]float64{4}, widgets.Settled)
	uitest.Find[*widget.Select](instance.Content)[0].SetSelectedIndex(1)
	cells.OnChanged([]float64{7}, widgets.Settled)
	want, saved := scene.Shapes(), ""
	for _, child := range f.Parameters(instance, given).Children("") {
		saved += child.String()
	}
	instance.Close()
	f.Load(Register, saved)
	if got := scene.Shapes(); len(got) != 2 || !reflect.DeepEqual(got, want) || !strings.Contains(saved, "<cell_count>-1<") {
		t.Errorf("%s gives %v, want %v", saved, got, want)
	}
}
