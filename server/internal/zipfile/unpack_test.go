package zipfile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/fuel/fueltest"
)

// untilWritten is a context that ends once a file has something in it.
type untilWritten struct {
	context.Context
	path string
}

func (c untilWritten) Err() error {
	if info, err := os.Stat(c.path); err == nil && info.Size() > 0 {
		return context.Canceled
	}
	return nil
}

func TestUnpackingStopsInTheMiddleOfAnEntry(t *testing.T) {
	const size = 1 << 20
	archive, folder := filepath.Join(t.TempDir(), "a.zip"), filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(archive, fueltest.Zip(map[string]string{"long": strings.Repeat("x", size)}), 0o644); err != nil {
		t.Fatal(err)
	}
	ctx := untilWritten{t.Context(), filepath.Join(folder, "long")}
	err := Unpack(ctx, archive, folder)
	if written, _ := os.ReadFile(ctx.path); !errors.Is(err, context.Canceled) || len(written) == size {
		t.Errorf("got %v after %d bytes", err, len(written))
	}
}
