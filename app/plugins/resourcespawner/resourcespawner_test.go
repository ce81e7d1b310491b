package resourcespawner

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/spawn"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/fuel/fueltest"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

// The places of the sources in the picker. The test's own server comes before the public one.
const cache, ownServer = 1, 2

type bench struct {
	*plugintest.Fixture
	t       *testing.T
	content fyne.CanvasObject
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func staticModel(name string) string {
	return `<model name="` + name + `"><static>true</static><link name="link"/></model>`
}

func (b *bench) open(parameters string) {
	b.Host().ShareScene(&plugintest.Scene{})
	b.Load(spawn.Register, "")
	b.content = b.Load(Register, parameters).Content
}

func withFuel(t *testing.T) (*bench, *fueltest.Server) {
	t.Helper()
	b, server := &bench{Fixture: plugintest.New(t, ""), t: t}, fueltest.NewServer(t)
	b.Download = true
	write(t, filepath.Join(os.Getenv("HOME"), ".gz", "fuel", "config.yaml"), "servers:\n  - url: "+server.URL+"\n")
	return b, server
}

func (b *bench) choose(source int) {
	picker := uitest.Find[*widget.Select](b.content)[0]
	if source == ownServer && !strings.HasPrefix(picker.Options[source], "127.0.0.1") {
		b.t.Fatalf("the sources are %v", picker.Options)
	}
	picker.SetSelectedIndex(source)
}

func (b *bench) searchFor(text string) { uitest.Find[*widget.Entry](b.content)[0].SetText(text) }

func (b *bench) untilListed(names ...string) map[string]*row {
	b.t.Helper()
	rows := map[string]*row{}
	b.Until(fmt.Sprint("the rows ", names), func() bool {
		clear(rows)
		for _, r := range uitest.Find[*row](b.content) {
			rows[r.model.name] = r
		}
		return len(rows) == len(names) && !slices.ContainsFunc(names, func(name string) bool { return rows[name] == nil })
	})
	return rows
}

func (b *bench) placeAndFind(r *row, name string) {
	b.t.Helper()
	test.Tap(r)
	b.Until("the ghost", func() bool { return strings.HasPrefix(b.StandingHint, "Click to place") })
	b.Hub.Emit(plugin.ScenePointer{Pointer: widgets.Pointer{Action: widgets.Click, X: 3, Y: 4, Button: desktop.MouseButtonPrimary}})
	b.Until(name+" to be in the world", func() bool {
		for model := range component.Model.All(b.Entities()) {
			if component.Name.Of(b.Entities(), model) == name && component.Pose.Of(b.Entities(), model).Position == spatial.V(3, 4, 0) {
				return true
			}
		}
		return false
	})
}

func TestLocalModelsAreListedSearchedAndPlaced(t *testing.T) {
	b, onPath, given := &bench{Fixture: plugintest.New(t, ""), t: t}, t.TempDir(), t.TempDir()
	t.Setenv("GZ_SIM_RESOURCE_PATH", strings.Join([]string{onPath, filepath.Join(onPath, "missing"), onPath}, string(filepath.ListSeparator)))
	for folder, title := range map[string]string{filepath.Join(onPath, "table"): "Oak Table", filepath.Join(given, "chair"): "Oak Chair"} {
		write(t, filepath.Join(folder, "model.config"), `<model><name>`+title+`</name><sdf version="1.11">model.sdf</sdf></model>`)
		write(t, filepath.Join(folder, "model.sdf"), `<sdf version="1.11">`+staticModel(filepath.Base(folder))+`</sdf>`)
	}
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 400, 200))); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(onPath, "table", "thumbnails", "1.png"), "damaged")
	write(t, filepath.Join(onPath, "table", "thumbnails", "2.png"), picture.String())
	write(t, filepath.Join(onPath, "broken", "model.config"), "<model>")
	write(t, filepath.Join(onPath, "arm.urdf"), `<robot name="arm"/>`)
	write(t, filepath.Join(onPath, "notes", "README"), "no model")
	b.open("<local_path>" + given + "</local_path>")

	rows := b.untilListed("arm.urdf", "broken", "Oak Chair", "Oak Table")
	b.Until("the thumbnail", func() bool { return rows["Oak Table"].picture.Image != nil })
	if size := rows["Oak Table"].picture.Image.Bounds().Size(); size != image.Pt(thumbnailPixels, thumbnailPixels/2) {
		t.Errorf("the thumbnail is %v", size)
	}
	test.Tap(rows["broken"])
	b.UntilReported("model.config")

	b.searchFor("pine")
	b.UntilShown("No model matches")
	b.searchFor("TABLE oak")
	b.placeAndFind(b.untilListed("Oak Table")["Oak Table"], "table")
}

func TestAFuelModelIsDownloadedPlacedAndThenInTheCache(t *testing.T) {
	b, server := withFuel(t)
	server.Add(fueltest.Model("Someone", "Big Rock", staticModel("rock")))
	server.Add(fueltest.Model("Someone", "Tree", staticModel("tree")))
	b.open("")
	b.UntilShown("GZ_SIM_RESOURCE_PATH")
	if requests := server.Requests(); len(requests) > 0 {
		t.Errorf("the server was asked for %v before it was chosen", requests[0].URL)
	}

	b.choose(ownServer)
	b.untilListed("Big Rock", "Tree")
	b.searchFor("rock")
	b.placeAndFind(b.untilListed("Big Rock")["Big Rock"], "rock")
	b.searchFor("")
	b.choose(cache)
	b.untilListed("Big Rock")
}

func TestAServerIsReadOnlyAsFarAsTheUserScrolls(t *testing.T) {
	b, server := withFuel(t)
	for n := range 5 * batchSize {
		server.Add(fueltest.Model("Someone", fmt.Sprintf("m%03d", n), staticModel("m")))
	}
	b.open("")
	b.choose(ownServer)
	list := uitest.Find[*widget.List](b.content)[0]
	b.Until("one batch", func() bool { return list.Length() == batchSize })
	list.ScrollToBottom()
	b.Until("a second batch", func() bool { return list.Length() == 2*batchSize })
}

func TestAServerThatCannotBeListedSaysWhy(t *testing.T) {
	b, server := withFuel(t)
	server.Intercept(func(response http.ResponseWriter, _ *http.Request) bool {
		response.WriteHeader(http.StatusForbidden)
		return true
	})
	b.open("")
	b.choose(ownServer)
	b.UntilShown("The models cannot be listed")

	b.Download = false
	b.open("")
	b.choose(ownServer)
	b.UntilShown("Downloads are off")
}
