// Package videorecorder is the VideoRecorder plugin, which records the 3D view:
// through ffmpeg if that is installed, and otherwise as numbered PNG files.
//
// Its parameter record_video holds use_sim_time, bitrate and format. It serves
// /gui/record_video, and publishes the length so far on /gui/record_video/stats.
package videorecorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/simclock"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	frameTime = time.Second / framesPerSecond
	// queued is how many pictures may wait for the encoder. Beyond that the next one stands for more frames.
	queued = 8
	// closingTime is how long the window waits for the encoder when the plugin goes.
	closingTime = 10 * time.Second
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "VideoRecorder", Title: "Video recorder", Summary: "Record the 3D view", Group: plugin.ViewGroup,
		Size: fyne.NewSize(300, 160), Compact: true, Load: load,
	})
}

type recorder struct {
	host       plugin.Host
	stats      *transport.Publisher[*msgs.Time]
	card       card
	hasFFmpeg  bool
	format     string
	bitrate    int
	useSimTime bool

	// take is nil unless the view is being recorded. Saving holds those that have ended and are not yet written.
	take   *take
	saving []*take
	pulse  pulse.Pulse
}

// take is one recording.
type take struct {
	shots      chan shot
	began      time.Time
	simulated  time.Duration
	useSimTime bool
	frames     int
	// written is closed once err says whether the film is whole.
	written chan struct{}
	err     error
	// saved is told how it ended.
	saved func(error)
}

func load(host plugin.Host, parameters *xmlfile.Reader) (_ fyne.CanvasObject, err error) {
	settings := parameters.Child("record_video")
	r := &recorder{host: host, format: "png", useSimTime: settings.Bool("use_sim_time", false), bitrate: settings.Int("bitrate", 4_000_000)}
	if r.bitrate <= 0 {
		return nil, settings.Place("bitrate").Errorf("<bitrate> must be above zero, found %d", r.bitrate)
	}
	if settings.Bool("lockstep", false) {
		settings.Report(settings.Place("lockstep").Warningf("<lockstep> not loaded: the world never waits for the window").
			Advise("if frames repeat, lower the real-time factor and record in simulated time"))
	}
	format := strings.ToLower(settings.String("format", formats[0]))
	if !slices.Contains(formats, format) {
		return nil, settings.Place("format").Errorf("<format> must be one of %s, not %q", strings.Join(formats, ", "), format)
	}
	if _, missing := exec.LookPath("ffmpeg"); missing == nil {
		r.hasFFmpeg, r.format = true, format
	}
	host.KeepParameters(func(element *xmlfile.Draft) {
		element.Set("record_video/use_sim_time", strconv.FormatBool(r.useSimTime), element.Place)
		if r.hasFFmpeg {
			element.Set("record_video/format", r.format, element.Place)
		}
	})
	if r.stats, err = transport.Advertise[*msgs.Time](host.Node(), "/gui/record_video/stats"); err != nil {
		return nil, err
	}
	host.Entities()
	host.OnClose(r.close)
	return r.build(), errors.Join(
		transport.Serve(host.Node(), "/gui/record_video", r.serve),
		simclock.Follow(host, plugin.WorldTopic(host, "stats"), func(passed time.Duration, _ bool) {
			if r.take != nil {
				r.take.simulated += passed
			}
		}))
}

// serve answers a request to stop once the file is whole.
func (r *recorder) serve(request *msgs.VideoRecord, reply func(*msgs.Boolean)) {
	switch {
	case request.GetStart() && !request.GetStop():
		name, format := request.GetSaveFilename(), request.GetFormat()
		if extension := strings.TrimPrefix(filepath.Ext(name), "."); slices.Contains(formats, extension) {
			name, format = strings.TrimSuffix(name, "."+extension), cmp.Or(format, extension)
		}
		reply(&msgs.Boolean{Data: r.succeeded(r.start(name, cmp.Or(format, r.format)))})
	case request.GetStop() && r.take != nil:
		r.stop(func(err error) { reply(&msgs.Boolean{Data: err == nil}) })
	default:
		r.host.Report(problem.Place{}.Warningf("/gui/record_video: the request does not start a recording, and there is none that it stops"))
		reply(&msgs.Boolean{})
	}
}

func (r *recorder) succeeded(err error) bool {
	if err != nil {
		r.host.Report(problem.Place{}.Errorf("the video was not recorded: %v", err))
	}
	return err == nil
}

func (r *recorder) toggle() {
	if r.take != nil {
		r.stop(func(error) {})
		return
	}
	r.succeeded(r.start("", r.format))
}

func (r *recorder) start(stem, format string) error {
	scene := r.host.Scene()
	switch {
	case r.take != nil:
		return errors.New("another is being recorded")
	case scene == nil || scene.Picture() == nil:
		return errors.New("the 3D view shows no picture")
	case !slices.Contains(formats, format):
		return fmt.Errorf("the format must be one of %s, not %q", strings.Join(formats, ", "), format)
	case format != "png" && !r.hasFFmpeg:
		r.host.Report(problem.Place{}.Warningf("the video is saved as numbered PNG files, and not as %s", format).Advise("install ffmpeg"))
		format = "png"
	}
	wanted := film{stem: stem, format: format, bitrate: r.bitrate, size: even(scene.Picture().Rect.Size())}
	// The last place is kept for the picture that ends the film.
	t := &take{shots: make(chan shot, queued+1), began: time.Now(), useSimTime: r.useSimTime, written: make(chan struct{})}
	r.take = t
	r.host.Go(func(context.Context) {
		defer close(t.written)
		var path string
		path, t.err = wanted.develop(t.shots)
		r.host.Do(func() { r.finish(t, path) })
	})
	r.pulse.Start(r.host, frameTime, func() { r.shoot(queued) })
	r.shoot(queued)
	return nil
}

// shoot hands on the view's picture if frames are due, and fewer than so many pictures wait.
func (r *recorder) shoot(room int) {
	t, length := r.take, r.take.simulated
	if !t.useSimTime {
		length = time.Since(t.began)
	}
	due := int(length/frameTime) + 1 - t.frames
	if scene := r.host.Scene(); scene != nil && due > 0 && len(t.shots) < room {
		if picture := scene.Picture(); picture != nil {
			t.shots <- shot{picture, due}
			t.frames += due
			r.stats.Publish(msgs.NewTime(length))
			r.show()
		}
	}
}

func (r *recorder) stop(saved func(error)) {
	if r.take == nil {
		return
	}
	r.shoot(queued + 1)
	r.pulse.Stop()
	close(r.take.shots)
	r.saving = append(r.saving, r.take)
	r.take.saved, r.take = saved, nil
	r.show()
}

// close waits for the films to be whole, since the program may be about to end.
func (r *recorder) close() {
	r.stop(func(error) {})
	deadline := time.After(closingTime)
	for _, t := range r.saving {
		select {
		case <-t.written:
			if t.err != nil {
				r.host.Report(problem.Place{}.Warningf("the video may not be whole: %v", t.err))
			}
		case <-deadline:
			r.host.Report(problem.Place{}.Warningf("the video was still being written after %v, and may lack its end", closingTime))
			return
		}
	}
}

func (r *recorder) finish(t *take, path string) {
	if r.take == t {
		r.stop(func(error) {})
	}
	r.saving = slices.DeleteFunc(r.saving, func(other *take) bool { return other == t })
	r.show()
	if r.succeeded(t.err) {
		r.host.Notify("Video saved", path)
	}
	t.saved(t.err)
}
