package stricttext_test

import (
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/internal/stricttext"
	"github.com/pergola-sim/pergola/server/msgs"
)

func TestAFieldThatIsOnlyReservedIsRefused(t *testing.T) {
	var visual msgs.Visual
	if err := stricttext.Unmarshal(`name: "pbr", material {diffuse {r: 1}}`, &visual); err != nil || visual.GetMaterial().GetDiffuse().GetR() != 1 {
		t.Errorf("got %v, %v", &visual, err)
	}
	if err := stricttext.Unmarshal(`material {pbr {metalness: 1}}`, &visual); err == nil || !strings.Contains(err.Error(), "pbr") {
		t.Errorf("a field that would be lost gave %v", err)
	}
}
