package state

import (
	"slices"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// codecs lists what goes on the wire, in the order of decoding.
var codecs = slices.Concat(entityCodecs(), worldCodecs(), bodyCodecs(), jointCodecs(), appearanceCodecs(), contactCodecs())

func entityCodecs() []codec {
	return []codec{
		marker("World", component.World),
		marker("Model", component.Model),
		marker("Link", component.Link),
		marker("Collision", component.Collision),
		marker("Joint", component.Joint),
		marker("Visual", component.Visual),
		field("Sensor", component.Sensor, func(*sdf.Sensor) []byte { return []byte("-") },
			func(_ []byte, sensor **sdf.Sensor) error { *sensor = &sdf.Sensor{}; return nil }),
		message("pergola.Sensor", component.Sensor,
			func(s *sdf.Sensor) *msgs.Sensor {
				return &msgs.Sensor{Name: s.Name, Type: s.Type, Topic: s.Topic, UpdateRate: s.UpdateRate}
			},
			func(s **sdf.Sensor, m *msgs.Sensor) {
				*s = &sdf.Sensor{Name: m.GetName(), Type: m.GetType(), Topic: m.GetTopic(), UpdateRate: m.GetUpdateRate()}
			}),
		field("Name", component.Name, func(name string) []byte { return append([]byte{}, name...) },
			func(data []byte, name *string) error { *name = string(data); return nil }),
		numbers("Pose", component.Pose, 6,
			func(p spatial.Pose) []float64 {
				roll, pitch, yaw := p.Rotation.RPY()
				return append(components(p.Position), roll, pitch, yaw)
			},
			func(p *spatial.Pose, n []float64) {
				*p = spatial.Pose{Position: vector(n), Rotation: spatial.RPY(n[3], n[4], n[5])}
			}),
	}
}

func worldCodecs() []codec {
	return []codec{
		numbers("Gravity", component.Gravity, 3, components, func(v *spatial.Vec3, n []float64) { *v = vector(n) }),
		message("Scene", component.Scene, msgs.NewScene, func(s *sdf.Scene, m *msgs.Scene) { *s = m.SDF() }),
		message("Physics", component.Physics,
			func(p sdf.Physics) *msgs.Physics {
				return &msgs.Physics{MaxStepSize: p.StepSize.Seconds(), RealTimeFactor: p.RealTimeFactor}
			},
			func(p *sdf.Physics, m *msgs.Physics) {
				p.StepSize, p.RealTimeFactor = time.Duration(float64(m.GetMaxStepSize()*1e9)+0.5), m.GetRealTimeFactor()
			}),
	}
}

func bodyCodecs() []codec {
	return []codec{
		flag("Static", component.Static),
		flag("SelfCollide", component.SelfCollide),
		numbers("ModelCanonicalLink", component.CanonicalLink, 1,
			func(e ecs.Entity) []float64 { return []float64{float64(e)} }, func(e *ecs.Entity, n []float64) { *e = ecs.Entity(n[0]) }),
		message("Inertial", component.Inertial, msgs.NewInertial, func(i *sdf.Inertial, m *msgs.Inertial) { *i = m.SDF() }),
		numbers("WorldLinearVelocity", component.Velocity, 3,
			func(t spatial.Twist) []float64 { return components(t.Linear) }, func(t *spatial.Twist, n []float64) { t.Linear = vector(n) }),
		numbers("WorldAngularVelocity", component.Velocity, 3,
			func(t spatial.Twist) []float64 { return components(t.Angular) }, func(t *spatial.Twist, n []float64) { t.Angular = vector(n) }),
	}
}

func appearanceCodecs() []codec {
	type style = component.VisualStyle
	return []codec{
		message("Geometry", component.Geometry, msgs.NewGeometry, func(g *sdf.Geometry, m *msgs.Geometry) {
			*g = m.SDF()
			g.Scale = m.GetMesh().GetScale().Vec3() // for the mesh that the visual's source loads
		}),
		visualSource(),
		actorSource(),
		numbers("pergola.Playback", component.Playback, 2,
			func(f component.Frame) []float64 { return []float64{float64(f.Animation), f.Time} },
			func(f *component.Frame, n []float64) { *f = component.Frame{Animation: int(n[0]), Time: n[1]} }),
		message("Material", component.Material, msgs.NewMaterial, func(old *sdf.Material, m *msgs.Material) { *old = m.Over(*old) }),
		field("CastShadows", component.Visual, func(s style) []byte { return encodeBool(s.CastShadows) },
			func(data []byte, s *style) error { s.CastShadows = string(data) == "1"; return nil }),
		numbers("Transparency", component.Visual, 1,
			func(s style) []float64 { return []float64{s.Transparency} }, func(s *style, n []float64) { s.Transparency = n[0] }),
		numbers("VisibilityFlags", component.Visual, 1,
			func(s style) []float64 { return []float64{float64(s.VisibilityFlags)} }, func(s *style, n []float64) { s.VisibilityFlags = uint32(n[0]) }),
		message("Light", component.Light, msgs.NewLight, func(l *sdf.Light, m *msgs.Light) { *l = m.SDF() }),
		field("LightType", component.Light, func(l sdf.Light) []byte { return []byte(l.Type) },
			func(data []byte, l *sdf.Light) error { l.Type = sdf.LightType(data); return nil }),
	}
}

func components(v spatial.Vec3) []float64 { return []float64{v.X, v.Y, v.Z} }

func vector(n []float64) spatial.Vec3 { return spatial.V(n[0], n[1], n[2]) }
