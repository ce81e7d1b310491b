package buoyancy

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// bulk is a volume or a mass, and its first moment: the amount times its centre.
type bulk struct {
	amount float64
	moment spatial.Vec3
}

func (b *bulk) add(other bulk, factor float64) {
	b.amount += float64(other.amount * factor)
	b.moment = b.moment.AddScaled(other.moment, factor)
}

type triangle = [3]spatial.Vec3

// hull is a solid that a water line can cut. It is an ellipsoid unless it has faces.
type hull struct {
	volume float64
	centre spatial.Vec3
	radii  spatial.Vec3
	faces  []triangle
	// reach is how far the faces are from the origin, at most.
	reach float64
}

// newHull returns a hull of no volume for a shape that encloses none.
func newHull(g sdf.Geometry) *hull {
	r, half := g.Radius, g.Length/2
	disc := math.Pi * r * r
	switch g.Shape {
	case sdf.Sphere:
		return ellipsoid(spatial.V(r, r, r))
	case sdf.Ellipsoid:
		return ellipsoid(g.Radii)
	case sdf.Box:
		return polyhedron(lathe(4, g.Size, []ring{{0, -0.5}, {math.Sqrt2 / 2, -0.5}, {math.Sqrt2 / 2, 0.5}, {0, 0.5}}))
	case sdf.Cylinder:
		return round(disc*g.Length, []ring{{0, -half}, {r, -half}, {r, half}, {0, half}})
	case sdf.Cone:
		return round(disc*g.Length/3, []ring{{0, -half}, {r, -half}, {0, half}})
	case sdf.Capsule:
		return round(disc*(g.Length+4*r/3), capsuleOutline(r, half))
	}
	if g.Mesh == nil || g.Mesh.Solid().Volume == 0 {
		return &hull{}
	}
	return polyhedron(slices.Collect(g.Mesh.Triangles(g.Scale)))
}

func ellipsoid(radii spatial.Vec3) *hull {
	return &hull{volume: 4 * math.Pi / 3 * radii.X * radii.Y * radii.Z, radii: radii}
}

func polyhedron(faces []triangle) *hull {
	h := &hull{faces: faces}
	var whole bulk
	for _, face := range faces {
		whole.addTetrahedron(face[0], face[1], face[2])
		h.reach = max(h.reach, face[0].Length(), face[1].Length(), face[2].Length())
	}
	if whole.amount == 0 {
		return &hull{}
	}
	if whole.amount < 0 { // a mesh that is inside out
		for i := range faces {
			faces[i][0], faces[i][1] = faces[i][1], faces[i][0]
		}
	}
	h.volume, h.centre = math.Abs(whole.amount), whole.moment.Scale(1/whole.amount)
	return h
}

// ring is a point of the outline of a solid of revolution about Z.
type ring struct{ radius, z float64 }

// round returns a faceted solid of revolution, widened so that it has the true one's volume.
func round(volume float64, outline []ring) *hull {
	const sides = 24
	inscribed := polyhedron(lathe(sides, spatial.V(1, 1, 1), outline))
	if inscribed.volume == 0 {
		return inscribed
	}
	widening := math.Sqrt(volume / inscribed.volume)
	return polyhedron(lathe(sides, spatial.V(widening, widening, 1), outline))
}

func capsuleOutline(radius, half float64) []ring {
	const arcs = 6
	outline := make([]ring, 2*(arcs+1))
	for i := range arcs + 1 {
		sin, cos := spatial.Sincos(math.Pi / 2 * float64(i) / arcs)
		z := half + float64(radius*cos)
		outline[i], outline[len(outline)-1-i] = ring{radius * sin, -z}, ring{radius * sin, z}
	}
	return outline
}

// lathe turns an outline, which runs upwards, into triangles that face outwards.
func lathe(sides int, scale spatial.Vec3, outline []ring) (faces []triangle) {
	corner := func(r ring, side int) spatial.Vec3 {
		sin, cos := spatial.Sincos(math.Pi * float64(2*(side%sides)+1) / float64(sides))
		return spatial.V(r.radius*cos, r.radius*sin, r.z).Mul(scale)
	}
	for i, upper := range outline[1:] {
		lower := outline[i]
		for side := range sides {
			if lower.radius > 0 {
				faces = append(faces, triangle{corner(lower, side), corner(lower, side+1), corner(upper, side+1)})
			}
			if upper.radius > 0 {
				faces = append(faces, triangle{corner(lower, side), corner(upper, side+1), corner(upper, side)})
			}
		}
	}
	return faces
}

// addTetrahedron adds the signed volume between the origin and a triangle.
func (b *bulk) addTetrahedron(p, q, r spatial.Vec3) {
	volume := p.Dot(q.Cross(r)) / 6
	b.amount += volume
	b.moment = b.moment.AddScaled(p.Add(q).Add(r), volume/4)
}

func (h *hull) whole() bulk { return bulk{h.volume, h.centre.Scale(h.volume)} }

// below returns the part of the hull that is lower than a level along the unit vector up.
func (h *hull) below(up spatial.Vec3, level float64) bulk {
	switch {
	case h.faces == nil:
		return h.capBelow(up, level)
	case level <= -h.reach:
		return bulk{}
	case level >= h.reach:
		return h.whole()
	}
	// Measured from a point of the water line's plane, the lid that closes the wet faces adds nothing.
	apex := up.Scale(level)
	var wet bulk
	for i := range h.faces {
		face := &h.faces[i]
		wet.addWetPart(&triangle{face[0].Sub(apex), face[1].Sub(apex), face[2].Sub(apex)}, up)
	}
	wet.moment = wet.moment.AddScaled(apex, wet.amount)
	return wet
}

// addWetPart clips a face to what lies below the origin, and adds the volume between that and the origin.
func (b *bulk) addWetPart(face *triangle, up spatial.Vec3) {
	heights := [3]float64{face[0].Dot(up), face[1].Dot(up), face[2].Dot(up)}
	corners := make([]spatial.Vec3, 0, 4)
	for i, from := range face {
		next := (i + 1) % 3
		if heights[i] < 0 {
			corners = append(corners, from)
		}
		if (heights[i] < 0) != (heights[next] < 0) {
			corners = append(corners, from.AddScaled(face[next].Sub(from), heights[i]/(heights[i]-heights[next])))
		}
	}
	for i := 2; i < len(corners); i++ {
		b.addTetrahedron(corners[0], corners[i-1], corners[i])
	}
}

// capBelow cuts the unit ball, which the radii then stretch into the ellipsoid.
func (h *hull) capBelow(up spatial.Vec3, level float64) bulk {
	normal := up.Mul(h.radii)
	t := max(-1, min(1, level/normal.Length()))
	section := 1 - float64(t*t)
	return bulk{
		amount: h.volume * (1 + t) * (1 + t) * (2 - t) / 4,
		moment: normal.Normalized().Mul(h.radii).Scale(-h.volume * 3 / 16 * section * section),
	}
}
