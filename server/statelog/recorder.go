package statelog

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/state"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// heartbeat is how often a world at rest gets an empty state, so that the log lasts as long as the run.
const heartbeat = 250 * time.Millisecond

// Options say what to record, and where.
type Options struct {
	// Path is the log's folder. If it is taken, a number is added. The default is
	// a folder named after the date and time, in ~/.gz/sim/log.
	Path string
	// Overwrite deletes a log that is at Path, and nothing that is not part of one.
	Overwrite bool
	// Period is the simulated time between states. Zero is every step.
	Period time.Duration
	// Topics are recorded too. One that holds any of *?[](). is a regular expression.
	Topics []string
	// Resources copies the meshes and textures into the log.
	Resources bool
	// Compress turns the folder into a zip file at the end, at CompressPath or else beside it.
	Compress     bool
	CompressPath string
}

// Validate returns what is wrong with the options, if anything.
func (o Options) Validate() error {
	if o.Period < 0 {
		return fmt.Errorf("the period of recording is %v; give zero or more", o.Period)
	}
	_, err := readPatterns(o.Topics)
	return err
}

// Recorder writes a log, on a goroutine of its own. Its methods belong to the step loop.
type Recorder struct {
	options Options
	folder  string
	report  problem.Reporter
	changes *ecs.Tracker
	scribe  *scribe
	files   *collector // the scribe's, until that is closed
	// tap is nil if no topic is recorded. Topics come with new entities, at a known step.
	tap    *tap
	view   ecs.View
	newest ecs.Entity

	// A log's time never goes back: offset is what resets have taken from the world's.
	start, now, offset, lastState time.Duration
}

// Record starts a log with the world as it now is. Of the setup it uses Entities,
// Node, Loader, Report, WorldName and SimTime.
func Record(options Options, setup *system.Setup, getenv func(string) string) (*Recorder, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	folder, err := makeFolder(options, getenv, setup.Report)
	if err != nil {
		return nil, problem.Place{File: options.Path}.Errorf("cannot record: %v", err).Advise("give another folder with --record-path")
	}
	files := newCollector(setup.Loader, folder, options.Resources, setup.Report)
	w, err := createWriter(filepath.Join(folder, FileName), "/world/"+setup.WorldName+"/changed_state", newEncoder(files))
	if err != nil {
		_ = removeLog(folder, nil) // It holds nothing, and the first error is the one to tell.
		return nil, problem.Place{File: folder}.Errorf("cannot record: %v", err).Advise("make room, or give another folder with --record-path")
	}
	view := setup.Entities.View()
	r := &Recorder{
		options: options, folder: folder, report: setup.Report, start: setup.SimTime, now: setup.SimTime,
		changes: view.Track(recordedKinds()...), files: files,
	}
	r.scribe = startScribe(w, r.fail)
	name, _ := transport.RepairName(filepath.Base(folder))
	world := component.Element.Of(view, component.WorldEntity(view))
	r.putMessage("/"+cmp.Or(name, "log")+"/sdf", &msgs.StringMsg{Data: world.String()})
	r.putState(false)
	if patterns, _ := readPatterns(options.Topics); len(patterns) > 0 { // They have been validated.
		r.tap, r.view = listen(patterns, setup.Node.Bus(), r.putMessage, r.warn), view
	}
	return r, nil
}

// recordedKinds leaves out what would multiply a log's size, and is not in Gazebo's either.
func recordedKinds() []ecs.Kind {
	bulky := []ecs.Kind{component.Velocity, component.Contacts}
	return slices.DeleteFunc(state.Kinds(), func(kind ecs.Kind) bool { return slices.Contains(bulky, kind) })
}

// Folder returns the absolute path of the log.
func (r *Recorder) Folder() string { return r.folder }

// Length returns how much simulated time has been recorded.
func (r *Recorder) Length() time.Duration { return r.now - r.start }

// Failed reports whether writing has stopped. The reason has been reported, and the recorder should be closed.
func (r *Recorder) Failed() bool { return r.scribe.failed.Load() }

// BeforeStep is called before the systems are, to hear the topics that they have added.
func (r *Recorder) BeforeStep() {
	if r.tap == nil {
		return
	}
	if r.tap.update(); r.newest != r.view.Newest() {
		r.newest = r.view.Newest()
		r.tap.rescan()
	}
}

// AfterStep records what a step, paused or not, has changed and published.
func (r *Recorder) AfterStep(step system.Step) {
	r.offset = max(r.offset, r.now-(step.SimTime-step.Dt))
	r.now = step.SimTime + r.offset
	if r.tap != nil {
		r.tap.inbox.Drain()
	}
	if since := r.now - r.lastState; since >= r.options.Period && (since >= heartbeat || r.changes.Changed()) {
		r.putState(false)
	}
}

func (r *Recorder) putState(final bool) {
	delta := r.changes.Take()
	weight := 1 + len(delta.Created)
	for range component.Pose.Changed(delta) {
		weight++
	}
	r.lastState = r.now
	r.scribe.queue.put(entry{at: r.now, delta: delta, final: final}, weight)
}

func (r *Recorder) putMessage(topic string, message proto.Message) {
	r.scribe.putMessage(r.now, topic, message)
}

func (r *Recorder) warn(p problem.Problem) {
	p.Place.File = r.folder
	r.report(p)
}

func (r *Recorder) fail(err error, saved time.Duration) {
	r.warn(problem.Place{}.Errorf("recording has stopped, as the log cannot be written: %v", err).
		Advise("it plays up to %s, and the simulation goes on; check that the disk has room", seconds(max(saved, r.start))))
}

// Close completes the log, and returns where it is: the zip file, or else the folder.
func (r *Recorder) Close() string {
	if r.tap != nil {
		r.tap.close()
	}
	r.putState(true)
	r.changes.Close()
	r.scribe.close()
	if !r.options.Compress || r.Failed() {
		return r.folder
	}
	archive, err := compress(r.folder, r.files.copies, r.options, r.report)
	if err != nil {
		r.warn(problem.Place{}.Errorf("the log cannot be compressed: %v", err).Advise("it stays a folder, and plays as it is"))
	}
	return cmp.Or(archive, r.folder)
}

func seconds(d time.Duration) string { return string(appendRounded(nil, d.Seconds())) + " s" }
