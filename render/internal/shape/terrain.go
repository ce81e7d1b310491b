package shape

import (
	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// tileCells is the cells along a side of a tile. Tiles that are out of view cost nothing.
const tileCells = 32

// terrainGrid is a heightmap at its size and place.
type terrainGrid struct {
	*mesh.Heightmap
	size, offset spatial.Vec3
}

func (l *Library) tiles(g sdf.Geometry) (pieces []Fitted) {
	grid := terrainGrid{Heightmap: g.Heightmap, size: g.Size}
	if g.Terrain != nil {
		grid.offset = g.Terrain.Offset
	}
	if !grid.size.Add(grid.offset).IsFinite() {
		return nil
	}
	for row := 0; row < grid.Rows-1; row += tileCells {
		for column := 0; column < grid.Columns-1; column += tileCells {
			k := key{shape: sdf.Heightmap, file: g.Source.Path, piece: len(pieces), grid: grid}
			tile := l.acquire(k, func() *Mesh { return fixedMesh(grid.tile(column, row)) })
			pieces = append(pieces, Fitted{Mesh: tile, Scale: spatial.V(1, 1, 1), Rotation: spatial.NoRotation()})
		}
	}
	return pieces
}

func (g terrainGrid) tile(firstColumn, firstRow int) *outline {
	o := new(outline)
	columns, rows := min(tileCells+1, g.Columns-firstColumn), min(tileCells+1, g.Rows-firstRow)
	for row := range rows {
		for column := range columns {
			if next := uint32(row*columns + column); row > 0 && column > 0 {
				below := next - uint32(columns)
				o.indices.Append(below-1, below, next, below-1, next, next-1)
			}
			x, y := firstColumn+column, firstRow+row
			point := g.at(x, y)
			normal := g.at(x+1, y).Sub(g.at(x-1, y)).Cross(g.at(x, y+1).Sub(g.at(x, y-1)))
			o.addVertex(point.Add(g.offset), normal.Normalized())
			// Textures start at the top left corner, as seen from above, and fade in with height.
			o.texcoords.Append(float32(point.X+g.size.X/2), float32(g.size.Y/2-point.Y), float32(point.Z))
		}
	}
	return o
}

// at returns the point of the grid that is nearest to a column and row.
func (g terrainGrid) at(column, row int) spatial.Vec3 {
	return g.Point(min(max(column, 0), g.Columns-1), min(max(row, 0), g.Rows-1), g.size)
}
