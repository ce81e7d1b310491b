package draw

import (
	"math"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// lampParameters is how many parameters lamp.glsl takes. A lamp is a point or spot light.
	lampParameters = 3
	// widestSpot is the half angle beyond which a spot light's shadows need a point light's cube.
	widestSpot = math.Pi / 3
	// lampNear is how close to a lamp things start to cast shadows, in metres.
	lampNear = 0.02
	// longestRange stands in for an endless one, in metres.
	longestRange = 1e6

	spotMapSize  = 1024
	cubeFaceSize = 512
)

// halfAngle returns the angle from a lamp's axis to the edge of its light.
func halfAngle(light *scene.Light) float64 {
	if light.Description.Type != sdf.SpotLight {
		return math.Pi
	}
	return min(max(light.Description.Spot.OuterAngle/2, 0), math.Pi)
}

func lampRange(light *scene.Light) float64 {
	return min(light.Description.Attenuation.Range, longestRange)
}

// describeLamp sets the parameters of lamp.glsl that have nothing to do with shadows.
func (pass *lightPass) describeLamp() {
	described, reach := &pass.light.Description, lampRange(pass.light)
	// Gazebo fades a light out toward its range only if the light casts no shadows.
	fade := 1 / reach
	if described.CastShadows {
		fade = 0
	}
	pass.parameters[0] = quad(reach, fade, max(described.Attenuation.Linear, 0), max(described.Attenuation.Quadratic, 0))
	// These put every direction well inside the cone.
	pass.parameters[1] = quad(-2, 1, 1, 0)
	if described.Type == sdf.SpotLight {
		inner, outer := math.Cos(described.Spot.InnerAngle/2), math.Cos(halfAngle(pass.light))
		pass.parameters[1] = quad(outer, 1/max(inner-outer, 1e-6), max(described.Spot.Falloff, 0), 0)
	}
}

// lampReaches reports whether any of a lamp's light may fall on a box.
func lampReaches(light *scene.Light, bounds *scene.Bounds) bool {
	if bounds.Distance(light.Origin) >= lampRange(light) {
		return false
	}
	angle := halfAngle(light)
	if angle >= math.Pi/2 {
		return true
	}
	offset := bounds.Centre.Sub(light.Origin)
	sin, cos := math.Sincos(angle)
	return cos*offset.Cross(light.Aim).Length()-sin*offset.Dot(light.Aim) <= bounds.Radius
}

// lampWindow returns a part of the picture outside which a lamp lights nothing.
func lampWindow(light *scene.Light, p *picture) window {
	centre, radius := light.Origin, lampRange(light)
	if angle := halfAngle(light); angle < widestSpot {
		// This sphere passes through the tip and the rim of the cone.
		radius /= 2 * math.Cos(angle)
		centre = centre.AddScaled(light.Aim, radius)
	}
	return p.view.sphereArea(centre, radius).window(p.camera)
}

// cubeColumns turns the lamp's frame so that Z, X and Y in turn take the place of Z, as in lamp.glsl.
var cubeColumns = [...]spatial.Quat{{W: 1}, {W: 0.5, X: 0.5, Y: 0.5, Z: 0.5}, {W: -0.5, X: 0.5, Y: 0.5, Z: 0.5}}

// cubeRows look along -Z and then along +Z.
var cubeRows = [...]spatial.Quat{{W: 1}, {Y: 1}}

// drawLampShadow redraws a lamp's map, unless neither the lamp nor anything else has moved.
func (r *Renderer) drawLampShadow(p *picture, pass *lightPass, shadow *shadow) error {
	columns, rows, size, spread := cubeColumns[:], cubeRows[:], cubeFaceSize, 1.0
	if angle := halfAngle(pass.light); angle <= widestSpot {
		columns, rows, size, spread = columns[:1], rows[:1], spotMapSize, math.Tan(max(angle, 0.01))
	}
	half := float64(size) / 2
	camera := Camera{
		Pose:  spatial.Pose{Position: pass.light.Origin, Rotation: lightRotation(pass.light)},
		Width: size, Height: size, Fx: (half - mapMargin) / spread, Fy: (half - mapMargin) / spread, Cx: half, Cy: half,
		Near: lampNear, Far: max(lampRange(pass.light), 2*lampNear),
	}
	if camera != shadow.lampCamera || p.casting != shadow.casting {
		shadow.casting = casting{}
		if err := r.drawFaces(camera, columns, rows, &shadow.shadowMap, p.casting); err != nil {
			return err
		}
		shadow.sunPlan, shadow.lampCamera, shadow.casting = sunPlan{}, camera, p.casting
	}
	pass.shadow = &shadow.shadowMap
	pass.parameters[1].W = float32(len(rows) - 1)
	slope := camera.Near / (camera.Far - camera.Near)
	pass.parameters[2] = quad(camera.Fx, float64(size), -slope, slope*camera.Far)
	return nil
}

// drawFaces draws a view for each column and row, turned from the pose of the lamp's frame.
func (r *Renderer) drawFaces(camera Camera, columns, rows []spatial.Quat, depths *shadowMap, now casting) error {
	size, frame := camera.Width, camera.Pose.Rotation
	if err := depths.begin(int32(size*len(columns)), int32(size*len(rows))); err != nil {
		return err
	}
	for x, column := range columns {
		for y, row := range rows {
			camera.Pose.Rotation = frame.Mul(column).Mul(row).Mul(sdfToGL.Inverse())
			if err := r.drawCasters(now.scene.Visuals, now, &camera, int32(x*size), int32(y*size)); err != nil {
				return err
			}
		}
	}
	return nil
}
