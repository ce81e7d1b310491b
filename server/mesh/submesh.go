package mesh

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// selection is the parts of a mesh that have one name.
type selection struct {
	name   string
	center bool
}

type submeshes struct {
	mutex sync.Mutex
	made  map[selection]*Mesh
}

// MissingSubmeshError is for a sound mesh that has no part of the name asked for.
type MissingSubmeshError struct {
	name string
	// known holds the names that the mesh has, in order.
	known []string
}

func (e *MissingSubmeshError) Error() string {
	const mostListed = 10
	if nearest, ok := xmlfile.Nearest(e.name, e.known); ok {
		return fmt.Sprintf("there is no submesh %q; did you mean %q?", e.name, nearest)
	}
	if len(e.known) > mostListed {
		return fmt.Sprintf("there is no submesh %q; there are %q and %d more", e.name, e.known[:mostListed], len(e.known)-mostListed)
	}
	return fmt.Sprintf("there is no submesh %q; there are %q", e.name, e.known)
}

func (m *Mesh) submesh(s selection) (*Mesh, error) {
	m.submeshes.mutex.Lock()
	defer m.submeshes.mutex.Unlock()
	if known := m.submeshes.made[s]; known != nil {
		return known, nil
	}
	submesh, err := s.extract(m)
	if err != nil {
		return nil, err
	}
	if m.submeshes.made == nil {
		m.submeshes.made = map[selection]*Mesh{}
	}
	m.submeshes.made[s] = submesh
	return submesh, nil
}

func (s selection) extract(whole *Mesh) (*Mesh, error) {
	submesh := &Mesh{Problems: whole.Problems}
	var names []string
	for _, part := range whole.Parts {
		if names = append(names, part.Name); part.Name == s.name {
			part.Weights = nil
			submesh.Parts = append(submesh.Parts, part)
		}
	}
	if len(submesh.Parts) == 0 {
		slices.Sort(names)
		return nil, &MissingSubmeshError{name: s.name, known: slices.Compact(names)}
	}
	if s.center {
		low, high := submesh.Bounds()
		for i, part := range submesh.Parts {
			submesh.Parts[i] = part.transformed(translation(low.Add(high).Scale(-0.5)))
		}
	}
	return submesh, nil
}
