package sensing

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/noise"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// sensor is a system.Sensor and all that is done for it.
type sensor struct {
	entity      ecs.Entity
	description *sdf.Sensor
	name        string
	frameID     string
	reporter    problem.Reporter

	// device is nil once the sensor is switched off, and watcher unless it sees every step.
	device   system.Sensor
	watcher  system.PostUpdater
	node     *transport.Node
	outputs  []*output
	schedule Schedule
	// topic is what those of the outputs and set_rate begin with.
	topic string
	// withdrawRate is nil unless set_rate is being served.
	withdrawRate func()
	now          time.Duration
}

// open configures a sensor. One that fails is reported, and returned switched off.
func (r *Runner) open(e ecs.Entity, description *sdf.Sensor, kind system.SensorType) (s *sensor) {
	name := component.ScopedName(r.setup.Entities, e)
	s = &sensor{
		entity: e, description: description, name: name, frameID: cmp.Or(description.FrameID, name), reporter: r.setup.Report,
		node: r.setup.Node.Bus().NewNodeWithInbox(r.inbox), schedule: NewSchedule(description.UpdateRate),
	}
	s.node.OnPanic(s.fail)
	setup := &system.SensorSetup{
		Entity: e, Name: name, FrameID: s.frameID, Params: xmlfile.NewReader(settingsOf(description.Element, kind)),
		Entities: r.setup.Entities, Node: s.node, Report: s.report, Options: r.setup.Options, Noise: s.noiseMaker(r.setup.Options.Seed),
		Topic: cmp.Or(description.Topic, ScopedTopic(r.setup.Entities, e)+"/"+kind.Topic),
	}
	defer s.catch()
	s.device = kind.New()
	s.watcher, _ = s.device.(system.PostUpdater)
	problems := problem.From(s.device.Configure(setup), problem.Place{})
	refused := len(problems) > 0 || setup.Params.Problems().Has(problem.Error)
	problems = withoutRepeats(slices.Concat(setup.Params.Problems(), problems))
	if !refused {
		NoteIgnored(description, s.report)
		problems.Add(setup.Params.Unread()...)
		problems.Add(misfits(s.device, kind.Name)...)
		problems.Add(problem.From(s.connect(r.setup.Node, setup), problem.Place{})...)
	}
	problem.Reporter(s.report).All(problems)
	if refused || problems.Has(problem.Error) {
		s.close()
	}
	return s
}

// withoutRepeats is needed because Configure may return what its reader has noted too.
func withoutRepeats(problems problem.List) (distinct problem.List) {
	for _, p := range problems {
		if !slices.Contains(distinct, p) {
			distinct.Add(p)
		}
	}
	return distinct
}

// NoteIgnored reports what any <sensor> may ask for, and Pergola does not do.
func NoteIgnored(description *sdf.Sensor, report problem.Reporter) {
	if r := xmlfile.NewReader(description.Element); r.Bool("enable_metrics", false) {
		report(r.Place("enable_metrics").Notef("<enable_metrics> is ignored: a sensor always keeps its rate in simulated time"))
	}
}

// settingsOf returns the child of a <sensor> that is named for its type, or nil.
func settingsOf(element *xmlfile.Element, kind system.SensorType) *xmlfile.Element {
	for _, name := range append([]string{kind.Name}, kind.Aliases...) {
		if child := cmp.Or(element.Child(name), element.Child("gz:"+name), element.Child("ignition:"+name)); child != nil {
			return child
		}
	}
	return nil
}

// connect opens the topics. The rate is served by the system's node, which wakes a paused world at once.
func (s *sensor) connect(systemNode *transport.Node, setup *system.SensorSetup) error {
	base, err := RepairTopic(setup.Topic)
	if err != nil {
		return err
	}
	for _, wanted := range setup.Outputs {
		o, err := openOutput(s.node, base, wanted)
		if err != nil {
			return err
		}
		s.outputs = append(s.outputs, o)
	}
	s.topic = base
	return s.serveRate(systemNode)
}

func (s *sensor) serveRate(systemNode *transport.Node) (err error) {
	s.withdrawRate, err = ServeRate(systemNode, s.topic, &s.schedule, s.report)
	return err
}

// passTo has another system report for the sensor and serve its rate.
func (s *sensor) passTo(setup *system.Setup) {
	s.stopServing()
	if s.reporter = setup.Report; s.device != nil {
		problem.Reporter(s.report).All(problem.From(s.serveRate(setup.Node), problem.Place{}))
	}
}

// timedNoise is a noise model that follows its sensor's clock.
type timedNoise struct {
	noise.Model
	now *time.Duration
}

func (n *timedNoise) Apply(value float64) float64 { return n.Model.Apply(value, *n.now) }

func (s *sensor) noiseMaker(seed uint64) func(*xmlfile.Reader) system.Noise {
	count := 0
	return func(r *xmlfile.Reader) system.Noise {
		count++
		return &timedNoise{noise.New(noise.Read(r), noise.NewKey(seed, fmt.Sprint(s.name, "#", count))), &s.now}
	}
}

func (s *sensor) update(step system.Step, view ecs.View) {
	if s.device == nil {
		return
	}
	defer s.catch()
	s.now = step.SimTime
	if s.watcher != nil {
		s.watcher.PostUpdate(step, view)
	}
	if !s.schedule.Due(step.SimTime) {
		return
	}
	for _, o := range s.outputs {
		if o.publisher.HasSubscribers() {
			o.publish(step, view, s.frameID)
		}
	}
	if keeper, keeps := s.device.(interface{ Forget(Passed) }); keeps {
		keeper.Forget(Passed{})
	}
}

// Passed goes to a sensor's method Forget each time that it has been due, whether or not anyone
// listened. The type keeps a user's method of that name from being called.
type Passed struct{}

func (s *sensor) report(p problem.Problem) {
	p.Place = cmp.Or(p.Place, s.description.Element.Place())
	s.reporter(p.About(s.name))
}

// catch, when deferred, switches the sensor off if it panics.
func (s *sensor) catch() {
	if value := recover(); value != nil {
		s.fail(fmt.Errorf("panic%s: %v", panicSite(), value))
	}
}

func (s *sensor) fail(err error) {
	s.report(problem.Place{}.Errorf("this %s sensor is switched off: %v", s.description.Type, err))
	s.close()
}

// panicSite names the line that panicked. It must be called while recovering.
func panicSite() string {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])]) // 3 leaves out Callers, this and catch
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" at %s:%d", frame.File, frame.Line)
		}
	}
	return ""
}

func (s *sensor) stopServing() {
	if s.withdrawRate != nil {
		s.withdrawRate()
		s.withdrawRate = nil
	}
}

func (s *sensor) close() {
	s.stopServing()
	s.node.Close()
	closer, closes := s.device.(system.Closer)
	s.device = nil
	if closes {
		defer s.catch()
		closer.Close()
	}
}
