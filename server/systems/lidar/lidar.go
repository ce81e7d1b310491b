// Package lidar is the sensor gpu_lidar, which casts rays at the visuals on the processor.
package lidar

import (
	"math"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/raycast"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Register offers the type of sensor. The Sensors system runs it.
func Register(registry *system.Registry) {
	registry.AddSensorType(system.SensorType{
		Name: "gpu_lidar", Aliases: []string{"lidar", "gpu_ray", "ray"}, Topic: "scan",
		New: func() system.Sensor { return &lidar{} },
	})
}

type lidar struct {
	settings
	sensor  ecs.Entity
	frameID string
	noise   system.Noise
	report  problem.Reporter
	workers int
	scene   *raycast.Scene

	// The last sweep, which serves both topics. The slices are nil until the first.
	swept       system.Step
	pose        spatial.Pose
	rays        []spatial.Vec3
	hits        []raycast.Hit
	intensities []float64
	// retros holds the <laser_retro> of the visuals that the last sweeps met.
	retros map[ecs.Entity]retro
}

type retro struct {
	element *xmlfile.Element
	value   float64
}

func (l *lidar) Configure(setup *system.SensorSetup) error {
	l.settings, l.noise = readSettings(setup.Params), setup.Noise(setup.Params.Child("noise"))
	l.sensor, l.frameID, l.report = setup.Entity, setup.FrameID, setup.Report
	l.workers = setup.Options.Workers
	l.scene, l.retros = raycast.Open(setup.Entities.View()), map[ecs.Entity]retro{}
	system.AddOutput(setup, "", l.scan)
	system.AddOutput(setup, "/points", l.points)
	return nil
}

func (l *lidar) Close() { l.scene.Close() }

// sweep measures the ranges, unless it has at this step.
func (l *lidar) sweep(step system.Step, view ecs.View) {
	if l.rays == nil {
		l.rays = l.directions()
		l.hits, l.intensities = make([]raycast.Hit, len(l.rays)), make([]float64, len(l.rays))
	} else if step == l.swept {
		return
	}
	l.swept, l.pose = step, component.WorldPose(view, l.sensor)
	l.scene.Update()
	l.scene.Cast(raycast.Eye{
		Pose: l.pose, Far: l.far, Mask: l.mask, Carrier: component.TopLevel(view, l.sensor), Clearance: l.near, Workers: l.workers,
	}, l.rays, l.hits)

	last, intensity := ecs.None, 0.0
	for i := range l.hits {
		hit := &l.hits[i]
		if hit.Distance < l.near {
			*hit = raycast.Hit{Distance: math.Inf(-1)}
		} else if hit.Visual != ecs.None {
			hit.Distance = min(max(l.noise.Apply(hit.Distance), l.near), l.far)
		}
		if hit.Visual != last {
			last, intensity = hit.Visual, l.retroOf(view, hit.Visual)
		}
		l.intensities[i] = intensity
	}
}

// retroOf returns the intensity that a visual sends back.
func (l *lidar) retroOf(view ecs.View, visual ecs.Entity) float64 {
	const brightest, remembered = 2000, 1 << 16
	element := component.Element.Of(view, visual)
	if element == nil {
		return 0
	}
	known := l.retros[visual]
	if known.element != element {
		if len(l.retros) >= remembered {
			clear(l.retros)
		}
		r := xmlfile.NewReader(element)
		known = retro{element, min(max(r.Float("laser_retro", 0), 0), brightest)}
		l.report.All(r.Problems())
		l.retros[visual] = known
	}
	return known.value
}
