package keypublisher

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
)

func TestKeysHaveQtsCodes(t *testing.T) {
	f := plugintest.New(t, "")
	var heard []int32
	_, _ = transport.Subscribe(f.Host().Node(), "/keyboard/keypress", func(code *msgs.Int32) { heard = append(heard, code.GetData()) })
	f.Load(Register, "")
	for _, key := range []fyne.KeyName{fyne.KeyW, fyne.Key7, fyne.KeySpace, fyne.KeyComma, fyne.KeyLeft, fyne.KeyUp, fyne.KeyRight, fyne.KeyDown, fyne.KeyReturn, fyne.KeyF2} {
		f.Hub.PressKey(key)
		f.Hub.ReleaseKey(key)
	}
	want := []int32{87, 55, 32, 44, 16777234, 16777235, 16777236, 16777237, 16777220, 16777265}
	if f.Until("the keys", func() bool { return len(heard) >= len(want) }); !slices.Equal(heard, want) {
		t.Errorf("got %v, want %v", heard, want)
	}
}
