// Package sdf reads SDFormat files, versions 1.4 to 1.12, into plain descriptions.
//
// In a description, includes are expanded, defaults are filled in and every pose
// is relative to the parent: nothing is left of frames, relative_to or the
// version's own rules. Descriptions are shared and never changed once made. Each
// keeps the Element that it came from, which holds its file and line and whatever
// Pergola does not interpret.
package sdf

import (
	"time"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Document is the content of one file. Exactly one of World, Model, Light and Actor is set.
type Document struct {
	World *World
	Model *Model
	Light *Light
	Actor *Actor
	// Root is the <sdf> element as it was written, with includes not expanded.
	Root *xmlfile.Element
	// Files lists every file that was read, the document's own first.
	Files []string
}

// World describes a <world>.
type World struct {
	Name    string
	Gravity spatial.Vec3
	// Wind is the velocity of the air.
	Wind     spatial.Vec3
	Physics  Physics
	Scene    Scene
	Policies Policies
	Models   []*Model
	Lights   []*Light
	Actors   []*Actor
	Joints   []*Joint
	Frames   []Frame
	Plugins  []Plugin
	// Globe is nil if the world has no <spherical_coordinates>.
	Globe *Globe
	// GUI is the <gui> element, or nil.
	GUI     *xmlfile.Element
	Element *xmlfile.Element
}

// Policies holds <gz:policies>. Both are true unless the world says otherwise.
type Policies struct {
	IncludeServerConfigPlugins bool
	IncludeGUIDefaultPlugins   bool
}

// Physics holds the settings of the world's default <physics> profile.
type Physics struct {
	StepSize time.Duration
	// RealTimeFactor is the aim for simulated time over real time. Zero is unthrottled.
	RealTimeFactor float64
}

// Scene describes a <scene>.
type Scene struct {
	Ambient    Color
	Background Color
	Shadows    bool
	Grid       bool
	Sky        bool
	Fog        Fog
	// Element is nil if the world has no <scene>.
	Element *xmlfile.Element
}

// FogType says how fog thickens with distance.
type FogType string

// The kinds of fog.
const (
	NoFog        FogType = "none"
	ConstantFog  FogType = "constant"
	LinearFog    FogType = "linear"
	QuadraticFog FogType = "quadratic"
)

// Fog describes a <fog>.
type Fog struct {
	Type                FogType
	Color               Color
	Start, End, Density float64
}

// Plugin names a system or GUI plugin and holds its parameters.
type Plugin struct {
	Filename string
	Name     string
	// Element is the <plugin> element, whose children are the parameters. It may be nil.
	Element *xmlfile.Element
}
