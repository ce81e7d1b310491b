package plotting

import (
	"encoding/csv"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/app/internal/plugintest"
	"github.com/pergola-sim/pergola/app/internal/uitest"
	"github.com/pergola-sim/pergola/server/introspect"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets/plot"
)

const falling = `<gravity>0 0 -10</gravity><model name="ball"><link name="link"/></model>`

func control(f *plugintest.Fixture, request *msgs.WorldControl) {
	request.Pause = true
	transport.CallAsync(f.Host().Node(), "/world/test/control", request, func(*msgs.Boolean, error) {})
}

func untilWatched(f *plugintest.Fixture, topicPart string) {
	f.Until("a subscriber to "+topicPart, func() bool {
		for _, topic := range f.Server.Bus().Topics() {
			if strings.Contains(topic.Name, topicPart) && topic.Subscribers > 0 {
				return true
			}
		}
		return false
	})
}

func untilSamples(f *plugintest.Fixture, p *plot.Plot, curve, count int) (points []plot.Point) {
	f.Until("the samples", func() bool {
		if curves := p.Curves(); curve < len(curves) {
			points = curves[curve].Series.Points()
		}
		return len(points) == count
	})
	return points
}

func TestAFallIsPlottedStepByStepAndExported(t *testing.T) {
	f := plugintest.New(t, falling)
	instance := f.Load(Register, "")
	f.Choose("ball")
	f.Choose("linear velocity z")
	untilWatched(f, "/filter/")
	p := uitest.Find[*plot.Plot](instance.Content)[0]
	control(f, &msgs.WorldControl{MultiStep: 50})
	untilSamples(f, p, 0, 50)
	control(f, &msgs.WorldControl{MultiStep: 20, Reset_: &msgs.WorldReset{All: true}})
	untilSamples(f, p, 0, 20)

	table, picture := filepath.Join(t.TempDir(), "fall"), filepath.Join(t.TempDir(), "fall.png")
	f.Tap("Export the samples")
	f.SaveAs(table)
	f.Tap("Export the plot")
	f.SaveAs(picture)
	f.Until("the exports", func() bool { return len(f.Notices) == 2 })
	text, _ := os.ReadFile(table + ".csv")
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) != 21 || strings.Join(rows[0], ",") != "sim_time,ball linear velocity z" {
		t.Fatalf("%v:\n%s", err, text)
	}
	for step, row := range rows[1:] {
		at, _ := strconv.ParseFloat(row[0], 64)
		if speed, _ := strconv.ParseFloat(row[1], 64); at != float64(step+1)/1000 || math.Abs(speed+10*at) > 1e-12 {
			t.Errorf("row %d is %v, want v = -10 t", step, row)
		}
	}
	data, _ := os.ReadFile(picture)
	if size, err := png.DecodeConfig(strings.NewReader(string(data))); err != nil || size.Width != 1800 {
		t.Errorf("the picture is %v: %v", size, err)
	}

	draft := &xmlfile.Draft{Name: "plugin"}
	if instance.WriteParameters(draft); !strings.Contains(draft.Element().String(), `world_linear_velocity" field="z"/>`) {
		t.Errorf("the layout would hold %s", draft.Element())
	}
	f.Tap("Remove every curve")
	f.Until("the filter to go", func() bool {
		return !strings.Contains(strings.Join(names(f.Server.Bus().Topics()), " "), "/filter/")
	})
}

func names(topics []transport.TopicInfo) (names []string) {
	for _, topic := range topics {
		names = append(names, topic.Name)
	}
	return names
}

func TestATopicsFieldGoesBySimulatedTime(t *testing.T) {
	f := plugintest.New(t, "")
	instance := f.Load(Register, `<curve topic="/world/test/clock" field="sim"/><curve field="x"/>`)
	f.UntilReported("gui.config:2: error: Plotting: <curve> needs either an item or a topic")
	p := uitest.Find[*plot.Plot](instance.Content)[0]
	untilSamples(f, p, 0, 1)
	control(f, &msgs.WorldControl{MultiStep: 5})
	f.Until("the fifth step", func() bool {
		last, _ := p.Curves()[0].Series.At(1)
		return last.Y == 0.005
	})
	for _, point := range p.Curves()[0].Series.Points() {
		if point.X != point.Y {
			t.Errorf("the clock's %v is plotted at %v", point.Y, point.X)
		}
	}
}

func TestAnotherProgramsItemIsSplitIntoItsParts(t *testing.T) {
	f := plugintest.New(t, "")
	node := f.Server.Bus().NewNode()
	defer node.Close()
	manager, err := introspect.NewManager(node, introspect.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_ = introspect.Register(manager.Scope, "data://mine/force", func() spatial.Vec3 { return spatial.V(1, 2, 3) })
	_ = introspect.Register(manager.Scope, "data://mine/mood", func() string { return "calm" })
	instance := f.Load(Register, "")
	f.Choose("mine/force")
	f.Choose("mine/mood")
	p := uitest.Find[*plot.Plot](instance.Content)[0]
	f.Until("three curves with samples", func() bool {
		manager.Update()
		curves := p.Curves()
		return len(curves) == 3 && len(curves[2].Series.Points()) > 0
	})
	f.UntilReported("mine/mood is not plotted")
	if last := p.Curves()[2]; last.Name != "mine/force z" || last.Series.Points()[0].Y != 3 {
		t.Errorf("the last curve is %q: %v", last.Name, last.Series.Points())
	}
}

func TestNamesMayHoldSlashes(t *testing.T) {
	for item, want := range map[string]string{
		"data://world/w/model/rover/link/left/wheel?p=pose3d/world_pose":         "rover::left/wheel",
		"data://world/site/a/model/team/rover/model/arm?p=pose3d/world_pose":     "team/rover::arm",
		"data://world/model/model/link/joint/arm/elbow?p=axis/0/double/position": "link::arm/elbow",
		"data://world/site/a?p=time/sim_time":                                    "",
	} {
		if entity, _, _ := parseItem(item); entity != want {
			t.Errorf("%s is of %q, want %q", item, entity, want)
		}
	}
}

func TestAFieldThatATopicCannotHaveIsReported(t *testing.T) {
	f := plugintest.New(t, falling)
	instance := f.Load(Register, `<curve topic="/poses" field="pose[ball].place.z"/><curve topic="/poses" field="pose[later].position.z"/>`)
	poses, err := transport.Advertise[*msgs.Pose_V](f.Host().Node(), "/poses")
	if err != nil {
		t.Fatal(err)
	}
	poses.Publish(&msgs.Pose_V{})
	f.UntilReported("/poses pose[ball].place.z is not plotted: it holds no such number")
	if curves := uitest.Find[*plot.Plot](instance.Content)[0].Curves(); len(curves) != 1 || len(f.Problems) != 1 {
		t.Errorf("the curves are %v, and the problems %v", curves, f.Problems)
	}
}
