package sdf

import (
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Shape is the kind of a geometry: the name of its SDF element.
type Shape string

// The shapes that Pergola draws and collides. A geometry of any other shape is
// reported when it is read, and then treated as Empty.
const (
	Empty     Shape = "empty"
	Box       Shape = "box"
	Sphere    Shape = "sphere"
	Cylinder  Shape = "cylinder"
	Capsule   Shape = "capsule"
	Cone      Shape = "cone"
	Ellipsoid Shape = "ellipsoid"
	Plane     Shape = "plane"
	Mesh      Shape = "mesh"
	Polyline  Shape = "polyline"
	Heightmap Shape = "heightmap"
)

// Geometry describes a <geometry>. It is comparable, so it can key a cache.
// Shapes are centred on their origin. Cylinders, capsules and cones lie along Z;
// a cone has its tip at +Length/2 and its base at -Length/2.
type Geometry struct {
	Shape Shape
	// Size is a box's edge lengths, a plane's drawn extent in X and Y, or a
	// heightmap's extent and the height of its highest point.
	Size spatial.Vec3
	// Radius belongs to a sphere, cylinder, capsule or cone.
	Radius float64
	// Length belongs to a cylinder, a cone, or the straight part of a capsule.
	Length float64
	// Radii are an ellipsoid's half axes.
	Radii spatial.Vec3
	// Normal is a plane's unit normal.
	Normal spatial.Vec3

	// Mesh holds the triangles of a mesh or a polyline, which Scale multiplies. No
	// part of Scale is zero, but any may be negative.
	Mesh  *mesh.Mesh
	Scale spatial.Vec3
	// Optimization says what a collision may use in place of its mesh.
	Optimization Optimization
	// Heightmap holds the grid of a heightmap, which spans Size.
	Heightmap *mesh.Heightmap
	// Terrain says how the heightmap of a visual looks. It is nil in a collision.
	Terrain *Terrain
	// URI names the file of a mesh or heightmap as it was written, and Source as it was found.
	URI    string
	Source mesh.Source
}

// Optimization is a simpler form of a mesh.
type Optimization string

// The optimizations of a <mesh>. Without one, its own triangles collide.
const (
	ConvexHull          Optimization = "convex_hull"
	ConvexDecomposition Optimization = "convex_decomposition"
)

// Terrain is the look of a heightmap.
type Terrain struct {
	// Offset is <pos>. As in Gazebo, it moves what is drawn and not what collides.
	Offset spatial.Vec3
	// Layers are painted one over the other, the lowest first.
	Layers []TerrainLayer
}

// TerrainLayer is a texture of a heightmap.
type TerrainLayer struct {
	// Diffuse and Normal may each be nil.
	Diffuse, Normal *mesh.Texture
	// Size is the length, in metres, after which the texture repeats.
	Size float64
	// Every layer but the first fades in from MinHeight to MinHeight+FadeDistance.
	MinHeight, FadeDistance float64
}
