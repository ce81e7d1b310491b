package collide

// bounds is a box along the world's axes.
type bounds struct{ low, high vec }

// bounds returns a box around a finite solid: the smallest, if the solid is convex.
func (s *solid) bounds() bounds {
	x, y, z := &s.axes[0], &s.axes[1], &s.axes[2]
	worldX, worldY, worldZ := vec{X: x.X, Y: y.X, Z: z.X}, vec{X: x.Y, Y: y.Y, Z: z.Y}, vec{X: x.Z, Y: y.Z, Z: z.Z}
	ahead := vec{X: s.localExtent(worldX), Y: s.localExtent(worldY), Z: s.localExtent(worldZ)}
	behind := ahead
	if s.kind == cone || s.kind >= hull {
		behind = vec{X: s.localExtent(worldX.Neg()), Y: s.localExtent(worldY.Neg()), Z: s.localExtent(worldZ.Neg())}
	}
	return bounds{s.centre.Sub(behind), s.centre.Add(ahead)}
}

func (b bounds) padded(by float64) bounds {
	pad := vec{X: by, Y: by, Z: by}
	return bounds{b.low.Sub(pad), b.high.Add(pad)}
}

func (b *bounds) union(other *bounds) bounds {
	return bounds{lower(b.low, other.low), upper(b.high, other.high)}
}

func (b *bounds) overlaps(other *bounds) bool {
	return b.low.X <= other.high.X && other.low.X <= b.high.X &&
		b.low.Y <= other.high.Y && other.low.Y <= b.high.Y &&
		b.low.Z <= other.high.Z && other.low.Z <= b.high.Z
}

// roomAround returns how far a solid is from the nearest side of the box, negative if it sticks out.
func (b *bounds) roomAround(s *solid) float64 {
	own := s.bounds()
	room := lower(own.low.Sub(b.low), b.high.Sub(own.high))
	return smaller(room.X, smaller(room.Y, room.Z))
}

// area returns half the surface, which measures how often a query meets the box.
func (b bounds) area() float64 {
	size := b.high.Sub(b.low)
	return size.Dot(vec{X: size.Y, Y: size.Z, Z: size.X})
}

// reaches reports whether the box comes within a distance of a plane's half-space.
func (b *bounds) reaches(p *solid, distance float64) bool {
	middle, half := b.low.Add(b.high).Scale(0.5), b.high.Sub(b.low).Scale(0.5)
	return middle.Sub(p.centre).Dot(p.axes[2])-half.Dot(absolute(p.axes[2])) <= distance
}
