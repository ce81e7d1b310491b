package windowtest

import (
	"image"
	"os"
	"path/filepath"
	"testing"
)

// Where things are in the example simple_camera.
var (
	viewsSky      = image.Rect(20, 110, 500, 200)
	viewsGround   = image.Rect(220, 660, 600, 760)
	cameraPicture = image.Rect(586, 138, 880, 355)
	// picturesSky and picturesGround are clear of the shapes and their shadows.
	picturesSky    = image.Rect(586, 138, 880, 165)
	picturesGround = image.Rect(586, 335, 880, 355)
)

func showsNoPicture(s screen) bool {
	return s.fills(blue, viewsSky) && s.fills(white, cameraPicture) && s.edges(cameraPicture) > 300 // The words that say why.
}

func showsThePicture(s screen) bool {
	return s.fills(blue, viewsSky) && s.edges(viewsGround) > 100 && s.shows(red, cameraPicture) &&
		s.fills(grey, picturesSky) && !s.shows(white, picturesSky) && s.edges(picturesGround) == 0
}

func sensorsConfig(d *desktop) string {
	path, err := filepath.Abs("../../../../assets/config/rendering_sensors_server.config")
	d.must(err)
	return path
}

func TestSimpleCameraHasNoTopicUntilSensorsIsInServerConfig(t *testing.T) {
	d := newDesktop(t)
	d.open("sim", "-r", "simple_camera")
	d.waitForStderr("the Sensors system is not running")
	d.waitFor("an image display with no picture", showsNoPicture)
	d.watchWorldPlay("there is no picture", showsNoPicture)

	d.save(d.configPath("server.config"), d.read(sensorsConfig(d)))
	d.waitFor("the pictures to start", func(s screen) bool { return s.shows(red, cameraPicture) })
}

func TestSimpleCameraShowsAGreyPictureWithNoGridBesideTheBlueView(t *testing.T) {
	d := newDesktop(t)
	d.env = append(d.env, "GZ_SIM_SERVER_CONFIG_PATH="+sensorsConfig(d))
	d.open("sim", "-r", "simple_camera")
	d.waitFor("the picture", showsThePicture)
	d.must(d.process.Process.Signal(os.Interrupt))
	d.wantExit(0)
}
