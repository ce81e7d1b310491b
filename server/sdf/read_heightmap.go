package sdf

import (
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func (l *loading) readHeightmap(r *xmlfile.Reader, drawn bool) Geometry {
	g := Geometry{Shape: Heightmap, URI: r.String("uri", ""), Size: readLengths(r, "size")}
	if g.Size.X == 0 || g.Size.Y == 0 {
		r.Report(r.Place("size").Errorf("<size> of <heightmap> must be above 0 in X and Y, found %s", r.String("size", "")))
	}
	if g.Source.Path = l.needFile(r, "uri"); g.Source.Path == "" {
		return Geometry{Shape: Empty}
	}
	var err error
	if g.Heightmap, err = l.meshes.Heightmap(g.Source.Path); err != nil {
		reportUnreadable(r, r.Place("uri"), "heightmap", err)
		return Geometry{Shape: Empty}
	}
	switch offset := r.Vec3("pos", spatial.Vec3{}); {
	case drawn:
		g.Terrain = &Terrain{Offset: offset, Layers: l.readLayers(r)}
	case offset != spatial.Vec3{}:
		r.Report(r.Place("pos").Warningf("<pos> of a <heightmap> is ignored in a <collision>, as in Gazebo Sim").
			Advise("give the <collision> a <pose>"))
	}
	return g
}

// readLayers pairs each texture after the first with a <blend>.
func (l *loading) readLayers(r *xmlfile.Reader) []TerrainLayer {
	const smallest = 1e-6 // metres
	var layers []TerrainLayer
	blends := r.Children("blend")
	for i, texture := range r.Children("texture") {
		if i > len(blends) {
			texture.Report(texture.Element().Place().Warningf("<texture> is not loaded: each after the first needs a <blend>"))
			break
		}
		layer := TerrainLayer{
			Diffuse: l.readTexture(texture, "diffuse"), Normal: l.readTexture(texture, "normal"),
			Size: readWithin(texture, "size", 10, smallest, maxLength),
		}
		if i > 0 {
			layer.MinHeight, layer.FadeDistance = blends[i-1].Float("min_height", 0), readNonNegative(blends[i-1], "fade_dist", 0)
		}
		layers = append(layers, layer)
	}
	return layers
}
