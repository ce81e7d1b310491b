package raycast

import (
	"math"
)

// tree is a hierarchy of boxes over numbered items. Parents come before their children.
type tree struct {
	nodes []node
	// items are in the order of the leaves.
	items []int32
}

// node is a leaf of count items from first on or, if count is zero, the parent of nodes first and first+1.
type node struct {
	box
	first, count int32
}

// build arranges the items that boxes bound, and keeps the memory of the last build.
func (t *tree) build(boxes []box, leafSize int32) {
	t.nodes, t.items = t.nodes[:0], t.items[:0]
	for i := range boxes {
		t.items = append(t.items, int32(i))
	}
	if len(boxes) > 0 {
		t.nodes = append(t.nodes, node{count: int32(len(boxes))})
		t.split(0, boxes, leafSize, 0)
		t.refit(boxes)
	}
}

func (t *tree) split(index int32, boxes []box, leafSize int32, depth int) {
	const deepest = 48 // below which items are halved as they lie, so that no input makes a chain
	n := t.nodes[index]
	if n.count <= leafSize {
		return
	}
	left := int32(0)
	if depth < deepest {
		left = partition(t.items[n.first:n.first+n.count], boxes)
	}
	if left == 0 || left == n.count {
		left = n.count / 2
	}
	child := int32(len(t.nodes))
	t.nodes[index] = node{first: child}
	t.nodes = append(t.nodes, node{first: n.first, count: left}, node{first: n.first + left, count: n.count - left})
	t.split(child, boxes, leafSize, depth+1)
	t.split(child+1, boxes, leafSize, depth+1)
}

const bins = 12

// partition parts items across their longest extent, where the two sides' areas times their
// counts are least, and returns how many come first. See Wald, "On fast construction of SAH-based BVHs".
func partition(items []int32, boxes []box) int32 {
	centres := emptyBox()
	for _, item := range items {
		centres.includePoint(boxes[item].centre())
	}
	var axis vec
	switch size := centres.high.Sub(centres.low); {
	case size.X >= size.Y && size.X >= size.Z:
		axis.X = bins / size.X
	case size.Y >= size.Z:
		axis.Y = bins / size.Y
	default:
		axis.Z = bins / size.Z
	}
	binOf := func(item int32) int {
		return int(lesser(bins-1, greater(0, boxes[item].centre().Sub(centres.low).Dot(axis))))
	}
	var contents [bins]bin
	for i := range contents {
		contents[i].box = emptyBox()
	}
	for _, item := range items {
		contents[binOf(item)].add(&bin{boxes[item], 1})
	}
	cut, left := cheapestCut(&contents), int32(0)
	for i, item := range items {
		if binOf(item) < cut {
			items[i], items[left] = items[left], item
			left++
		}
	}
	return left
}

type bin struct {
	box
	count float64
}

func (b *bin) add(other *bin) {
	b.include(&other.box)
	b.count += other.count
}

// cheapestCut returns the first bin of the second side, or zero if the items cannot be parted.
func cheapestCut(contents *[bins]bin) (cut int) {
	var costs [bins]float64
	side := bin{box: emptyBox()}
	for i := bins - 1; i > 0; i-- {
		side.add(&contents[i])
		costs[i] = float64(side.count * side.area())
	}
	side, least := bin{box: emptyBox()}, math.Inf(1)
	for i := 1; i < bins; i++ {
		side.add(&contents[i-1])
		// The cost of an empty side is a NaN, which is never the least.
		if cost := costs[i] + float64(side.count*side.area()); cost < least {
			cut, least = i, cost
		}
	}
	return cut
}

// refit follows items that have moved. It returns the sum of the nodes' sizes, which grows as the tree gets worse.
func (t *tree) refit(boxes []box) (cost float64) {
	for i := len(t.nodes) - 1; i >= 0; i-- {
		n := &t.nodes[i]
		n.box = emptyBox()
		if n.count == 0 {
			n.include(&t.nodes[n.first].box)
			n.include(&t.nodes[n.first+1].box)
		} else {
			for _, item := range t.items[n.first : n.first+n.count] {
				n.include(&boxes[item])
			}
		}
		cost += n.half().Length()
	}
	return cost
}
