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
