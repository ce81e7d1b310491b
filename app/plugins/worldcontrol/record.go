package worldcontrol

import (
	"fmt"
	"strconv"

	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

// recorder is the record button. It shows any recording, whoever started it.
type recorder struct {
	host   plugin.Host
	start  *msgs.LogControl
	button *widgets.Button
	// folder is empty while nothing is being recorded.
	folder     string
	unanswered bool
}

func newRecorder(host plugin.Host, parameters *xmlfile.Reader) *recorder {
	r := &recorder{host: host, start: &msgs.LogControl{
		Start: true, BasePath: parameters.String("record_path", ""),
		RecordResources: strconv.FormatBool(parameters.Bool("record_resources", false)),
		Header:          &msgs.Header{Data: []*msgs.Header_Map{{Key: "topics", Value: parameters.Strings("record_topic")}}},
	}}
	r.button = widgets.NewButton("", "", r.toggle)
	r.button.ColorName = theme.ColorNameError
	r.show("", 0)
	return r
}

func (r *recorder) follow(stats *msgs.WorldStatistics) {
	if !r.unanswered {
		folder, _ := stats.GetHeader().Lookup("recording")
		text, _ := stats.GetHeader().Lookup("recorded")
		seconds, _ := strconv.ParseFloat(text, 64) // None is zero.
		r.show(folder, int(seconds))
	}
}

func (r *recorder) show(folder string, seconds int) {
	picture, label, tooltip := icon.RecordLog, "", "Record a log of the run"
	if r.folder = folder; folder != "" {
		picture, label, tooltip = icon.Stop, fmt.Sprintf("%d:%02d", seconds/60, seconds%60), "Stop recording"
	}
	if b := r.button; b.Icon != picture || b.Label != label {
		shrinks := len(label) < len(b.Label)
		b.Icon, b.Label, b.Tooltip = picture, label, tooltip
		if b.Refresh(); shrinks {
			r.host.Window().Content().Refresh() // A card grows with its content, but does not shrink unasked.
		}
	}
}

func (r *recorder) toggle() {
	if r.unanswered {
		return
	}
	request := r.start
	if r.unanswered = true; r.folder != "" {
		request = &msgs.LogControl{Stop: true}
	}
	transport.CallAsync(r.host.Node(), plugin.WorldTopic(r.host, "log/control"), request, func(reply *msgs.Boolean, err error) {
		path, _ := reply.GetHeader().Lookup("path")
		switch r.unanswered = false; {
		case err != nil:
			r.host.Report(problem.Place{}.Errorf("the recorder cannot be reached: %v", err))
		case !reply.GetData(): // The server reports its own refusals.
		case request.GetStart():
			r.show(path, 0)
		default:
			r.show("", 0)
			r.host.Notify("The log is saved", path+"\nPlay it from the File menu.")
		}
	})
}
