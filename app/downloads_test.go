package app

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/fuel/fueltest"
)

// slowWorld returns a world whose model is on a Fuel server of the test's own.
// The archive stops short until the returned function is called.
func slowWorld(t *testing.T) (world string, finish func()) {
	t.Helper()
	item := fueltest.Model("Someone", "Big Rock", `<model name="rock"><static>true</static><link name="link"/></model>`)
	archive, released := fueltest.Zip(item.Files), make(chan struct{})
	fuel := fueltest.NewServer(t)
	fuel.Intercept(func(response http.ResponseWriter, request *http.Request) bool {
		if !strings.HasPrefix(request.URL.Path, "/storage/") {
			return false
		}
		response.Header().Set("Content-Type", "application/zip")
		_, _ = response.Write(archive[:10])
		_ = http.NewResponseController(response).Flush()
		select {
		case <-released:
			_, _ = response.Write(archive[10:])
		case <-request.Context().Done():
		}
		return true
	})
	return worldOf("quarry", "<include><uri>"+fuel.Add(item)+"</uri></include>"), func() { close(released) }
}

func (s *fixture) cancelDownloads() {
	s.t.Helper()
	s.untilShown("Downloading from Fuel", "Big Rock")
	for _, button := range uitest.Find[*widget.Button](s.shell.window.Content()) {
		if button.Text == "Cancel" {
			test.Tap(button)
		}
	}
	s.Until("the bar to go", func() bool { return !strings.Contains(s.words(), "Downloading") })
}

func TestTheWindowWorksWhileAWorldDownloads(t *testing.T) {
	s := newFixture(t)
	s.start(Options{Server: server.Config{Download: true}})
	world, finish := slowWorld(t)
	s.shell.openFile(s.save("quarry.sdf", world))
	s.untilShown("Opening quarry.sdf…", "Big Rock")
	test.Tap(s.Button(s.shell.window.Content(), "Take one step"))
	s.untilShown("00:00:00.001")

	finish()
	s.untilShown("rock|model")
	if strings.Contains(s.words(), "Downloading") {
		t.Error("the bar is still there")
	}
}

func TestCancellingADownloadKeepsTheLastWorld(t *testing.T) {
	s := newFixture(t)
	s.start(Options{Server: server.Config{Download: true}})
	world, _ := slowWorld(t)
	s.shell.openFile(s.save("quarry.sdf", world))
	s.cancelDownloads()
	s.untilShown("Empty world", "No problems")
}

func TestCancellingTheFirstWorldOffersToTryAgain(t *testing.T) {
	s := newFixture(t)
	world, _ := slowWorld(t)
	s.launch(Options{Server: server.Config{Download: true, File: s.save("quarry.sdf", world)}})
	s.cancelDownloads()
	s.untilShown("The download was cancelled", "Try again")
	if s.shell.close(); !errors.Is(s.shell.result(), ErrNoWorld) {
		t.Errorf("the result is %v", s.shell.result())
	}
}
