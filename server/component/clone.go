package component

import "github.com/pergola-sim/pergola/server/ecs"

// Clone copies an entity and all below it, as they now stand but at rest, to the
// same parent. The copy has the original's name: give it another.
func Clone(s *ecs.Store, original ecs.Entity) ecs.Entity {
	copies := map[ecs.Entity]ecs.Entity{}
	root := copyTree(s, original, s.Parent(original), copies)
	redirect := func(references ...*ecs.Entity) {
		for _, reference := range references {
			if copied, ok := copies[*reference]; ok {
				*reference = copied
			}
		}
	}
	for _, e := range copies {
		Velocity.Unset(s, e)
		if link, ok := CanonicalLink.Get(s, e); ok {
			redirect(&link)
			CanonicalLink.Set(s, e, link)
		}
		if joint, ok := Joint.Get(s, e); ok {
			redirect(&joint.Parent, &joint.Child, &joint.Leaders[0], &joint.Leaders[1], &joint.GearboxReference)
			Joint.Set(s, e, joint)
			JointState.Set(s, e, JointMotion{Position: JointState.Of(s, e).Position})
		}
	}
	return root
}

func copyTree(s *ecs.Store, original, parent ecs.Entity, copies map[ecs.Entity]ecs.Entity) ecs.Entity {
	e := s.Copy(original, parent)
	copies[original] = e
	for child := range s.Children(original) {
		copyTree(s, child, e, copies)
	}
	return e
}
