package videorecorder

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/widgets"
)

func grey(level byte, width, height int) *image.RGBA {
	return &image.RGBA{Pix: bytes.Repeat([]byte{level, level, level, 255}, width*height), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}

// record films 0.2 s of simulated time in the dark, and as much in the light, in a view that has grown.
func record(t *testing.T, path string) (f *plugintest.Fixture, saved bool) {
	f = plugintest.New(t, "")
	scene := f.ShareScene()
	f.Load(Register, "<record_video><use_sim_time>true</use_sim_time></record_video>")
	f.Entity("test")
	var length time.Duration
	if _, err := transport.Subscribe(scene.Host.Node(), "/gui/record_video/stats", func(m *msgs.Time) { length = m.Duration() }); err != nil {
		t.Fatal(err)
	}
	scene.Frame = grey(50, 65, 49)
	if !plugintest.Ask[*msgs.Boolean](f, "/gui/record_video", &msgs.VideoRecord{Start: true, SaveFilename: path}).GetData() {
		t.Fatal(f.Problems)
	}
	for i := range 2 {
		plugintest.Ask[*msgs.Boolean](f, "/world/test/control", &msgs.WorldControl{Pause: true, MultiStep: 200})
		f.Until("the frames", func() bool {
			return length == time.Duration(i+1)*200*time.Millisecond || strings.Contains(f.Problems.Error(), "not recorded")
		})
		scene.Frame = grey(200, 128, 96)
	}
	return f, plugintest.Ask[*msgs.Boolean](f, "/gui/record_video", &msgs.VideoRecord{Stop: true}).GetData()
}

func wantFrames(t *testing.T, levels []byte) {
	t.Helper()
	want := append(bytes.Repeat([]byte{50}, 6), bytes.Repeat([]byte{200}, 5)...)
	if !slices.EqualFunc(levels, want, func(a, b byte) bool { return max(a, b)-min(a, b) <= 3 }) {
		t.Errorf("the frames are %v, want %v", levels, want)
	}
}

func TestWithoutFFmpegTheFramesAreNumberedFiles(t *testing.T) {
	t.Setenv("PATH", "")
	stem := filepath.Join(t.TempDir(), "film")
	f, saved := record(t, stem+".mp4")
	f.UntilReported("install ffmpeg")
	files, _ := filepath.Glob(filepath.Join(stem, "0000??.png"))
	var levels []byte
	for _, file := range files {
		data, _ := os.ReadFile(file)
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil || !saved || picture.Bounds() != image.Rect(0, 0, 64, 48) {
			t.Fatalf("%s: %v; saved %v", file, err, saved)
		}
		levels = append(levels, picture.(*image.RGBA).RGBAAt(32, 24).R)
	}
	wantFrames(t, levels)
}

func TestFFmpegWritesANewVideo(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	old := filepath.Join(t.TempDir(), "-y pipe:1 %03d $(it's).mp4")
	if err := os.WriteFile(old, []byte("precious"), 0o644); err != nil {
		t.Fatal(err)
	}
	f, saved := record(t, old)
	if kept, _ := os.ReadFile(old); !saved || string(kept) != "precious" {
		t.Fatalf("the old file holds %.20q; problems: %v", kept, f.Problems)
	}
	levels, err := exec.Command("ffmpeg", "-i", f.Notices[0], "-vf", "format=gray,scale=1:1", "-f", "rawvideo", "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	wantFrames(t, levels)
}

func TestAFilmThatCannotBeWrittenStopsAndSaysSo(t *testing.T) {
	f, saved := record(t, filepath.Join(t.TempDir(), "missing", "film.png"))
	if f.UntilReported("the video was not recorded"); saved || f.Command("Record a video").Now().Checked {
		t.Error("the recording goes on")
	}
}

func TestAFilmIsWholeOnceThePluginHasClosed(t *testing.T) {
	f := plugintest.New(t, "")
	f.ShareScene().Frame = grey(50, 1280, 720)
	instance := f.Load(Register, "")
	stem := filepath.Join(t.TempDir(), "film")
	plugintest.Ask[*msgs.Boolean](f, "/gui/record_video", &msgs.VideoRecord{Start: true, SaveFilename: stem + ".png"})
	instance.Close()
	data, _ := os.ReadFile(filepath.Join(stem, "000001.png"))
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		t.Errorf("the first frame: %v", err)
	}
}

func TestAFilmThatFailsAsThePluginClosesIsReported(t *testing.T) {
	f := plugintest.New(t, "")
	f.ShareScene().Frame = grey(50, 64, 48)
	instance := f.Load(Register, "")
	t.Setenv("HOME", os.DevNull) // No folder of pictures can be made there.
	f.Command("Record a video").Run()
	if instance.Close(); !strings.Contains(f.Problems.Error(), "the video may not be whole: mkdir") {
		t.Errorf("the problems are %v", f.Problems)
	}
}

func TestASavedLayoutKeepsTheSettings(t *testing.T) {
	tools := t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "ffmpeg"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools)
	f := plugintest.New(t, "")
	instance := f.Load(Register, "<record_video><format>WebM</format></record_video>")
	format := uitest.Find[*widget.Select](instance.Content)[0]
	if format.Selected != "webm" {
		t.Errorf("the format is %q", format.Selected)
	}
	format.SetSelected("gif")
	test.Tap(uitest.Find[*widgets.Toggle](instance.Content)[0])
	if saved := f.Parameters(instance, "").Child("record_video"); saved.Child("format").Text() != "gif" || saved.Child("use_sim_time").Text() != "true" {
		t.Errorf("the layout holds %s", saved)
	}
}
