package pictures

import (
	"image"
	"path/filepath"
	"testing"
)

func TestANameStaysInItsFolder(t *testing.T) {
	folder := t.TempDir()
	for name, want := range map[string]string{"../a\\b:c\n": ".._a_b_c_.png", "..": "...png", "caméra 1": "caméra 1.png"} {
		if path, err := Save(image.NewGray(image.Rect(0, 0, 1, 1)), folder, name); path != filepath.Join(folder, want) || err != nil {
			t.Errorf("%q is saved as %q, %v", name, path, err)
		}
	}
}
