package sdf

import "strings"

// scriptColors are the colours of one of Gazebo Classic's named materials.
type scriptColors struct{ ambient, diffuse, specular, emissive Color }

func rgb(r, g, b float64) Color { return Color{R: r, G: g, B: b, A: 1} }
func grey(level float64) Color  { return rgb(level, level, level) }

func paint(color Color, shine float64) scriptColors {
	return scriptColors{ambient: color, diffuse: color, specular: grey(shine)}
}

func greys(ambient, diffuse, specular float64) scriptColors {
	return scriptColors{ambient: grey(ambient), diffuse: grey(diffuse), specular: grey(specular)}
}

// classicScripts leaves out the names that classicScript derives. Classic's pictures
// do not come with Pergola, so a textured material has a plain colour that suggests it.
var classicScripts = map[string]scriptColors{
	"Black":        paint(grey(0), 0.1),
	"FlatBlack":    paint(grey(0.1), 0.01),
	"DarkGrey":     paint(grey(0.175), 0.175),
	"Grey":         greys(0.3, 0.7, 0.01),
	"White":        paint(grey(1), 0.1),
	"Red":          paint(rgb(1, 0, 0), 0.1),
	"Green":        paint(rgb(0, 1, 0), 0.1),
	"Blue":         paint(rgb(0, 0, 1), 0.1),
	"Yellow":       paint(rgb(1, 1, 0), 0),
	"DarkYellow":   paint(rgb(0.7, 0.7, 0), 0),
	"Purple":       paint(rgb(1, 0, 1), 0.1),
	"DarkMagenta":  paint(rgb(0.6, 0, 0.6), 0),
	"Turquoise":    paint(rgb(0, 1, 1), 0.1),
	"Orange":       paint(rgb(1, 0.5088, 0.0468), 0.5),
	"DarkOrange":   paint(rgb(0.6, 0.305, 0.028), 0),
	"Indigo":       paint(rgb(0.33, 0, 0.5), 0.1),
	"BlueLaser":    paint(rgb(0, 0, 1), 0),
	"SkyBlue":      {ambient: rgb(0.13, 0.44, 0.7), diffuse: rgb(0, 0, 1), specular: grey(0.1)},
	"RedBright":    {ambient: rgb(0.87, 0.26, 0.07), diffuse: rgb(0.87, 0.26, 0.07), specular: rgb(0.87, 0.26, 0.07)},
	"ZincYellow":   {ambient: rgb(0.9725, 0.9529, 0.2078), diffuse: rgb(0.9725, 0.9529, 0.2078), specular: rgb(0.9725, 0.9529, 0.2078)},
	"Gold":         {ambient: rgb(0.4, 0.24869, 0.020759), diffuse: rgb(0.8, 0.64869, 0.120759), specular: grey(0.4)},
	"PioneerBody":  {ambient: rgb(0.5, 0, 0), diffuse: rgb(1, 0, 0), specular: rgb(0.5, 0, 0)},
	"Pioneer2Body": {ambient: rgb(0.481193, 0, 0), diffuse: rgb(0.681193, 0, 0), specular: grey(0.5)},
	"LightOn":      {ambient: rgb(0, 1, 0), diffuse: rgb(0, 1, 0), specular: grey(0), emissive: rgb(0, 1, 0)},
	"LightOff":     {ambient: rgb(1, 0, 0), diffuse: rgb(1, 0, 0), specular: grey(0), emissive: rgb(1, 0, 0)},
	"Wood":         paint(rgb(0.62, 0.44, 0.26), 0.2),
	"Bricks":       paint(rgb(0.58, 0.3, 0.22), 0.2),
	"WoodPallet":   paint(rgb(0.66, 0.54, 0.38), 0),
	"PaintedWall":  paint(rgb(0.85, 0.83, 0.78), 0),
	"WoodFloor":    paint(rgb(0.5, 0.34, 0.18), 0),
	"CeilingTiled": paint(grey(0.8), 0.01),
	"Grass":        paint(rgb(0.24, 0.42, 0.15), 0),
	"Runway":       paint(grey(0.3), 0.01),
	"Road":         paint(grey(0.25), 0.01),
	"Residential":  paint(grey(0.25), 0.01),
	"Footway":      paint(grey(0.55), 0.01),
	"Motorway":     paint(grey(0.25), 0.01),
}

// classicScript returns the colours of a name such as "Gazebo/Red" or "Gazebo/RedGlow".
// The "Transparent" forms are opaque, as they are in Gazebo Sim.
func classicScript(name string) (scriptColors, bool) {
	name, isClassic := strings.CutPrefix(strings.ReplaceAll(name, "Gray", "Grey"), "Gazebo/")
	name, glows := strings.CutSuffix(name, "Glow")
	colors, known := classicScripts[strings.TrimSuffix(strings.TrimSuffix(name, "Overlay"), "Transparent")]
	if glows {
		colors.emissive = colors.diffuse
	}
	return colors, isClassic && known
}
