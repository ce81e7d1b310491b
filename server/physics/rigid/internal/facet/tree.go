package facet

// LeafFaces is the most triangles that a leaf holds.
const LeafFaces = 4

// Node is a box in a mesh's tree. A leaf holds Count triangles from First on. Any other
// node has a Count of zero, and its children are the next node and node First.
type Node struct {
	Box
	First, Count int32
}

// Nodes returns the tree, root first, to be read only.
func (m *Mesh) Nodes() []Node { return m.nodes }

// buildTree puts the faces in the order of the leaves.
func (m *Mesh) buildTree() {
	centres := make([]vec, len(m.faces))
	for i := range m.faces {
		a, b, c := m.corners(&m.faces[i])
		centres[i] = a.Add(b).Add(c)
	}
	m.nodes = make([]Node, 0, len(m.faces)*2/3+1)
	m.split(centres, 0, len(m.faces), 0)
}

// split adds the node for some faces, and all below it.
func (m *Mesh) split(centres []vec, first, end, depth int) Box {
	index, bounds := len(m.nodes), emptyBox()
	m.nodes = append(m.nodes, Node{First: int32(first), Count: int32(end - first)})
	if end-first <= LeafFaces {
		for _, f := range m.faces[first:end] {
			for _, v := range f.vertices {
				bounds.include(m.vertices[v])
			}
		}
	} else {
		middle := m.partition(centres, first, end, depth)
		bounds = m.split(centres, first, middle, depth+1)
		m.nodes[index] = Node{First: int32(len(m.nodes))}
		right := m.split(centres, middle, end, depth+1)
		bounds.include(right.Low)
		bounds.include(right.High)
	}
	m.nodes[index].Box = bounds
	return bounds
}

// partition parts some faces at the middle of their longest extent. Where that parts
// nothing, or the tree is getting deep, it halves them as they lie.
func (m *Mesh) partition(centres []vec, first, end, depth int) int {
	const deepest = 40
	bounds := emptyBox()
	for _, c := range centres[first:end] {
		bounds.include(c)
	}
	axis := vec{X: 1}
	switch size := bounds.Half(); {
	case size.Z > size.X && size.Z > size.Y:
		axis = vec{Z: 1}
	case size.Y > size.X:
		axis = vec{Y: 1}
	}
	limit, middle := bounds.Middle().Dot(axis), first
	for i := first; i < end; i++ {
		if centres[i].Dot(axis) < limit {
			centres[i], centres[middle] = centres[middle], centres[i]
			m.faces[i], m.faces[middle] = m.faces[middle], m.faces[i]
			middle++
		}
	}
	if middle == first || middle == end || depth > deepest {
		return (first + end) / 2
	}
	return middle
}

// Near implements [Surface].
func (m *Mesh) Near(r *Region, found []int32) []int32 { return m.near(0, r, found) }

func (m *Mesh) near(index int32, r *Region, found []int32) []int32 {
	n := &m.nodes[index]
	switch {
	case !r.reachesBox(&n.Box):
		return found
	case n.Count == 0:
		return m.near(n.First, r, m.near(index+1, r, found))
	}
	for id := n.First; id < n.First+n.Count; id++ {
		if r.reachesTriangle(m.corners(&m.faces[id])) {
			found = append(found, id)
		}
	}
	return found
}

// Reaches implements [Surface].
func (m *Mesh) Reaches(r *Region) bool { return m.reaches(0, r) }

func (m *Mesh) reaches(index int32, r *Region) bool {
	n := &m.nodes[index]
	if n.Count == 0 {
		return r.reachesBox(&n.Box) && (m.reaches(index+1, r) || m.reaches(n.First, r))
	}
	var found [LeafFaces]int32
	return len(m.near(index, r, found[:0])) > 0
}
