package windowtest

import (
	"flag"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server/spatial"
)

var screenshots = flag.Bool("screenshots", false, "take the pictures of docs/gui.md again")

func (d *desktop) saveForManual(name string, s screen, area image.Rectangle) {
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, s, area.Min, draw.Src)
	file, err := os.Create(filepath.Join("../../../../docs/images", name))
	d.must(err)
	d.must((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(file, picture))
	d.must(file.Close())
}

// settled returns the screen once it has stayed the same for longer than the
// renderer waits before it draws a still view finely.
func (d *desktop) settled() screen {
	last, since := d.screen(), time.Now()
	return d.waitFor("a still screen", func(s screen) bool {
		if s.differs(last, s.bounds) {
			last, since = s, time.Now()
		}
		return time.Since(since) > 2*time.Second
	})
}

func TestTheManualsPictures(t *testing.T) {
	if !*screenshots {
		t.Skip("-screenshots is not given")
	}
	t.Run("window", func(t *testing.T) {
		d := newDesktop(t)
		d.open("demo")
		s := d.settled()
		d.saveForManual("window.png", s, s.bounds)
	})
	t.Run("insert", func(t *testing.T) {
		d := newDesktop(t)
		d.open()
		path, spot := d.configPath("server.config"), spatial.V(1, -1, 0)
		d.insertBox(leftSpot)
		d.waitFor("the box", boxAt(orange, leftSpot, inTheAir))
		d.save(path, withoutSystem(d.read(path), "physics"))
		d.takeBox()
		d.moveTo(project(spot))
		d.waitFor("a ghost and a notice", func(s screen) bool { return boxAt(ghost, spot, inTheAir)(s) && s.shows(warningInk, noticeArea) })
		d.saveForManual("window_insert.png", d.settled(), image.Rect(0, 0, 909, 590))
	})
	t.Run("camera", func(t *testing.T) {
		d := newDesktop(t)
		d.env = append(d.env, "GZ_SIM_SERVER_CONFIG_PATH="+sensorsConfig(d))
		d.open("sim", "-r", "simple_camera")
		d.waitFor("the picture", showsThePicture)
		d.watchWorldPlay("there is a picture", showsThePicture)
		d.saveForManual("window_camera.png", d.screen(), image.Rect(0, 43, 909, 600))
	})
}
