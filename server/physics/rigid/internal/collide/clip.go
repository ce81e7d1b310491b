package collide

import "math"

// projection casts points along a direction onto a flat face. In its coordinates X
// and Y lie in the face, and Z is the length of the cast: the separation.
type projection struct {
	onto      *face
	direction vec
	// rise is the length of the cast for each metre of height over the face.
	rise    float64
	slack   float64
	feature uint32
	patch   *patch
}

// The low bits of a feature name a point within a pair of faces: its sort, plus the
// number of its corner, edge or end.
const (
	featureCorner = iota << 7
	featureEnter
	featureLeave
	featureArc
	featureCrossing
	featureRidge
	featureWitness
	// featureOfA marks the points that come from the outline of shape A.
	featureOfA = 1 << 10
)

// mix makes one feature of two numbers, leaving its low bits clear.
func mix(a, b uint32) uint32 { return (a*0x9e3779b1 + b*0x85ebca6b) &^ (2*featureOfA - 1) }

// cornerSigns goes round a rectangle.
var cornerSigns = [4][2]float64{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

func (p *projection) vector(d vec) vec {
	cast := float64(d.Dot(p.onto.normal) * p.rise)
	d = d.AddScaled(p.direction, -cast)
	return vec{X: d.Dot(p.onto.u), Y: d.Dot(p.onto.v), Z: cast}
}

func (p *projection) point(at vec) vec { return p.vector(at.Sub(p.onto.centre)) }

func (p *projection) add(at vec, feature int) {
	f := p.onto
	position := f.centre.AddScaled(f.u, at.X).AddScaled(f.v, at.Y).AddScaled(p.direction, at.Z/2)
	p.patch.add(position, at.Z, p.feature|uint32(feature))
}

// addIfOver adds a projected point if it lies over the face.
func (p *projection) addIfOver(at vec, feature int) bool {
	over := p.onto.holds(at, p.slack)
	if over {
		p.add(at, feature)
	}
	return over
}

// corners projects the corners of a face, adds those that lie over the target, and
// reports whether all do. A disc has four points of its rim for corners.
func (p *projection) corners(f *face, buffer *[]vec) bool {
	centre, at := p.point(f.centre), (*buffer)[:0]
	switch f.outline {
	case dot:
		at = append(at, centre)
	case line:
		u := p.vector(f.u.Scale(f.halfU))
		at = append(at, centre.Sub(u), centre.Add(u))
	case polygon:
		u, v := p.vector(f.u), p.vector(f.v)
		for _, corner := range f.polygon.Corners {
			at = append(at, centre.AddScaled(u, corner.X).AddScaled(v, corner.Y))
		}
	default:
		u, v := p.vector(f.u.Scale(f.halfU)), p.vector(f.v.Scale(f.halfV))
		if f.outline == disc {
			u, v = u.Sub(v).Scale(0.5), u.Add(v).Scale(0.5)
		}
		for _, sign := range cornerSigns {
			at = append(at, centre.AddScaled(u, sign[0]).AddScaled(v, sign[1]))
		}
	}
	all := true
	for i := range at {
		all = p.addIfOver(at[i], featureCorner+i) && all
	}
	*buffer = at
	return all
}

// edge adds the points at which an edge crosses the target's outline, and reports
// whether there were any.
func (p *projection) edge(start, end vec, index int) bool {
	step := end.Sub(start)
	enter, leave := p.onto.span(start, step, p.slack)
	if enter > leave {
		return false
	}
	if enter > 0 {
		p.add(start.AddScaled(step, enter), featureEnter+index)
	}
	if leave < 1 {
		p.add(start.AddScaled(step, leave), featureLeave+index)
	}
	return enter > 0 || leave < 1
}

// rim adds the point of a disc's rim that lies in a direction, if it is over the target.
func (p *projection) rim(f *face, direction vec, feature int) {
	if outward := flatten(direction, f.normal).Normalized(); outward != (vec{}) {
		p.addIfOver(p.point(f.centre.AddScaled(outward, f.halfU)), feature)
	}
}

// clip gathers the outline of the area in which a flat face and another face overlap,
// seen along the normal. The flat face is on A unless flipped is set.
func (q *query) clip(flat, other *face, normal vec, flipped bool, slack float64) {
	feature, flatSpoke, otherSpoke := mix(flat.id, other.id), &q.cache.spokes[0], &q.cache.spokes[1]
	if flipped {
		feature, flatSpoke, otherSpoke = mix(other.id, flat.id)|featureOfA, otherSpoke, flatSpoke
		normal = normal.Neg()
	}
	if other.outline == disc {
		other.aim(flat.normal.Neg(), rimTolerance*q.size, otherSpoke)
	}
	if flat.outline == disc && other.flat() {
		flat.aim(other.normal.Neg(), rimTolerance*q.size, flatSpoke)
	}
	q.patch.clear()
	down := projection{flat, normal, 1 / normal.Dot(flat.normal), slack, feature, &q.patch}
	if down.corners(other, &q.corners[0]) || other.outline == dot {
		return
	}
	if other.outline == line {
		down.edge(q.corners[0][0], q.corners[0][1], 0)
		return
	}
	up := projection{other, normal.Neg(), -1 / normal.Dot(other.normal), 0, feature ^ featureOfA, &q.patch}
	up.corners(flat, &q.corners[1])
	switch {
	case other.outline != disc:
		crossEdges(&down, &up, q.corners[0])
	case flat.outline != disc:
		crossEdges(&up, &down, q.corners[1])
	default:
		crossDiscs(&down, &up)
	}
}

// crossEdges adds the points at which a face's straight edges cross the outline of the
// face it is projected onto. Where they cut a disc, it adds the top of the arc.
func crossEdges(forth, back *projection, corners []vec) {
	for i := range corners {
		if forth.edge(corners[i], corners[(i+1)%len(corners)], i) && forth.onto.outline == disc {
			back.rim(forth.onto, back.onto.inward(i), featureArc+i)
		}
	}
}

// crossDiscs adds the four ends of the lens in which two discs overlap. It takes
// them for parallel; the tips are dropped if that is too far from the truth.
func crossDiscs(down, up *projection) {
	a, b := down.onto, up.onto
	between := b.centre.Sub(a.centre)
	down.rim(b, between.Neg(), featureArc)
	up.rim(a, between, featureArc)

	centre := down.point(b.centre)
	distance := hypot(centre.X, centre.Y)
	if distance <= math.Abs(a.halfU-b.halfU) || distance >= a.halfU+b.halfU {
		return
	}
	along := float64((distance + float64((a.halfU-b.halfU)*(a.halfU+b.halfU))/distance) / 2)
	across := math.Sqrt(larger(0, (a.halfU-along)*(a.halfU+along)))
	x := a.u.Scale(centre.X/distance).AddScaled(a.v, centre.Y/distance)
	middle, y := a.centre.AddScaled(x, along), a.normal.Cross(x)
	up.slack = down.slack
	up.addIfOver(up.point(middle.AddScaled(y, across)), featureCrossing)
	up.addIfOver(up.point(middle.AddScaled(y, -across)), featureCrossing+1)
}
