package shape

import (
	"github.com/g3n/engine/gls"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func (l *Library) parts(g sdf.Geometry) (pieces []Fitted) {
	if volume := g.Scale.X * g.Scale.Y * g.Scale.Z; volume == 0 || !g.Scale.IsFinite() {
		return nil
	}
	for i := range g.Mesh.Parts {
		part := &g.Mesh.Parts[i]
		if len(part.Indices) == 0 {
			continue
		}
		k := key{shape: sdf.Mesh, file: g.Source.Path, piece: i, part: part}
		piece := Fitted{Scale: g.Scale, Rotation: spatial.NoRotation(), Part: part}
		if part.Weights == nil {
			piece.Mesh = l.acquire(k, func() *Mesh { return fixedMesh(partOutline(part)) })
		} else {
			// Each skin bends in its own way, and so is not shared.
			skin := partOutline(part)
			piece.Mesh = fixedMesh(skin)
			piece.Mesh.key, piece.Mesh.skin, piece.Mesh.users = k, skin, 1
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func partOutline(part *mesh.Part) *outline {
	o := &outline{indices: part.Indices}
	for i, position := range part.Positions {
		o.addVertex(position, part.Normals[i])
	}
	for _, uv := range part.TexCoords {
		o.texcoords.Append(uv[:]...)
	}
	return o
}

// Bend moves each vertex of a skin with its joints, or back to rest if there are
// none. It reports whether the piece is a skin.
func (f Fitted) Bend(joints []mesh.Transform) bool {
	skin := f.Mesh.skin
	if skin == nil {
		return false
	}
	skin.positions, skin.normals = skin.positions[:0], skin.normals[:0]
	for i, position := range f.Part.Positions {
		skin.addVertex(bend(position, f.Part.Normals[i], f.Part.Weights[i], joints))
	}
	skin.centre(f.Mesh)
	f.Mesh.pickAt(0)
	if level := f.Mesh.levels[0]; level != nil {
		level.VBO(gls.VertexPosition).Update()
		level.VBO(gls.VertexNormal).Update()
	}
	return true
}

func bend(position, normal spatial.Vec3, weights mesh.Weights, joints []mesh.Transform) (bentPosition, bentNormal spatial.Vec3) {
	for i, share := range weights.Shares {
		if share == 0 {
			continue
		}
		if int(weights.Joints[i]) >= len(joints) {
			return position, normal
		}
		joint := &joints[weights.Joints[i]]
		bentPosition = bentPosition.AddScaled(joint.Apply(position), float64(share))
		bentNormal = bentNormal.AddScaled(joint.Linear.Apply(normal), float64(share))
	}
	return bentPosition, bentNormal
}
