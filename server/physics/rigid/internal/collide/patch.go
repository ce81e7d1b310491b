package collide

import (
	"math"
	"slices"
)

// patch gathers the candidates for a manifold.
type patch struct {
	points []Point
	// size scales the tolerances.
	size float64
}

func (p *patch) clear() { p.points = p.points[:0] }

// add gathers a point, or merges it with one that is very near. Among many points that
// search would cost more than it saves, and choosing passes over twins anyway.
func (p *patch) add(position vec, separation float64, feature uint32) {
	const few = 16
	if merge := mergeDistance * p.size; len(p.points) < few {
		for i := range p.points {
			if old := &p.points[i]; squared(old.Position.Sub(position)) < merge*merge {
				if separation < old.Separation {
					old.Position, old.Separation = position, separation
				}
				return
			}
		}
	}
	p.points = append(p.points, Point{})
	added := &p.points[len(p.points)-1]
	added.Position, added.Separation, added.Feature = position, separation, feature
}

func (p *patch) deepest() Point { return deepest(p.points) }

// dropBeyond removes the points whose separation is over a margin.
func (p *patch) dropBeyond(margin float64) {
	kept := 0
	for i := range p.points {
		if p.points[i].Separation <= margin {
			if kept < i {
				p.points[kept] = p.points[i]
			}
			kept++
		}
	}
	p.points = p.points[:kept]
}

// fill replaces a manifold by the patch, or by its best points if it has too many.
func (p *patch) fill(m *Manifold, normal vec, wheel bool) {
	if len(p.points) > MaxPoints {
		p.reduce(normal, m)
	}
	m.Normal, m.Count = normal, copy(m.Points[:], p.points)
	m.SharedFriction = wheel && m.Count == 2
}

// reduce keeps the deepest point and those that span the most area with it. The last
// manifold's points stay while they are nearly as good, or a resting body would rock
// between equal choices.
func (p *patch) reduce(normal vec, last *Manifold) {
	const keepArea = 0.8
	var found [MaxPoints]Point
	known := found[:0]
	for i := 0; i < len(p.points) && len(known) < MaxPoints && last.Count == MaxPoints; i++ {
		if point := &p.points[i]; last.has(point.Feature) {
			known = append(known, *point)
		}
	}
	fresh := choose(p.points, normal, p.size)
	if len(known) == MaxPoints {
		old := choose(known, normal, p.size)
		if old.count == MaxPoints && old.area >= keepArea*fresh.area && old.deepest <= fresh.deepest+float64(keepDepth*p.size) {
			p.points = append(p.points[:0], known...)
			return
		}
	}
	slices.Sort(fresh.indices[:fresh.count])
	for i, index := range fresh.indices[:fresh.count] {
		p.points[i] = p.points[index]
	}
	p.points = p.points[:fresh.count]
}

// choice is up to four points of a patch.
type choice struct {
	indices [MaxPoints]int
	corners [MaxPoints]vec
	count   int
	// area is doubled. deepest is the least separation of all the points on offer.
	area, deepest float64
}

// choose picks points greedily: the outermost of the deepest, the farthest from that,
// and then those that add the most area, or to a line its other end.
func choose(points []Point, normal vec, size float64) choice {
	c := choice{deepest: math.Inf(1)}
	var mean vec
	for i := range points {
		mean, c.deepest = mean.AddScaled(points[i].Position, 1/float64(len(points))), smaller(c.deepest, points[i].Separation)
	}
	merge := float64(mergeDistance * size)
	first, _ := farthest(points, mean, c.deepest+float64(keepDepth*size))
	c.take(points, first)
	second, length := farthest(points, c.corners[0], math.Inf(1))
	if length < merge {
		return c
	}
	c.take(points, second)
	for c.count < MaxPoints {
		best, gain := c.widest(points, normal)
		if gain < merge*length {
			break
		}
		c.take(points, best)
		c.area += gain
	}
	if c.count == 2 {
		if end, reach := farthest(points, c.corners[1], math.Inf(1)); reach > length+merge {
			c.take(points, end)
		}
	}
	return c
}

func (c *choice) take(points []Point, index int) {
	c.indices[c.count], c.corners[c.count] = index, points[index].Position
	c.count++
}

// farthest returns the point farthest from a place, of those with at most some separation.
func farthest(points []Point, from vec, separation float64) (index int, distance float64) {
	distance = -1
	for i := range points {
		if d := squared(points[i].Position.Sub(from)); d > distance && points[i].Separation <= separation {
			index, distance = i, d
		}
	}
	return index, math.Sqrt(distance)
}

// widest returns the point that adds the most area to two or three corners, and twice that area.
func (c *choice) widest(points []Point, normal vec) (index int, gain float64) {
	for i := range points {
		a, b := c.corners[0].Sub(points[i].Position), c.corners[1].Sub(points[i].Position)
		area := a.Cross(b).Dot(normal)
		if c.count == 3 {
			d := c.corners[2].Sub(points[i].Position)
			bd, da := b.Cross(d).Dot(normal), d.Cross(a).Dot(normal)
			area = (math.Abs(area) + math.Abs(bd) + math.Abs(da) - math.Abs(area+bd+da)) / 2
		}
		if math.Abs(area) > gain {
			index, gain = i, math.Abs(area)
		}
	}
	return index, gain
}
