package collide

// tree is a hierarchy of bounds, kept balanced by height so that shapes added in any
// order, or all in one place, cost a logarithm each. Node 0 stands for none, which
// makes the zero value an empty tree.
type tree struct {
	nodes      []node
	root, free int32
}

type node struct {
	bounds bounds
	// parent is the next free node while this one is not in use.
	parent   int32
	children [2]int32
	// height is zero for a leaf.
	height int32
	id     ID
	// nudges counts the moves of a leaf since it last looked for its place.
	nudges int32
}

func (t *tree) allocate(n node) int32 {
	if t.free == 0 {
		if len(t.nodes) == 0 {
			t.nodes = append(t.nodes, node{})
		}
		t.nodes = append(t.nodes, n)
		return int32(len(t.nodes) - 1)
	}
	i := t.free
	t.free, t.nodes[i] = t.nodes[i].parent, n
	return i
}

func (t *tree) release(i int32) { t.nodes[i].parent, t.free = t.free, i }

// insert adds a leaf and returns it.
func (t *tree) insert(id ID, b bounds) int32 {
	leaf := t.allocate(node{bounds: b, id: id})
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	sibling := t.nearestLeaf(&b)
	joint := t.allocate(node{})
	t.replace(sibling, joint)
	t.adopt(joint, 0, sibling)
	t.adopt(joint, 1, leaf)
	t.repair(joint)
	return leaf
}

// mostNudges keeps shapes that travel together from stretching the nodes above them for long.
const mostNudges = 8

// move gives a leaf new bounds, and returns it or its successor. After a short way
// it mostly still belongs where it hangs, which spares the walk from the root.
func (t *tree) move(leaf int32, b bounds) int32 {
	n := &t.nodes[leaf]
	if n.nudges == mostNudges || !n.bounds.overlaps(&b) {
		id := n.id
		t.remove(leaf)
		return t.insert(id, b)
	}
	n.bounds = b
	n.nudges++
	for i := n.parent; i != 0; i = t.nodes[i].parent {
		before := t.nodes[i].bounds
		if t.refit(i); t.nodes[i].bounds == before {
			break
		}
	}
	return leaf
}

// nearestLeaf walks down to the leaf beside which b adds the least area.
func (t *tree) nearestLeaf(b *bounds) int32 {
	i := t.root
	for t.nodes[i].height > 0 {
		var growth, area [2]float64
		for side, child := range t.nodes[i].children {
			n := &t.nodes[child]
			area[side] = n.bounds.union(b).area()
			growth[side] = area[side] - n.bounds.area()
		}
		side := 0
		if growth[1] < growth[0] || growth[1] == growth[0] && area[1] < area[0] {
			side = 1
		}
		i = t.nodes[i].children[side]
	}
	return i
}

func (t *tree) remove(leaf int32) {
	joint := t.nodes[leaf].parent
	t.release(leaf)
	if joint == 0 {
		t.root = 0
		return
	}
	sibling := t.nodes[joint].children[1-t.sideOf(joint, leaf)]
	t.replace(joint, sibling)
	t.release(joint)
	t.repair(t.nodes[sibling].parent)
}

func (t *tree) sideOf(parent, child int32) int {
	if t.nodes[parent].children[0] == child {
		return 0
	}
	return 1
}

func (t *tree) adopt(parent int32, side int, child int32) {
	t.nodes[parent].children[side], t.nodes[child].parent = child, parent
}

// replace hangs a node where an old one hangs.
func (t *tree) replace(old, with int32) {
	if parent := t.nodes[old].parent; parent != 0 {
		t.adopt(parent, t.sideOf(parent, old), with)
		return
	}
	t.root, t.nodes[with].parent = with, 0
}

// repair balances and refits a node, and those above it for as long as any changes.
func (t *tree) repair(i int32) {
	for changed := true; i != 0 && changed; i = t.nodes[i].parent {
		n := &t.nodes[i]
		low, high, height := n.bounds.low, n.bounds.high, n.height
		t.rotate(i)
		t.refit(i)
		changed = n.bounds.low != low || n.bounds.high != high || n.height != height
	}
}

func (t *tree) refit(i int32) {
	n := &t.nodes[i]
	left, right := &t.nodes[n.children[0]], &t.nodes[n.children[1]]
	n.bounds, n.height = left.bounds.union(&right.bounds), 1+max(left.height, right.height)
}

// heightSlack is how much taller than its sibling a node may be. Some slack leaves
// room to group shapes by where they are.
const heightSlack = 3

// rotate swaps a child of a node with one of the other child's children, if that
// restores the balance or shrinks the other child.
func (t *tree) rotate(i int32) {
	bestGain, bestSide, bestNephew := 0.0, -1, 0
	for side, child := range t.nodes[i].children {
		down, other := &t.nodes[child], &t.nodes[t.nodes[i].children[1-side]]
		if other.height == 0 {
			continue
		}
		for nephew, index := range other.children {
			up, stays := &t.nodes[index], &t.nodes[other.children[1-nephew]]
			if other.height > down.height+heightSlack && up.height >= stays.height {
				t.swap(i, side, nephew)
				return
			}
			balanced := 1+max(down.height, stays.height) <= up.height+heightSlack &&
				max(down.height-stays.height, stays.height-down.height) <= heightSlack
			if gain := other.bounds.area() - down.bounds.union(&stays.bounds).area(); balanced && gain > bestGain {
				bestGain, bestSide, bestNephew = gain, side, nephew
			}
		}
	}
	if bestSide >= 0 {
		t.swap(i, bestSide, bestNephew)
	}
}

func (t *tree) swap(i int32, side, nephew int) {
	down, other := t.nodes[i].children[side], t.nodes[i].children[1-side]
	t.adopt(i, side, t.nodes[other].children[nephew])
	t.adopt(other, nephew, down)
	t.refit(other)
}

// overlapping appends the leaves under node i whose bounds overlap b.
func (t *tree) overlapping(i int32, b *bounds, found []ID) []ID {
	for i != 0 && t.nodes[i].bounds.overlaps(b) {
		n := &t.nodes[i]
		if n.height == 0 {
			return append(found, n.id)
		}
		found, i = t.overlapping(n.children[0], b, found), n.children[1]
	}
	return found
}
