package mesh

import (
	"cmp"
	"fmt"
	"slices"
)

// scene is a tree of nodes with parts at them, as COLLADA and glTF have it. Parts
// are copied into place only once their number is known to be within the limits.
type scene struct {
	// nodes has each parent before its children.
	nodes     []node
	instances []instance
	// The Joint of each track is, as yet, an index in nodes.
	animations []Animation
	// triangles and parts count every instance, and keys every track.
	triangles, parts, keys int
}

type node struct {
	name         string
	parent       int
	depth        int
	local, world Transform
	isBone       bool
}

// instance puts parts in the mesh.
type instance struct {
	parts     []Part
	placement Transform
	skin      *skin
}

// skin gives meaning to the joints of an instance's weights.
type skin struct {
	// bones are indices in the scene's nodes.
	bones []int
	// inverseBinds take the instance's vertices, before their placement, to each bone.
	inverseBinds []Transform
}

// addNode returns the new node's index. A root's parent is absent.
func (s *scene) addNode(name string, parent int, local Transform) (int, error) {
	n := node{name: name, parent: parent, local: local, world: local}
	if parent != absent {
		n.depth, n.world = s.nodes[parent].depth+1, s.nodes[parent].world.Mul(local)
	}
	switch {
	case n.depth > maxNodeDepth:
		return 0, fmt.Errorf("the node %q holds itself, or nodes are nested more than %d deep", name, maxNodeDepth)
	case len(s.nodes) == maxNodes:
		return 0, fmt.Errorf("the mesh has more than the limit of %d nodes", maxNodes)
	case !n.world.isFinite():
		return 0, fmt.Errorf("the transform of the node %q is not finite", name)
	}
	s.nodes = append(s.nodes, n)
	return len(s.nodes) - 1, nil
}

// addInstance names the parts, which must be the instance's own list.
func (s *scene) addInstance(name string, i instance) error {
	for p := range i.parts {
		i.parts[p].Name = name
		s.triangles += len(i.parts[p].Indices) / 3
	}
	if s.parts += max(1, len(i.parts)); s.parts > maxNodes {
		return fmt.Errorf("the mesh has more than the limit of %d parts", maxNodes)
	}
	if s.triangles > maxTriangles {
		return errTooManyTriangles
	}
	s.instances = append(s.instances, i)
	return nil
}

func (s *scene) countKeys(count int) error {
	if s.keys += count; s.keys > maxKeys {
		return fmt.Errorf("the animations have more than the limit of %d keys", maxKeys)
	}
	return nil
}

// flatten makes the mesh. The scene's unit of length is so many metres.
func (s *scene) flatten(metres float64) (*Mesh, error) {
	rig := s.newRig()
	mesh := &Mesh{}
	for _, i := range s.instances {
		joints := rig.bind(i)
		for _, part := range i.parts {
			if len(part.Indices) == 0 {
				continue
			}
			part = part.transformed(uniformScaling(metres).Mul(i.placement))
			part.Weights = renumber(part.Weights, joints)
			for _, position := range part.Positions {
				if err := checkPosition(position); err != nil {
					return nil, fmt.Errorf("in %q, %w", part.Name, err)
				}
			}
			mesh.Parts = append(mesh.Parts, part)
		}
	}
	var err error
	mesh.Skeleton, mesh.Animations, err = rig.finish(s.animations, metres)
	return mesh, err
}

// renumber returns weights whose joints are those of the skeleton and not of a skin.
func renumber(weights []Weights, joints []int) []Weights {
	if len(joints) == 0 {
		return nil
	}
	weights = slices.Clone(weights)
	for i := range weights {
		for k, joint := range weights[i].Joints {
			weights[i].Joints[k] = uint16(joints[joint])
		}
	}
	return weights
}

// influence is the pull of one of a skin's bones on a vertex.
type influence struct {
	bone   int
	weight float64
}

// strongest keeps the four strongest influences. A vertex with none follows the first bone.
func strongest(influences []influence) Weights {
	influences = slices.DeleteFunc(influences, func(i influence) bool { return !(i.weight > 0 && i.weight < maxCoordinate) })
	slices.SortStableFunc(influences, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
	weights := Weights{Shares: [4]float32{1}}
	influences = influences[:min(len(influences), len(weights.Joints))]
	var total float64
	for _, i := range influences {
		total += i.weight
	}
	for k, i := range influences {
		weights.Joints[k], weights.Shares[k] = uint16(i.bone), float32(i.weight/total)
	}
	return weights
}
