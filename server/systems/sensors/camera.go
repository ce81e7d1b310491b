package sensors

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/systems/sensors/internal/optics"
)

// latency is the simulated time from a frame's stamp to its publication, unless
// the camera is due again sooner. The world steps on that long while the frame is drawn.
const latency = 30 * time.Millisecond

// camera runs one sensor. It belongs to the step loop.
type camera struct {
	entity ecs.Entity
	// name is scoped from the world, such as "rover::mast::camera".
	name     string
	frameID  string
	optics   *optics.Camera
	seed     uint64
	baseline float64
	topics   *topics
	report   problem.Reporter

	schedule  sensing.Schedule
	triggered bool
	// heard is what had subscribers at the last call of advance.
	heard demand
	// pending is the frame that is not published yet, or nil.
	pending *frame
	// saved counts the pictures saved. A reset leaves it, so that none is overwritten.
	saved                  int
	drawFailed, saveFailed bool
}

// demand is what is wanted of a camera.
type demand struct {
	outputs optics.Outputs
	info    bool
}

// frame is what a camera has taken at one step. Its shot is nil if only the calibration is wanted.
type frame struct {
	stamp time.Duration
	info  bool
	shot  *shot
}

// openCamera returns nil if the sensor is no camera or, with a report, if it cannot be run.
func openCamera(setup *system.Setup, e ecs.Entity, sensor *sdf.Sensor) *camera {
	kind, ok := optics.KindOf(sensor.Type)
	if !ok {
		return nil // The server warns of the types that no system runs.
	}
	name := component.ScopedName(setup.Entities, e)
	report := func(p problem.Problem) {
		p.Place = cmp.Or(p.Place, sensor.Element.Place())
		setup.Report(p.About(name))
	}
	settings, problems := optics.Read(kind, sensor.Element.Child("camera"), name)
	problem.Reporter(report).All(problems)
	if settings == nil {
		return nil
	}
	sensing.NoteIgnored(sensor, report)
	hash := fnv.New64a()
	fmt.Fprintln(hash, setup.Options.Seed, name)
	c := &camera{
		entity: e, name: name, frameID: cmp.Or(settings.OpticalFrameID, sensor.FrameID, name),
		optics: settings, seed: hash.Sum64(), report: report, schedule: sensing.NewSchedule(sensor.UpdateRate),
		topics: &topics{node: setup.Node},
	}
	suffix := map[optics.Kind]string{optics.ColorCamera: "/image", optics.DepthCamera: "/depth_image"}[settings.Kind]
	if err := c.connect(cmp.Or(sensor.Topic, sensing.ScopedTopic(setup.Entities, e)+suffix)); err != nil {
		report(problem.Place{}.Errorf("%v", err))
		c.topics.close()
		return nil
	}
	return c
}

// advance publishes the last frame if its time has come, and takes the next if
// one is due. It returns the shot that the renderer must draw, if any.
func (c *camera) advance(step system.Step, view ecs.View) *shot {
	wanted, due := c.demand(step)
	// The stamp lies ahead if the clock has been set back.
	if f := c.pending; f != nil && (due || step.SimTime-f.stamp >= latency || step.SimTime < f.stamp) {
		c.publish()
	}
	if c.saveFailed {
		wanted.outputs &^= optics.File
	}
	if !due || wanted == (demand{}) {
		return nil
	}
	c.pending = &frame{stamp: step.SimTime, info: wanted.info}
	if wanted.outputs != 0 {
		c.pending.shot = &shot{
			optics: c.optics, pose: component.WorldPose(view, c.entity), wanted: wanted.outputs,
			seed: optics.Seed{Camera: c.seed, Stamp: step.SimTime}, done: make(chan struct{}),
		}
		if wanted.outputs&optics.File != 0 {
			c.pending.shot.file = c.nextFile()
		}
	}
	return c.pending.shot
}

// demand says whether a frame is due at this step, and what is wanted of it.
func (c *camera) demand(step system.Step) (wanted demand, due bool) {
	before := c.heard
	c.heard = c.topics.subscribed()
	switch {
	case c.optics.Triggered:
		due, c.triggered = c.triggered, false
	case step.Paused:
		// Whoever starts to watch a paused world gets one picture of it.
		fresh := demand{c.heard.outputs &^ before.outputs, c.heard.info && !before.info}
		return fresh, fresh != demand{}
	default:
		due = c.schedule.Due(step.SimTime)
	}
	wanted = c.heard
	if c.optics.SaveFolder != "" {
		wanted.outputs |= optics.File
	}
	return wanted, due
}

// nextFile names a picture as Gazebo does, less what could not be part of a file's name.
func (c *camera) nextFile() string {
	illegal := `/\`
	if runtime.GOOS == "windows" {
		illegal += `:*?"<>|`
	}
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(illegal, r) {
			return '_'
		}
		return r
	}, c.name)
	c.saved++
	return filepath.Join(c.optics.SaveFolder, fmt.Sprintf("%s_%d.png", name, c.saved-1))
}

// publish waits for the pending frame, if there is one, and sends it.
func (c *camera) publish() {
	f := c.collect()
	if f == nil {
		return
	}
	if f.info {
		c.topics.publishInfo(c.optics.Info(c.baseline), f.stamp, c.frameID)
	}
	if f.shot != nil {
		c.topics.publishPictures(f.shot.pictures, f.stamp, c.frameID)
	}
}

// collect waits for the pending frame and takes it. It reports each kind of fault once.
func (c *camera) collect() *frame {
	f := c.pending
	c.pending = nil
	if f == nil || f.shot == nil {
		return f
	}
	<-f.shot.done
	if err := f.shot.drawError; err != nil && !c.drawFailed {
		c.drawFailed = true
		c.report(problem.Place{}.Errorf("no picture at %v: %v", f.stamp, err))
	}
	if err := f.shot.saveError; err != nil {
		c.saveFailed = true
		c.report(problem.Place{}.Errorf("this camera stops saving: %v", err).Advise("check the <path> in its <save>"))
	}
	return f
}

func (c *camera) reset() {
	c.collect()
	c.schedule.Reset()
	c.triggered, c.heard = false, demand{}
	c.topics.restartSequences()
}

func (c *camera) close() {
	c.publish()
	c.topics.close()
}

// pairStereo gives cameras on one link their baselines, as Gazebo does: each is
// measured from the link's first camera, unless the topics say that that is the right one.
func pairStereo(view ecs.View, cameras []*camera) {
	first := map[ecs.Entity]*camera{}
	for _, c := range cameras {
		c.baseline = 0
		link := view.Parent(c.entity)
		left, right := first[link], c
		if left == nil {
			first[link] = c
			continue
		}
		if strings.Contains(left.topics.base, "right") && strings.Contains(right.topics.base, "left") {
			left, right = right, left
		}
		right.baseline = math.Abs(component.LocalPose(view, right.entity).Position.Y - component.LocalPose(view, left.entity).Position.Y)
	}
}
