package screenshot

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/server/msgs"
)

func TestScreenshotsAreNewFilesInTheFolderLastAskedFor(t *testing.T) {
	f := plugintest.New(t, "")
	scene := f.ShareScene()
	f.Load(Register, "")
	ask := func(folder string) bool {
		return plugintest.Ask[*msgs.Boolean](f, "/gui/screenshot", &msgs.StringMsg{Data: folder}).GetData()
	}
	if ask("") {
		t.Error("a view with no picture was saved")
	}
	scene.Frame = &image.RGBA{Pix: []byte{1, 2, 3, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	folder := filepath.Join(t.TempDir(), "new")
	if !ask(folder) || ask(filepath.Join(f.Notices[0], "in a file")) {
		t.Fatalf("the problems are:\n%v", f.Problems)
	}
	f.Tap("Save a screenshot")
	f.Until("a second file", func() bool { return len(f.Notices) == 2 })
	files, _ := filepath.Glob(filepath.Join(folder, "*.png"))
	if len(files) != 2 {
		t.Fatalf("the files are %v", files)
	}
	data, _ := os.ReadFile(files[1])
	if picture, err := png.Decode(bytes.NewReader(data)); err != nil || picture.At(0, 0) != scene.Frame.At(0, 0) {
		t.Errorf("the file holds %v: %v", picture, err)
	}
}
