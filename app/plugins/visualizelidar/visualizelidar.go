// Package visualizelidar is the VisualizeLidar plugin, which draws a lidar's scans in the 3D view.
//
// Its parameter topic names the scans; without it the first lidar is shown. The
// parameter visual_type is rays, points, strips or none.
package visualizelidar

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/app/plugins/internal/form"
	"github.com/pergola-sim/pergola/app/plugins/internal/pulse"
	"github.com/pergola-sim/pergola/app/plugins/internal/topics"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "VisualizeLidar", Title: "Visualize lidar", Summary: "Draw a lidar's rays and hits", Group: plugin.ViewGroup,
		Size: fyne.NewSize(330, 204), Compact: true, Many: true, Load: load,
	})
}

type lidar struct {
	look
	host  plugin.Host
	layer *plugin.Layer
	poll  pulse.Pulse

	// chosen is whether the topic is the user's, and not a guess.
	chosen       bool
	topic        string
	subscription *transport.Subscription
	scan         *msgs.LaserScan
	// stale is whether the scan is about to be drawn. Those that come meanwhile replace it.
	stale, complained bool

	picker  *widget.Select
	summary *widgets.Text
}

func load(host plugin.Host, parameters *xmlfile.Reader) (fyne.CanvasObject, error) {
	l := &lidar{host: host, layer: plugin.NewLayer(host), look: look{misses: true, dotSize: 4}, summary: widgets.NewCaption("")}
	asked := parameters.String("visual_type", "rays")
	if l.style = style(slices.Index(styleNames, asked)); l.style < 0 {
		return nil, parameters.Place("visual_type").Errorf("<visual_type> must be rays, points, strips or none, found %q", asked)
	}
	topic, err := topics.Parameter(parameters)
	if err != nil {
		return nil, err
	}
	content := l.build()
	if topic != "" {
		l.choose(topic)
	}
	host.KeepParameters(l.keep)
	l.findTopics()
	l.draw()
	l.poll.Start(host, time.Second, l.findTopics)
	return content, nil
}

func (l *lidar) build() fyne.CanvasObject {
	l.picker = widget.NewSelect(nil, l.choose)
	l.picker.PlaceHolder, l.summary.Shrinks = "No lidar topics", true
	styles := form.NewChoice(func(index int) {
		l.style = style(index)
		l.draw()
	},
		form.Option{Label: "Rays", Tooltip: "Lines from the sensor"}, form.Option{Label: "Points", Tooltip: "Only the hits, from orange, near, to blue"},
		form.Option{Label: "Strips", Tooltip: "The area that the rays sweep"}, form.Option{Label: "None", Tooltip: "Hide the scan"})
	styles.Mark(int(l.style))
	size := form.NewNumber(l.host, form.Range{Name: "The size of a point", Least: 1, Most: 50, Step: 0.1}, l.dotSize, func(size float64) {
		l.dotSize = size
		l.draw()
	})
	return form.Card(l.picker, styles.Container, form.Row("Show misses", form.NewToggle(&l.misses, l.draw)), form.Row("Point size", size), l.summary)
}

func (l *lidar) findTopics() {
	names := topics.Publishing(l.host.Node().Bus(), &msgs.LaserScan{})
	if l.topic == "" && len(names) > 0 {
		l.listen(names[0])
	}
	if l.scan != nil && !slices.Contains(names, l.topic) {
		l.scan = nil
		l.draw()
	}
	if !slices.Equal(names, l.picker.Options) || l.picker.Selected != l.topic {
		l.picker.Options, l.picker.Selected = names, l.topic
		l.picker.Refresh()
	}
}

func (l *lidar) keep(element *xmlfile.Draft) {
	if l.chosen {
		element.Set("topic", l.topic, element.Place)
	}
	element.Set("visual_type", styleNames[l.style], element.Place)
}

func (l *lidar) choose(topic string) {
	l.chosen = true
	l.listen(topic)
}

func (l *lidar) listen(topic string) {
	if l.subscription != nil {
		l.subscription.Close()
	}
	l.topic, l.scan, l.complained = topic, nil, false
	var err error
	l.subscription, err = transport.Subscribe(l.host.Node(), topic, func(scan *msgs.LaserScan) {
		if l.scan = scan; !l.stale {
			l.stale = true
			l.host.Do(l.draw)
		}
	})
	if err != nil {
		l.host.Report(problem.Place{}.Errorf("the scans of %s cannot be shown: %v", topic, err))
	}
	l.draw()
}

func (l *lidar) draw() {
	l.stale = false
	if l.scan == nil {
		l.layer.Clear()
		l.summary.SetText("Scans come while a world with a lidar runs.")
		return
	}
	sweep, err := newSweep(l.scan)
	if err != nil {
		if !l.complained {
			l.complained = true
			l.host.Report(problem.Place{}.Warningf("%s: %v", l.topic, err))
		}
		l.layer.Clear()
		l.summary.SetText("The scans are malformed.")
		return
	}
	// A scan stays where it was taken, so that a wall stands still while the robot moves.
	pose := l.scan.GetWorldPose().Spatial()
	if view := l.host.Entities(); l.scan.GetWorldPose() == nil {
		pose = component.WorldPose(view, component.FindAnywhere(view, component.Name, l.scan.GetFrame()))
	}
	shapes := sweep.shapes(l.look)
	for i := range shapes {
		shapes[i].Pose = pose
	}
	l.layer.Show(shapes...)
	l.summary.SetText(fmt.Sprintf("%d of %d rays hit. Range: %g to %g m.", len(sweep.hits), len(sweep.ends), l.scan.GetRangeMin(), l.scan.GetRangeMax()))
}
