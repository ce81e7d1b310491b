package mesh

import (
	"errors"
	"fmt"
)

// Register makes a copy of some triangles known as "name://" and the name, in place
// of any before. Parts without normals get flat ones; weights are left out.
func (m *Manager) Register(name string, parts ...Part) error {
	var r reading
	mesh := &Mesh{}
	for i, part := range parts {
		copied, err := r.copyPart(part)
		if err != nil {
			return fmt.Errorf("part %d of the mesh %q: %w", i, name, err)
		}
		mesh.Parts = append(mesh.Parts, copied)
	}
	if name == "" || len(parts) == 0 {
		return errors.New("a mesh needs a name and at least one part")
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.registered == nil {
		m.registered = map[string]*Mesh{}
	}
	m.registered[name] = mesh
	return nil
}

func (r *reading) copyPart(part Part) (Part, error) {
	if len(part.Indices) == 0 || len(part.Indices)%3 != 0 {
		return Part{}, fmt.Errorf("found %d indices, expected 3 for each triangle", len(part.Indices))
	}
	b := r.newBuilder(&pools{positions: part.Positions, normals: part.Normals, texCoords: part.TexCoords})
	if err := b.addTriangles(separate, len(part.Indices), func(i int) corner { return b.pools.vertex(int(part.Indices[i])) }); err != nil {
		return Part{}, err
	}
	b.part.Name = part.Name
	if part.Material != nil {
		material := *part.Material
		b.part.Material = &material
	}
	return b.part, nil
}

// vertex returns the corner that has one index into every pool that is not empty.
func (p *pools) vertex(index int) corner {
	c := corner{position: index, normal: absent, texCoord: absent}
	if len(p.normals) > 0 {
		c.normal = index
	}
	if len(p.texCoords) > 0 {
		c.texCoord = index
	}
	return c
}
