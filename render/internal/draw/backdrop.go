package draw

import (
	"github.com/g3n/engine/geometry"
	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/material"
	"github.com/g3n/engine/math32"
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/pergola-sim/pergola/server/spatial"
)

// gridCells is how many one-metre cells the grid reaches to each side of the origin.
const gridCells = 10

// backdrop is a geometry that belongs to no entity, and that hides nothing.
type backdrop struct {
	geometry *geometry.Geometry
	material *material.Material
}

func newBackdrop(positions math32.ArrayF32, indices math32.ArrayU32) backdrop {
	b := backdrop{geometry.NewGeometry(), material.NewMaterial()}
	b.geometry.SetIndices(indices)
	b.geometry.AddVBO(gls.NewVBO(positions).AddAttrib(gls.VertexPosition))
	b.material.SetSide(material.SideDouble)
	b.material.SetDepthFunc(gls.GEQUAL)
	b.material.SetDepthMask(false)
	return b
}

// draw blends the backdrop in. It multiplies its own alpha by alphaFactor before
// adding it, so gl.ZERO leaves a trace in the picture's alpha and gl.ONE none.
func (b backdrop) draw(state *gls.GLS, alphaFactor uint32) {
	b.material.RenderSetup(state)
	b.geometry.RenderSetup(state)
	drawBlended(state, len(b.geometry.Indices()), alphaFactor)
}

// drawBlended draws the bound triangles, whose shader has multiplied by opacity.
func drawBlended(state *gls.GLS, indices int, alphaFactor uint32) {
	gl.BlendFuncSeparate(gl.ONE, gl.ONE_MINUS_SRC_ALPHA, alphaFactor, gl.ONE_MINUS_SRC_ALPHA)
	state.DrawElements(gls.TRIANGLES, int32(indices), gls.UNSIGNED_INT, 0)
	// This leaves the function as g3n remembers it.
	state.BlendFunc(gls.SRC_ALPHA, gls.ONE_MINUS_SRC_ALPHA)
	gl.BlendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
	state.DepthMask(true) // Or the next clearing would leave the depth as it is.
}

func newSky() backdrop {
	sky := newBackdrop(math32.ArrayF32{-1, -1, 1, 3, -1, 1, -1, 3, 1}, math32.ArrayU32{0, 1, 2})
	sky.material.SetBlending(material.BlendNone)
	return sky
}

func (r *Renderer) drawSky(camera *Camera) error {
	if err := r.programs.use(variant{name: "sky"}); err != nil {
		return err
	}
	width, height := float64(camera.Width), float64(camera.Height)
	_, centre := camera.Ray(width/2, height/2)
	_, right := camera.Ray(width, height/2)
	_, top := camera.Ray(width/2, 0)
	r.programs.setMatrix3("Rays", spatial.Mat3{X: right.Sub(centre), Y: top.Sub(centre), Z: centre}.Transposed())
	farDepth := -1.0
	if r.lens.zeroToOne {
		farDepth = 0
	}
	r.programs.setFloat("FarDepth", farDepth)
	r.sky.draw(r.context.GLS, gl.ONE)
	return nil
}

// newGrid lays out the strips that grid_vertex.glsl widens, a piece for each cell.
func newGrid() backdrop {
	var positions, normals math32.ArrayF32
	var indices math32.ArrayU32
	for _, across := range [...]math32.Vector2{{X: 1}, {Y: 1}} {
		for line := float32(-gridCells); line <= gridCells; line++ {
			for along := float32(-gridCells); along <= gridCells; along++ {
				x, y := across.X*line+across.Y*along, across.Y*line+across.X*along
				if next := uint32(len(positions) / 3); along > -gridCells {
					indices.Append(next-2, next-1, next, next, next-1, next+1)
				}
				positions.Append(x, y, -1, x, y, 1)
				normals.Append(across.X, across.Y, 0, across.X, across.Y, 0)
			}
		}
	}
	grid := newBackdrop(positions, indices)
	grid.geometry.AddVBO(gls.NewVBO(normals).AddAttrib(gls.VertexNormal))
	grid.material.SetPolygonOffset(1, 1)
	return grid
}

func (r *Renderer) drawGrid(p *picture) error {
	if err := r.programs.use(variant{name: "grid"}); err != nil {
		return err
	}
	r.programs.setView(&p.view)
	pixel := p.camera.pixelSize()
	r.programs.setPair("PixelSize", pixel.fixed, pixel.perMetre)
	alphaFactor := uint32(gl.ONE)
	if p.look.SmoothAfter {
		alphaFactor = gl.ZERO // The lines are smooth already, and smoothing again would blur them.
	}
	r.grid.draw(r.context.GLS, alphaFactor)
	return nil
}
