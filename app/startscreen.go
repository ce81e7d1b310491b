package app

import (
	"context"
	"image"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/internal/host"
	"github.com/pergola-sim/pergola/app/internal/start"
	"github.com/pergola-sim/pergola/guiconfig"
	"github.com/pergola-sim/pergola/render"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/system"
)

const (
	// settleTime is how long the 3D view has the processor to itself before thumbnails are drawn.
	settleTime = time.Second
	// maxOrders is far more than there are examples and recent worlds.
	maxOrders = 1000
)

// startScreen is the start screen and what feeds it.
type startScreen struct {
	*start.Screen
	wanted bool
	recent []start.World
	// orders is nil while no thumbnails are being made.
	orders      chan start.Order
	closeStudio context.CancelFunc
}

func (s *shell) newStartScreen() *startScreen {
	screen := &startScreen{}
	screen.Screen = start.New(start.Actions{
		Open: s.openFile, Browse: s.chooseWorld, Picture: s.orderThumbnail,
		Clearance: func() float32 { return s.chrome.ToolbarsHeight() },
		SetWanted: func(wanted bool) {
			screen.wanted = wanted
			s.editConfig(func(editor *guiconfig.Editor) { editor.SetQuickStart(wanted) })
		},
		Hidden: func() {
			if screen.orders != nil {
				screen.orders = nil
				screen.closeStudio()
			}
		},
	})
	return screen
}

// noteRecent is called on a world's goroutine. It returns the recent worlds, with this one first if it is a file.
func (s *shell) noteRecent(file string) []start.World {
	if file != "" {
		if err := start.Remember(s.Getenv, file); err != nil {
			s.print(problem.Place{}.Notef("the world is not added to the recent ones: %v", err))
		}
	}
	return start.Recent(s.Getenv)
}

// greet shows the start screen over a first world that nobody named. With no 3D view it would cover some panel.
func (s *shell) greet(w *world) {
	s.start.Hide()
	if unnamed := !w.remote && w.config.File == "" && w.config.SDF == "" && w.config.Playback == ""; unnamed && len(s.started) == 1 && s.start.wanted && w.hub.Scene() != nil {
		s.start.Show(s.start.recent, start.Examples(), false, true)
	}
}

func (s *shell) showGallery() {
	s.chrome.Sheet.Hide()
	s.start.Show(s.start.recent, start.Examples(), true, s.start.wanted)
}

// pressed sees a mouse button go down before any widget does. Work in the world ends the start screen.
func (s *shell) pressed(at fyne.Position) {
	if s.start.Visible() && s.window.Canvas().Overlays().Top() == nil && start.Within(s.chrome.Dock, at) && !s.start.Covers(at) {
		s.start.Hide()
	}
}

func (s *shell) orderThumbnail(world start.World, show func(image.Image)) {
	if s.start.orders == nil {
		s.openStudio()
	}
	select {
	case s.start.orders <- start.Order{World: world, Done: func(picture image.Image) { host.Do(s.ctx, func() { show(picture) }) }}:
	default:
	}
}

func (s *shell) openStudio() {
	var engines system.Registry
	render.RegisterWithWindow(fyne.DoAndWait)(&engines)
	engine, _ := engines.RenderEngine("g3n") // It has just been registered.
	studio := start.Studio{Getenv: s.Getenv, Engine: engine, Version: s.options.Version, Report: s.print}
	ctx, stop := context.WithCancel(s.ctx)
	orders, settled := make(chan start.Order, maxOrders), make(chan struct{})
	s.start.orders, s.start.closeStudio = orders, stop
	time.AfterFunc(settleTime, func() { close(settled) })
	s.background.Go(func() { studio.Serve(ctx, orders, settled) })
}
