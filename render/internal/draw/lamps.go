package draw

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// The lamp block fills the 16 kB that every OpenGL driver allows.
const (
	// maxLamps is how many lights beside the sun can reach into one picture.
	maxLamps       = 128
	maxShadowViews = 64
)

// lampBlock is LampBlock of lamps.glsl. A lamp is any light but the sun. Lamps
// are data and not code, so one that blinks compiles nothing.
type lampBlock struct {
	lamps       [maxLamps]lamp
	shadowViews [maxShadowViews]math32.Matrix4
}

type lamp struct {
	position     math32.Vector3
	isPlaced     float32
	diffuse      math32.Color
	reach        float32
	specular     math32.Color
	fadePerMetre float32
	aim          math32.Vector3
	cosOuter     float32
	attenuation  math32.Vector3
	falloff      float32
	coneScale    float32
	firstShadow  float32
	shadowCount  float32
	shadowTexel  float32
}

// lamps holds the lamps of the picture being drawn.
type lamps struct {
	block  *lampBlock
	buffer uint32
	inView []*scene.Light
	// any is whether the scene has lamps, even if none is on or in view.
	any bool
}

// choose finds the lamps whose light may be seen. Of too many it keeps the nearest.
func (l *lamps) choose(lights []*scene.Light, sun *scene.Light, frustum *math32.Frustum, eye spatial.Vec3) {
	clear(l.inView)
	l.inView, l.any = l.inView[:0], false
	for _, light := range lights {
		if light == sun {
			continue
		}
		l.any = true
		reach := math32.Sphere{Center: vector(light.Origin.Sub(eye)), Radius: float32(light.Description.Attenuation.Range)}
		if light.Shines() && (isDirectional(light) || reach.Radius > 0 && frustum.IntersectsSphere(&reach)) {
			l.inView = append(l.inView, light)
		}
	}
	if len(l.inView) > maxLamps {
		distance := func(light *scene.Light) float64 {
			if isDirectional(light) {
				return 0
			}
			return light.Origin.Sub(eye).Length()
		}
		slices.SortStableFunc(l.inView, func(a, b *scene.Light) int { return cmp.Compare(distance(a), distance(b)) })
		l.inView = slices.Delete(l.inView, maxLamps, len(l.inView))
	}
	for i, light := range l.inView {
		l.block.lamps[i] = newLamp(light, eye)
	}
}

func isDirectional(light *scene.Light) bool { return light.Description.Type == sdf.DirectionalLight }

// colors returns a light's diffuse and specular colours at its intensity.
func colors(light *scene.Light) (diffuse, specular math32.Color) {
	diffuse, specular = light.Color(), scene.Linear(light.Description.Specular)
	return *diffuse.MultiplyScalar(light.Intensity()), *specular.MultiplyScalar(light.Intensity())
}

func newLamp(light *scene.Light, eye spatial.Vec3) lamp {
	// With no aim, these put every direction well inside the cone.
	l := lamp{cosOuter: -1, coneScale: 1, falloff: 1}
	l.diffuse, l.specular = colors(light)
	if isDirectional(light) {
		l.position, l.reach, l.attenuation.X = vector(light.Aim.Neg()), math.MaxFloat32, 1
		return l
	}
	described := &light.Description
	fading := described.Attenuation
	l.position, l.isPlaced, l.reach = vector(light.Origin.Sub(eye)), 1, float32(fading.Range)
	// Gazebo takes 0.5 for the constant term, whatever the file says.
	l.attenuation = vector(spatial.V(0.5, max(fading.Linear, 0), max(fading.Quadratic, 0)))
	// It fades a light out toward its range only if the light casts no shadows.
	if !described.CastShadows {
		l.fadePerMetre = 1 / l.reach
	}
	if described.Type == sdf.SpotLight {
		inner, outer := math.Cos(halfAngle(described.Spot.InnerAngle)), math.Cos(halfAngle(described.Spot.OuterAngle))
		l.aim, l.cosOuter = vector(light.Aim), float32(outer)
		l.coneScale, l.falloff = float32(1/max(inner-outer, 1e-6)), float32(max(described.Spot.Falloff, 0))
	}
	return l
}

// halfAngle returns the angle from a spot light's axis to a cone of the given full angle.
func halfAngle(full float64) float64 { return min(max(full/2, 0), math.Pi) }

func (l *lamps) setUniforms(p *programs) {
	// The block is the program's only one, and so has binding 0.
	gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, l.buffer)
	gl.BufferData(gl.UNIFORM_BUFFER, int(unsafe.Sizeof(*l.block)), unsafe.Pointer(l.block), gl.STREAM_DRAW)
	p.setInt("LampCount", len(l.inView))
}
