package mesh

import (
	"fmt"
	"slices"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// selection is the parts of a mesh that have one name.
type selection struct {
	whole  *Mesh
	name   string
	center bool
}

// MissingSubmeshError is for a sound mesh that has no part of the name asked for.
type MissingSubmeshError struct {
	Name string
	// Known holds the names that the mesh has, in order.
	Known []string
}

func (e *MissingSubmeshError) Error() string {
	const mostListed = 10
	if nearest, ok := xmlfile.Nearest(e.Name, e.Known); ok {
		return fmt.Sprintf("there is no submesh %q; did you mean %q?", e.Name, nearest)
	}
	if len(e.Known) > mostListed {
		return fmt.Sprintf("there is no submesh %q; there are %q and %d more", e.Name, e.Known[:mostListed], len(e.Known)-mostListed)
	}
	return fmt.Sprintf("there is no submesh %q; there are %q", e.Name, e.Known)
}

func (m *Manager) submesh(s selection) (*Mesh, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if known := m.submeshes[s]; known != nil {
		return known, nil
	}
	submesh, err := s.extract()
	if err != nil {
		return nil, err
	}
	if m.submeshes == nil {
		m.submeshes = map[selection]*Mesh{}
	}
	m.submeshes[s] = submesh
	return submesh, nil
}

func (s selection) extract() (*Mesh, error) {
	submesh := &Mesh{Problems: s.whole.Problems}
	var names []string
	for _, part := range s.whole.Parts {
		if names = append(names, part.Name); part.Name == s.name {
			part.Weights = nil
			submesh.Parts = append(submesh.Parts, part)
		}
	}
	if len(submesh.Parts) == 0 {
		slices.Sort(names)
		return nil, &MissingSubmeshError{Name: s.name, Known: slices.Compact(names)}
	}
	if s.center {
		low, high := submesh.Bounds()
		for i, part := range submesh.Parts {
			submesh.Parts[i] = part.transformed(translation(low.Add(high).Scale(-0.5)))
		}
	}
	return submesh, nil
}
