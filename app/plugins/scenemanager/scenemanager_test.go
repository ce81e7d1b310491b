package scenemanager

import (
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
)

func TestEachSceneFollowsTheWorldWhileThePluginRuns(t *testing.T) {
	f := plugintest.New(t, "")
	earlier, later := &plugintest.Scene{}, &plugintest.Scene{}
	f.Host().ShareScene(earlier)
	instance := f.Load(Register, "")
	f.Host().ShareScene(later)
	if earlier.Followed != f.Server.Feed() || later.Followed != f.Server.Feed() {
		t.Error("a scene does not follow the world")
	}
	if instance.Close(); later.Followed != nil {
		t.Error("the scene follows the world without the plugin")
	}
}
