package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"time"

	"github.com/pergola-sim/pergola/assets"
)

const (
	// paintedWorld is `three` in a colour that neither window has elsewhere.
	paintedWorld = "painted"
	magenta      = "0.8 0.1 0.8 1"

	// frameTime is for how long frames are counted. The pile topples for longer.
	frameTime = 3 * time.Second
	// glance is the time between looks at the screen, which limits the count to 250 a second.
	glance = 2 * time.Millisecond
)

// viewArea is within the 3D view of both windows, and clear of their buttons and clocks.
var viewArea = image.Rect(150, 200, 580, 600)

// screen is an X server, and its pixels: four bytes each, blue first.
type screen struct {
	server       *exec.Cmd
	display      string
	file, pixels []byte
	stride       int
}

func (b *bench) newScreen(width, height int) (s *screen, err error) {
	// In a private network Xvfb cannot tell which displays are taken, so it makes no socket file.
	s = &screen{display: fmt.Sprint(":", 1000+rand.IntN(9000))}
	s.server = exec.Command("Xvfb", s.display, "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", width, height),
		"-dpi", "96", "-fbdir", b.folder, "-nocursor", "-nolisten", "tcp", "-nolisten", "unix", "-noreset")
	announcement, err := s.server.StdoutPipe()
	if err == nil {
		err = s.server.Start()
	}
	if err != nil {
		return nil, err
	}
	if _, err = bufio.NewReader(announcement).ReadString('\n'); err == nil {
		err = s.mapPixels(b.path("Xvfb_screen0"))
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("the X server did not start: %w", err)
	}
	return s, nil
}

// mapPixels reads the file of xwd's format in which Xvfb draws.
func (s *screen) mapPixels(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if s.file, err = syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED); err != nil {
		return err
	}
	const headerSize, stride, colours, colourSize = 0, 12, 19, 12
	field := func(n int) int { return int(binary.BigEndian.Uint32(s.file[4*n:])) }
	s.pixels, s.stride = s.file[field(headerSize)+colourSize*field(colours):], field(stride)
	return nil
}

func (s *screen) close() {
	_ = syscall.Munmap(s.file) // There is none if the server did not start.
	_ = s.server.Process.Signal(os.Interrupt)
	_ = s.server.Wait()
}

// rows yields every fourth row of an area.
func (s *screen) rows(area image.Rectangle) func(func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for y := area.Min.Y; y < area.Max.Y && yield(s.pixels[y*s.stride:][4*area.Min.X:4*area.Max.X]); {
			y += 4
		}
	}
}

func (s *screen) shows(area image.Rectangle, hue func(r, g, b int) bool) bool {
	count := 0
	for row := range s.rows(area) {
		for ; len(row) > 0; row = row[4:] {
			if hue(int(row[2]), int(row[1]), int(row[0])) {
				count++
			}
		}
	}
	return count > 20
}

func (s *screen) digest() (sum uint32) {
	for row := range s.rows(viewArea) {
		sum = crc32.Update(sum, crc32.IEEETable, row)
	}
	return sum
}

// measureFirstFrame times a start from the command to shapes on the screen, with each
// program's default window. A new home folder leaves it no compiled shaders.
func (b *bench) measureFirstFrame(ctx context.Context, p program, world string) (run, error) {
	const width, height = 1280, 900
	home, err := os.MkdirTemp(b.folder, "home")
	if err != nil {
		return run{}, err
	}
	s, err := b.newScreen(width, height)
	if err != nil {
		return run{}, err
	}
	defer s.close()
	r, err := b.start(ctx, p, world, nil, "DISPLAY="+s.display, "HOME="+home)
	if err != nil {
		return run{}, err
	}
	defer r.kill()
	isMagenta := func(r, g, b int) bool { return min(r, b) > g+50 }
	err = r.await("picture", pollInterval, func() bool { return s.shows(image.Rect(0, 0, width, height), isMagenta) })
	return run{Figures: map[figure]float64{startTime: time.Since(r.began).Seconds()}}, r.verdict(err)
}

// measureFrameRate counts the different pictures that reach the screen while the world runs.
func (b *bench) measureFrameRate(ctx context.Context, p program, world string) (run, error) {
	const width, height = 1280, 720
	config := regexp.MustCompile(`(?s)<width>\d+</width>\s*<height>\d+</height>`).
		ReplaceAll(assets.GUIConfig(), fmt.Appendf(nil, "<width>%d</width><height>%d</height>", width, height))
	if err := os.WriteFile(b.path("gui.config"), config, 0o644); err != nil {
		return run{}, err
	}
	s, err := b.newScreen(width, height)
	if err != nil {
		return run{}, err
	}
	defer s.close()
	r, err := b.start(ctx, p, world, append(p.awake(), "-r", "--gui-config", b.path("gui.config")), "DISPLAY="+s.display)
	if err != nil {
		return run{}, err
	}
	defer r.kill()
	isOrange := func(r, g, b int) bool { return r > g+15 && g > b+15 }
	if err := r.await("picture", pollInterval, func() bool { return s.shows(viewArea, isOrange) }); err != nil {
		return run{}, r.verdict(err)
	}
	frames, began := 0, time.Now()
	shown := s.digest()
	last := shown
	err = r.await("frames", glance, func() bool {
		// A picture counts once it has stood for two looks, so a half-drawn one does not.
		now := s.digest()
		if now == last && now != shown {
			frames, shown = frames+1, now
		}
		last = now
		return time.Since(began) > frameTime
	})
	if err == nil && frames == 0 {
		err = errors.New("the picture stood still")
	}
	return run{Figures: map[figure]float64{frameRate: float64(frames) / time.Since(began).Seconds()}}, r.verdict(err)
}
