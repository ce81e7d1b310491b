package facet

import "math"

// Hulls are built on an integer lattice, where "does this face see that point" has an
// exact answer, so flat and collinear points cannot break them. latticeHalf is the
// largest coordinate for which the test fits in 64 bits.
const latticeHalf = 1 << 19

type site [3]int64

func (a site) sub(b site) site  { return site{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a site) dot(b site) int64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a site) cross(b site) site {
	return site{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// hullTriangle runs anticlockwise from outside. Edge i, from corner i to the next, has
// triangle across[i] on its other side.
type hullTriangle struct {
	corners, across [3]int32
	normal          site
	// outside holds the sites that wait for this triangle to be replaced.
	outside []int32
	gone    bool
}

// wrapping is the state of Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
type wrapping struct {
	sites     []site
	triangles []hullTriangle
	// startingAt is scratch: the new triangle whose horizon edge starts at a site.
	startingAt []int32
}

// wrap returns the triangles of the convex hull, or none if the sites lie in a plane.
func wrap(sites []site) []hullTriangle {
	w := wrapping{sites: sites, startingAt: make([]int32, len(sites))}
	if !w.start() {
		return nil
	}
	// Each expansion adds triangles to the end of the list, and uses up a site.
	for next := int32(0); int(next) < len(w.triangles); next++ {
		if t := &w.triangles[next]; !t.gone && len(t.outside) > 0 {
			w.expand(next)
		}
	}
	var kept []hullTriangle
	renumbered := make([]int32, len(w.triangles))
	for i, t := range w.triangles {
		if !t.gone {
			renumbered[i], kept = int32(len(kept)), append(kept, t)
		}
	}
	for i := range kept {
		for k, old := range kept[i].across {
			kept[i].across[k] = renumbered[old]
		}
	}
	return kept
}

// best returns the site with the highest score, and that score.
func (w *wrapping) best(score func(site) int64) (index int32, highest int64) {
	highest = math.MinInt64
	for i, s := range w.sites {
		if value := score(s); value > highest {
			index, highest = int32(i), value
		}
	}
	return index, highest
}

// start makes a first tetrahedron.
func (w *wrapping) start() bool {
	abs := func(x int64) int64 { return max(x, -x) }
	a, _ := w.best(func(s site) int64 { return s.dot(s) })
	origin := w.sites[a]
	b, _ := w.best(func(s site) int64 { return s.sub(origin).dot(s.sub(origin)) })
	along := w.sites[b].sub(origin)
	c, _ := w.best(func(s site) int64 {
		n := along.cross(s.sub(origin))
		return abs(n[0]) + abs(n[1]) + abs(n[2])
	})
	normal := along.cross(w.sites[c].sub(origin))
	d, height := w.best(func(s site) int64 { return abs(normal.dot(s.sub(origin))) })
	if height == 0 {
		return false
	}
	if normal.dot(w.sites[d].sub(origin)) > 0 {
		a, b = b, a
	}
	w.add([3]int32{a, b, c}, [3]int32{1, 2, 3})
	w.add([3]int32{b, a, d}, [3]int32{0, 3, 2})
	w.add([3]int32{c, b, d}, [3]int32{0, 1, 3})
	w.add([3]int32{a, c, d}, [3]int32{0, 2, 1})
	for i := range w.sites {
		w.assign(int32(i), 0)
	}
	return true
}

func (w *wrapping) add(corners, across [3]int32) {
	a := w.sites[corners[0]]
	normal := w.sites[corners[1]].sub(a).cross(w.sites[corners[2]].sub(a))
	w.triangles = append(w.triangles, hullTriangle{corners: corners, across: across, normal: normal})
}

func (w *wrapping) height(t *hullTriangle, point int32) int64 {
	return t.normal.dot(w.sites[point].sub(w.sites[t.corners[0]]))
}

// assign gives a site to the first triangle, from some index on, that sees it.
func (w *wrapping) assign(point int32, first int) {
	for i := first; i < len(w.triangles); i++ {
		if t := &w.triangles[i]; w.height(t, point) > 0 {
			t.outside = append(t.outside, point)
			return
		}
	}
}

// expand replaces the triangles that see a triangle's highest site by a fan from it.
func (w *wrapping) expand(index int32) {
	seed := &w.triangles[index]
	apex := seed.outside[0]
	for _, point := range seed.outside {
		if w.height(seed, point) > w.height(seed, apex) {
			apex = point
		}
	}
	seed.gone = true
	first, visible := len(w.triangles), []int32{index}
	for i := 0; i < len(visible); i++ {
		t := w.triangles[visible[i]]
		for k, next := range t.across {
			switch neighbour := &w.triangles[next]; {
			case neighbour.gone:
			case w.height(neighbour, apex) > 0:
				neighbour.gone, visible = true, append(visible, next)
			default:
				w.raise(t.corners[k], t.corners[(k+1)%3], apex, next)
			}
		}
	}
	for i := first; i < len(w.triangles); i++ {
		next := w.startingAt[w.triangles[i].corners[1]]
		w.triangles[i].across[1], w.triangles[next].across[2] = next, int32(i)
	}
	for _, gone := range visible {
		for _, point := range w.triangles[gone].outside {
			w.assign(point, first)
		}
		w.triangles[gone].outside = nil
	}
}

// raise adds the triangle from an edge of the horizon to the apex.
func (w *wrapping) raise(from, to, apex, behind int32) {
	index, t := int32(len(w.triangles)), &w.triangles[behind]
	for k, corner := range t.corners {
		if corner == to {
			t.across[k] = index
		}
	}
	w.startingAt[from] = index
	w.add([3]int32{from, to, apex}, [3]int32{behind})
}
