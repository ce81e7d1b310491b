// Package sensors is the Sensors system, which runs the world's cameras, and every
// type of sensor that has no system of its own: lidars, and the types of users' plugins.
//
// Cameras keep in step with simulated time. When one is due, the step loop hands
// a copy of what has changed to the render thread and goes on. It collects the
// frame and publishes it at a step that depends only on the camera's rate, and
// waits there if the frame is not ready. So no frame is lost, and the speed of
// the machine has no effect on what a system receives, or when.
package sensors

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/rendering"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const defaultEngine = "g3n"

// builtInNames are those that Pergola's renderer answers to.
var builtInNames = []string{defaultEngine, "ogre2", "ogre"}

const filename = "gz-sim-sensors-system"

// Register offers the Sensors system.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: filename,
		Name:     "gz::sim::systems::Sensors",
		New:      func() system.System { return &sensors{} },
	})
	registry.AddSensorType(system.SensorType{Name: "camera"})
	registry.AddSensorType(system.SensorType{Name: "depth_camera", Aliases: []string{"depth"}})
	registry.AddSensorType(system.SensorType{Name: "wideanglecamera", Aliases: []string{"wide_angle_camera"}})
	registry.AddSensorType(system.SensorType{Name: "rgbd_camera", Aliases: []string{"rgbd"}})
}

type sensors struct {
	setup *system.Setup
	// others runs the sensors that are not cameras.
	others *sensing.Runner
	// factory is nil in a program that was built with no renderer.
	factory rendering.Factory
	options rendering.Options

	// roll tells when sensors come and go. It is nil while another Sensors system runs them.
	roll    *ecs.Tracker
	known   map[ecs.Entity]*sdf.Sensor
	cameras []*camera

	// renderer is nil until there is a camera, and scene until one is watched.
	renderer *renderer
	scene    *ecs.Tracker
	// blind is set once it is known that nothing can be drawn.
	blind bool
}

// rollCall is the event by which a Sensors system asks whether another runs the
// cameras. Robots often bring their own, and each would publish every frame again.
type rollCall struct{ answered *bool }

func (s *sensors) Configure(setup *system.Setup) error {
	s.setup, s.known = setup, map[ecs.Entity]*sdf.Sensor{}
	params := setup.Params
	s.options = rendering.Options{
		Background: readOptionalColor(params, "background_color"),
		Ambient:    readOptionalColor(params, "ambient_light"),
		Headless:   setup.Options.HeadlessRendering,
		Report:     setup.Report,
	}
	s.factory = s.chooseEngine(params)
	if !s.takeCharge() {
		setup.Report(problem.Place{}.Warningf("another Sensors system already runs the cameras, so this one's settings are ignored"))
	}
	s.others = sensing.NewRunner(filename)
	return s.others.Configure(setup)
}

func (s *sensors) PreUpdate(step system.Step, store *ecs.Store) { s.others.PreUpdate(step, store) }

func readOptionalColor(params *xmlfile.Reader, name string) *sdf.Color {
	none := sdf.Color{A: -1}
	if color := sdf.ReadColor(params, name, none); color != none {
		return &color
	}
	return nil
}

func (s *sensors) chooseEngine(params *xmlfile.Reader) rendering.Factory {
	if backend := params.String("render_engine_api_backend", "opengl"); backend != "opengl" {
		s.setup.Report(params.Place("render_engine_api_backend").Warningf("the graphics API %q is not loaded, so OpenGL is used", backend))
	}
	name := cmp.Or(s.setup.Options.RenderEngine, params.String("render_engine", defaultEngine))
	factory, err := s.setup.Registry.RenderEngine(name)
	if err == nil {
		return factory
	}
	// A program with no renderer of its own says so when a camera needs one.
	if factory, _ = s.setup.Registry.RenderEngine(defaultEngine); factory != nil || !slices.Contains(builtInNames, name) {
		p := problem.From(err, params.Place("render_engine"))[0]
		p.Message += "; the default one is used"
		s.setup.Report(p)
	}
	return factory
}

// takeCharge starts to run the cameras, unless another Sensors system does.
func (s *sensors) takeCharge() bool {
	answered := false
	if system.Emit(s.setup.Events, rollCall{&answered}); answered {
		return false
	}
	system.On(s.setup.Events, func(call rollCall) { *call.answered = true })
	s.roll = s.setup.Entities.View().Track(component.Sensor)
	s.followSensors(s.setup.Entities.View())
	return true
}

func (s *sensors) PostUpdate(step system.Step, view ecs.View) {
	s.others.PostUpdate(step, view)
	if s.blind || s.roll == nil && !s.takeCharge() {
		return
	}
	if s.roll.Changed() {
		s.followSensors(view)
	}
	if len(s.cameras) == 0 || !s.canDraw() {
		return
	}
	var shots []*shot
	for _, c := range s.cameras {
		if next := c.advance(step, view); next != nil {
			shots = append(shots, next)
		}
	}
	if len(shots) > 0 {
		if s.scene == nil {
			s.scene = view.Track()
		}
		s.renderer.submit(s.scene.Take(), shots)
	}
	if step.Paused {
		for _, c := range s.cameras {
			c.publish()
		}
	}
}

// followSensors opens a camera for each new sensor, and closes those whose sensors have gone.
func (s *sensors) followSensors(view ecs.View) {
	s.roll.Skip()
	for e, sensor := range s.known {
		// After a reset an id may mean another sensor, so the descriptions are compared.
		if component.Sensor.Of(view, e) != sensor {
			delete(s.known, e)
		}
	}
	s.cameras = slices.DeleteFunc(s.cameras, func(c *camera) bool {
		gone := s.known[c.entity] == nil
		if gone {
			c.close()
		}
		return gone
	})
	for e, sensor := range component.Sensor.All(view) {
		if sensor == nil || s.known[e] != nil {
			continue
		}
		s.known[e] = sensor
		if c := openCamera(s.setup, e, sensor); c != nil {
			s.cameras = append(s.cameras, c)
		}
	}
	pairStereo(view, s.cameras)
}

// canDraw starts the renderer if need be. If that has failed, it says why and closes the cameras.
func (s *sensors) canDraw() bool {
	if s.renderer == nil {
		s.renderer = startRenderer(s.factory, s.options)
	}
	if s.renderer.failure() != nil {
		s.closeCameras()
	}
	return !s.blind
}

// Reset keeps the renderer and the topics. A frame that is still on its way shows
// a world that is no more, and would make the new run differ from a fresh one.
func (s *sensors) Reset(step system.Step, store *ecs.Store) {
	s.others.Reset(step, store)
	if s.blind || s.roll == nil {
		return
	}
	renewed := sensing.Renewed(s.roll.Take())
	for _, c := range s.cameras {
		if renewed(c.entity) || component.Sensor.Of(store, c.entity) != s.known[c.entity] {
			c.reset()
		}
	}
	s.followSensors(store.View())
}

func (s *sensors) Close() {
	if s.others != nil {
		s.others.Close()
	}
	s.closeCameras()
}

func (s *sensors) closeCameras() {
	if s.blind {
		return
	}
	s.blind = true
	for _, c := range s.cameras {
		c.close()
	}
	for _, tracker := range []*ecs.Tracker{s.roll, s.scene} {
		if tracker != nil {
			tracker.Close()
		}
	}
	if s.renderer == nil {
		return
	}
	s.renderer.stop()
	if err := s.renderer.failure(); err != nil {
		for _, cause := range problem.From(err, problem.Place{}) {
			s.setup.Report(problem.Place{}.Warningf("cameras not loaded: %s", cause.Message).
				Advise("%s", cmp.Or(cause.Advice, "the rest of the world runs on")))
		}
	}
}

// guard turns a panic, on a goroutine where the server cannot catch it, into an error.
func guard(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	return work()
}
