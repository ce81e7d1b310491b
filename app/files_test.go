package app

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/widgets"
)

const crate = `<sdf version="1.11"><model name="crate"><link name="l"><visual name="v"><pose>5 5 1 0 0 0</pose>
	<geometry><box><size>1 1 1</size></box></geometry><material><diffuse>1 0 0 1</diffuse><ambient>1 0 0 1</ambient></material></visual></link></model></sdf>`

func (s *fixture) frames() (frames []string) {
	for _, card := range s.shell.chrome.Dock.Cards() {
		at, size := card.Position(), card.Size()
		frames = append(frames, card.Options().Title+image.Rect(int(at.X), int(at.Y), int(at.X+size.Width), int(at.Y+size.Height)).String())
	}
	slices.Sort(frames)
	return frames
}

type draggable interface {
	fyne.CanvasObject
	fyne.Draggable
}

func TestASavedLayoutReopensTheSame(t *testing.T) {
	s := newFixture(t)
	world := server.Config{File: s.save("w.sdf", worldOf("w", "<gui>"+probeEntry("The world's", "w", "")+"</gui>"))}
	s.start(Options{Server: world, Register: probe})
	s.choosePlugin("Lights")
	s.choosePlugin("Plotting")
	s.choosePlugin("Publisher")
	s.cards()["Publisher"].SetFloating(true)
	s.cards()["Entity tree"].SetCollapsed(true)
	s.shell.window.Resize(fyne.NewSize(1100, 700))
	s.shell.chrome.Dock.SetSizes(widgets.DockSizes{SideWidth: 333, BelowHeight: 222})
	tree := s.cards()["Entity tree"]
	title, up := uitest.Find[draggable](tree)[0], fyne.NewDelta(0, -tree.Position().Y)
	title.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(20, 16).Add(up)}, Dragged: up})
	if title.DragEnd(); up.DY == 0 || tree.Options().Floating || tree.Position().Y != 0 {
		t.Errorf("the tree was dragged by %v to the top of the column, but is at %v", up, tree.Position())
	}
	s.command("Dark")
	want, plotting := s.frames(), s.cards()["Plotting"]

	elsewhere := filepath.Join(s.home, "other.config")
	s.shell.writeLayout(elsewhere)
	s.untilShown("Open it with --gui-config")
	s.command("Save the layout")
	s.untilShown("<gui> are left out")
	text, _ := os.ReadFile(filepath.Join(s.home, guiConfig))
	s.save(guiConfig, strings.Replace(string(text), "<dialog_on_exit>false", "<dialog_on_exit>true", 1))
	s.Until("the reload", func() bool { return s.shell.settings.Exit.Ask })
	if got := s.frames(); !slices.Equal(got, want) || s.cards()["Plotting"] != plotting || bytes.Contains(text, []byte("Probe")) || !bytes.Contains(text, []byte("<!--")) {
		t.Errorf("saving has disturbed the window, or the file is wrong:\n%v\n%s", got, text)
	}

	for _, file := range []string{"", elsewhere} {
		again := &fixture{App: s.App, t: t, home: s.home}
		again.start(Options{Server: world, Register: probe, GUIConfig: file})
		if got := again.frames(); !slices.Equal(got, want) || again.shell.theme() != "dark" {
			t.Errorf("with %q the theme is %s and the cards are\n%v, want\n%v", file, again.shell.theme(), got, want)
		}
	}
}

func TestAReloadWhileTheLayoutIsSavedLosesNoPanel(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.choosePlugin("Lights")
	s.choosePlugin("Plotting")
	s.cards()["Entity tree"].SetCollapsed(true)
	want, tree, w := s.frames(), s.cards()["Entity tree"], s.shell.world
	reload := func() {
		config, problems := guiconfig.Reload(guiconfig.Source{Getenv: s.shell.Getenv})
		s.shell.guiConfigSaved(w, w.configFile, config, problems)
	}
	s.shell.configAccess.Lock() // The reload of an earlier change comes first.
	s.shell.saveLayout()
	reload()
	s.shell.configAccess.Unlock()
	s.untilShown("Layout saved")
	if reload(); !slices.Equal(s.frames(), want) || s.cards()["Entity tree"] != tree {
		t.Errorf("the cards are\n%v, want\n%v", s.frames(), want)
	}
}

func TestTheLastThemeChosenIsTheOneKept(t *testing.T) {
	s := newFixture(t)
	s.start(Options{})
	s.shell.configAccess.Lock() // The writes pile up, as on a slow disk.
	for range 20 {
		s.shell.chooseTheme(guiconfig.LightTheme)
	}
	s.shell.chooseTheme(guiconfig.DarkTheme)
	s.shell.configAccess.Unlock()
	s.stop()
	if config, _ := guiconfig.Load(guiconfig.Source{Getenv: s.shell.Getenv}); config.Window.Style.Theme != guiconfig.DarkTheme {
		t.Errorf("the file has the theme %q", config.Window.Style.Theme)
	}
}

func TestAChangedModelOffersAReloadThatKeepsTheCameraAndPanels(t *testing.T) {
	s := newFixture(t)
	model := s.save("crate.sdf", crate)
	text := worldOf("w", "<include><uri>"+model+"</uri></include>")
	file := s.save("w.sdf", text)
	host := s.startBare(file, `<plugin filename="MinimalScene"/>`)
	camera := (*host).Scene().Camera()
	camera.Pose = spatial.At(1, 2, 3)
	(*host).Scene().SetCamera(camera)
	s.choosePlugin("Plotting")

	s.shell.world.wrote(file, []byte(text+"\n"))
	s.save("w.sdf", text+"\n")
	s.save("crate.sdf", strings.ReplaceAll(crate, "crate", "chest"))
	s.untilShown("crate.sdf has changed on disk")
	s.save("crate.sdf", crate)
	s.Until("the offer to go", func() bool { return !strings.Contains(s.words(), "changed on disk") })
	s.save("crate.sdf", strings.ReplaceAll(crate, "crate", "chest"))
	s.untilShown("crate.sdf has changed on disk")
	test.Tap(slices.MaxFunc(uitest.Find[*widgets.Button](s.shell.chrome.Notices), func(a, b *widgets.Button) int { return len(a.Label) - len(b.Label) }))
	s.untilOpened()
	if s.wantCards("3D View, Plotting"); (*host).World().Models[0].Name != "chest" || (*host).Scene().Camera() != camera {
		t.Errorf("the model is %s, and the camera %v", (*host).World().Models[0].Name, (*host).Scene().Camera())
	}
}

func TestADroppedFileIsOpenedOrPlacedOrRefused(t *testing.T) {
	s := newFixture(t)
	var requests []plugin.SpawnRequested
	plugin.On(*s.startBare("empty", ""), func(request plugin.SpawnRequested) { requests = append(requests, request) })
	drop := func(path string) { s.shell.dropped(fyne.Position{}, []fyne.URI{storage.NewFileURI(path)}) }
	place := func(path string) plugin.SpawnRequested {
		requests = nil
		drop(path)
		s.Until("a request for "+path, func() bool { return len(requests) == 1 })
		return requests[0]
	}
	for _, path := range []string{s.save("crate.sdf", crate), s.save("r.urdf", `<robot name="r"><link name="l"/></robot>`), s.home} {
		if request := place(path); request.URI != path {
			t.Errorf("%s gives %+v", path, request)
		}
	}
	request := place(s.save("a & b.OBJ", "v 0 0 -2\nv 4 0 0\nv 0 2 0\nf 1 2 3\n"))
	document, problems := sdf.Loader{}.Parse([]byte(request.SDF), "dropped")
	if problems.Err() != nil || document.Model.Links[0].Pose != spatial.At(-2, -1, 2) || document.Model.Links[0].Collisions[0].Geometry.Mesh == nil {
		t.Errorf("%v\n%s", problems, request.SDF)
	}
	drop(s.save("notes.txt", "words"))
	s.untilShown("This is nothing that can be opened or inserted")
	drop(s.save("next.world", worldOf("next", "")))
	s.untilShown("next.world|")
}

func TestTheStartScreenGreetsOnlyAnUnnamedWorld(t *testing.T) {
	named := newFixture(t)
	if named.start(Options{Server: server.Config{File: named.save("crate.sdf", crate)}}); named.shell.start.Visible() {
		t.Error("it is shown over a world that was named")
	}
	s := &fixture{App: named.App, t: t, home: named.home}
	s.start(Options{})
	s.untilShown("crate.sdf|~|", "demo|")
	var thumbnail image.Image
	s.Until("the recent model's thumbnail", func() bool {
		thumbnail = uitest.Find[*canvas.Image](s.shell.start.Layer)[0].Image
		return thumbnail != nil || strings.Contains(s.terminal().Error(), "no thumbnail")
	})
	if thumbnail == nil {
		t.Skip(s.terminal())
	}
	redAt := func(x, y int) bool {
		red, green, _, _ := thumbnail.At(x, y).RGBA()
		return red > 2*green
	}
	if size := thumbnail.Bounds().Size(); !redAt(size.X/2, size.Y/4) || !redAt(size.X/2, 3*size.Y/4) || redAt(size.X/2, 1) || redAt(size.X/2, size.Y-1) {
		t.Error("the red crate does not just fill its thumbnail")
	}

	test.Tap(uitest.Find[*widget.Check](s.shell.start.Layer)[0])
	s.Until("the choice to be saved", func() bool {
		text, _ := os.ReadFile(filepath.Join(s.home, guiConfig))
		return bytes.Contains(text, []byte(`show_again="false"`))
	})
	if s.shell.pressed(fyne.NewPos(400, 600)); s.shell.start.Visible() {
		t.Error("a click in the world leaves it open")
	}
	later := &fixture{App: s.App, t: t, home: s.home}
	if later.start(Options{}); later.shell.start.Visible() {
		t.Error("show_again is not honoured")
	}
}
