package collide

import "slices"

// Every triangle may defer to a neighbour: by round-off at a corner, or where a shape has
// dipped into one by as much as the triangles are wide. The contact must not be lost then.

// offerRescue remembers the best of the contacts that were turned down. For an overlap
// that is the shortest way out along a face's normal or one of the last step's.
func (sq *surfaceQuery) offerRescue(faceNormal vec) {
	point := sq.manifold.deepest()
	point.Feature = featureWitness
	if point.Separation > 0 {
		if sq.nearest.normal == (vec{}) || point.Separation < sq.nearest.Separation {
			sq.nearest = touch{Point: point, normal: sq.manifold.Normal, face: noFace}
		}
		return
	}
	try := func(normal vec) {
		point.Separation = separation(&sq.plate.solid, sq.b, normal)
		if point.Separation > -seamDepth*sq.size && (sq.wayOut.normal == vec{} || point.Separation > sq.wayOut.Separation) {
			sq.wayOut = touch{Point: point, normal: normal, face: noFace}
		}
	}
	try(faceNormal)
	for each := sq.pair; each != nil; each = each.More {
		if each.Manifold.Count > 0 {
			try(each.Manifold.Normal)
		}
	}
}

func (sq *surfaceQuery) addRescue() {
	pressed := func(t touch) bool { return t.Separation <= depthTolerance*sq.size }
	switch {
	case sq.wayOut.normal != vec{} && !slices.ContainsFunc(sq.touches, pressed):
		sq.touches = append(sq.touches, sq.wayOut)
	case sq.nearest.normal != vec{} && len(sq.touches) == 0:
		sq.touches = append(sq.touches, sq.nearest)
	}
}
