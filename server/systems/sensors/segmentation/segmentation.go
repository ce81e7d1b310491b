// Package segmentation is the Label system, and the camera that shows the labels. It casts a
// ray through each pixel, so it needs no OpenGL.
package segmentation

import (
	"cmp"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/raycast"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/sensing"
	"github.com/pergola-sim/pergola/server/systems/sensors/internal/optics"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the system and the type of sensor.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{Filename: "gz-sim-label-system", Name: "gz::sim::systems::Label", New: func() system.System { return &labeller{} }})
	registry.AddSensorType(system.SensorType{Name: "segmentation", Aliases: []string{"segmentation_camera"}, New: func() system.Sensor { return &camera{} }})
}

// maxPixels bounds the memory of the rays, which take 40 bytes each.
const maxPixels = 4096 * 4096

type camera struct {
	sensor ecs.Entity
	optics *optics.Camera
	// panoptic tells the instances of a class apart.
	panoptic bool
	workers  int
	scene    *raycast.Scene
	// triggeredAt is the step whose frame a trigger asked for, and waiting says that one has come.
	waiting     bool
	triggeredAt system.Step

	// The last frame, which serves both pictures. The slices are nil until the first.
	taken  system.Step
	rays   []spatial.Vec3
	hits   []raycast.Hit
	pixels map[ecs.Entity]pixel
}

// pixel is red, green and blue.
type pixel = [3]byte

func (c *camera) Configure(setup *system.SensorSetup) error {
	element := component.Sensor.Of(setup.Entities, setup.Entity).Element.Child("camera")
	settings, problems := optics.Read(optics.ColorCamera, element, setup.Name)
	if settings == nil {
		return problems
	}
	setup.Report.All(problems)
	r := xmlfile.NewReader(element)
	if lens := settings.Ideal().View(spatial.Identity(), optics.Image); lens.Width*lens.Height > maxPixels {
		return r.Place("image").Errorf("a segmentation camera of %d by %d pixels is too large", lens.Width, lens.Height).
			Advise("give at most %d pixels in all", maxPixels)
	}
	warnOfIgnored(r, settings, setup.Report)
	switch kind := strings.ToLower(r.String("segmentation_type", "semantic")); kind {
	case "semantic":
	case "instance", "panoptic":
		c.panoptic = true
	default:
		return r.Place("segmentation_type").Errorf("<segmentation_type> is %q, expected semantic, instance or panoptic", kind)
	}
	c.sensor, c.optics, c.workers = setup.Entity, settings.Ideal(), setup.Options.Workers
	c.scene = raycast.Open(setup.Entities.View())
	system.AddOutput(setup, "/labels_map", func(step system.Step, view ecs.View) *msgs.Image {
		return c.picture(step, view, func(p pixel) pixel { return p })
	})
	system.AddOutput(setup, "/colored_map", func(step system.Step, view ecs.View) *msgs.Image { return c.picture(step, view, colour) })
	system.AddOutput(setup, "/camera_info", func(step system.Step, _ ecs.View) *msgs.CameraInfo {
		if !c.wanted(step) {
			return nil
		}
		return c.optics.Info(0)
	})
	if !settings.Triggered {
		return nil
	}
	topic, err := sensing.RepairTopic(cmp.Or(settings.TriggerTopic, setup.Topic+"/trigger"))
	if err == nil {
		_, err = transport.Subscribe(setup.Node, topic, func(*msgs.Boolean) { c.waiting = true })
	}
	return err
}

func warnOfIgnored(r *xmlfile.Reader, settings *optics.Camera, report problem.Reporter) {
	for _, name := range []string{"noise", "distortion"} {
		if r.Has(name) {
			report(r.Place(name).Warningf("<%s> is ignored in a segmentation camera, as in Gazebo", name))
		}
	}
	if settings.SaveFolder != "" {
		report(r.Place("save").Warningf("<save> is not loaded in a segmentation camera").Advise("record its topics"))
	}
	if settings.InfoTopic != "" {
		report(r.Place("camera_info_topic").Warningf("<camera_info_topic> is ignored in a segmentation camera").Advise("listen on its <topic> followed by /camera_info"))
	}
	if settings.OpticalFrameID != "" {
		report(r.Place("optical_frame_id").Warningf("<optical_frame_id> is ignored in a segmentation camera").Advise("give the <sensor> a <gz_frame_id>"))
	}
}

func (c *camera) Close() {
	if c.scene != nil {
		c.scene.Close()
	}
}

// wanted reports whether there is a frame at a step at which the camera is due.
func (c *camera) wanted(step system.Step) bool {
	if c.waiting {
		c.waiting, c.triggeredAt = false, step
	}
	return !c.optics.Triggered || c.triggeredAt == step
}

func (c *camera) picture(step system.Step, view ecs.View, paint func(pixel) pixel) *msgs.Image {
	if !c.wanted(step) {
		return nil
	}
	lens := c.optics.View(component.WorldPose(view, c.sensor), optics.Image)
	if c.rays == nil {
		c.rays = c.optics.Rays()
		c.hits, c.pixels = make([]raycast.Hit, len(c.rays)), map[ecs.Entity]pixel{}
	}
	if step != c.taken {
		c.taken = step
		c.scene.Update()
		c.scene.Cast(raycast.Eye{
			Pose: lens.Pose, Far: lens.Far, Mask: lens.VisibilityMask,
			Carrier: component.TopLevel(view, c.sensor), Clearance: lens.Near, Workers: c.workers,
		}, c.rays, c.hits)
		c.number(view)
	}
	data := make([]byte, 3*len(c.hits))
	last, painted := ecs.None, pixel{}
	for i := range c.hits {
		if visual := c.hits[i].Visual; visual != last {
			last, painted = visual, paint(c.pixels[visual])
		}
		*(*pixel)(data[3*i:]) = painted
	}
	return &msgs.Image{
		Width: uint32(lens.Width), Height: uint32(lens.Height), Step: uint32(3 * lens.Width), PixelFormatType: msgs.PixelFormatType_RGB_INT8, Data: data,
	}
}

// number gives each labelled visual its pixel in the map of labels. An instance is a top-level
// model, and those of a class count from one in the order of their making, whether they are seen or not.
func (c *camera) number(view ecs.View) {
	clear(c.pixels)
	var classes [256]struct {
		count int
		model ecs.Entity
	}
	for visual := range component.Visual.All(view) {
		switch value := labelOf(view, visual); {
		case value == 0:
		case c.panoptic:
			class := &classes[value]
			if model := component.TopLevel(view, visual); model != class.model {
				class.count, class.model = class.count+1, model
			}
			c.pixels[visual] = pixel{byte(class.count), byte(class.count >> 8), value}
		default:
			c.pixels[visual] = pixel{value, value, value}
		}
	}
}

// colour spreads labels out. An odd factor keeps different ones different, and the background black.
func colour(p pixel) pixel {
	mixed := (uint32(p[0]) | uint32(p[1])<<8 | uint32(p[2])<<16) * 0x9e3779
	mixed = (mixed ^ mixed&0xffffff>>12) * 0x85ebcb
	return pixel{byte(mixed), byte(mixed >> 8), byte(mixed >> 16)}
}
