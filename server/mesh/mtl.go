package mesh

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/problem"
)

const maxLibraries = 64

// readLibraries reads an mtllib line: one name with spaces in it, or else several names.
func (o *objFile) readLibraries(place problem.Place, names []string) {
	folder := filepath.Dir(o.path)
	if whole := strings.Join(names, " "); o.findAsset(whole, folder) != "" {
		names = []string{whole}
	}
	for _, name := range names {
		if len(o.libraries) == maxLibraries || slices.Contains(o.libraries, name) {
			continue
		}
		o.libraries = append(o.libraries, name)
		path := o.findAsset(name, folder)
		if path == "" {
			o.report(place.Warningf("the materials of %q are not loaded: there is no such file beside the mesh", name))
			continue
		}
		data, err := readFile(path)
		if err == nil {
			err = o.readMTL(path, data)
		}
		if err != nil {
			o.report(place.Errorf("the materials cannot be read: %v", err))
		}
	}
}

// mtlMaterial is a material while it is being read.
type mtlMaterial struct {
	*Material
	reading *reading
	// dissolves is set by d, which outranks Tr. colored is set by a Kd that is not black, and glows by any Ke.
	dissolves, colored, glows bool
	// shift is added to the texture coordinates of the faces that use the material.
	shift [2]float64
}

func (o *objFile) readMTL(path string, data []byte) error {
	text, _ := charset.Decode(data)
	current := &mtlMaterial{Material: newMaterial(), reading: o.reading}
	return eachLine(path, text, func(place problem.Place, words []string) error {
		keyword := strings.ToLower(words[0])
		if keyword == "newmtl" && len(o.materials) < maxNodes {
			current = &mtlMaterial{Material: newMaterial(), reading: o.reading}
			o.materials[strings.Join(words[1:], " ")] = current
			return nil
		}
		o.checkSpelling(place, keyword, mtlWords)
		current.readMap(place, keyword, words[1:])
		err := current.readValue(place, keyword, withoutComment(words[1:]))
		if current.AlbedoMap != nil && !current.colored {
			current.Diffuse = rgba(1, 1, 1, current.Diffuse.A)
		}
		return err
	})
}

func (m *mtlMaterial) readValue(place problem.Place, keyword string, words []string) error {
	var v [3]float64
	switch keyword {
	case "ka", "kd", "ks", "ke":
		if len(words) == 1 {
			words = slices.Repeat(words, 3)
		}
		if err := parseNumbers(v[:], words); err != nil {
			return err
		}
	case "d", "tr", "ns", "pr", "pm":
		if err := parseNumbers(v[:1], words[max(0, len(words)-1):]); err != nil {
			return err
		}
	}
	if !allFinite(v[:]) {
		m.reading.report(place.Warningf("%s is ignored: found %.40q, expected finite numbers", keyword, strings.Join(words, " ")))
		return nil
	}
	switch color := rgba(v[0], v[1], v[2], 1); keyword {
	case "ka":
		m.Ambient = color
	case "kd":
		m.Diffuse, m.colored = rgba(v[0], v[1], v[2], m.Diffuse.A), color != grey(0)
	case "ks":
		m.Specular = color
	case "ke":
		m.Emissive, m.glows = color, true
	case "d":
		m.Diffuse.A, m.dissolves = unit(v[0]), true
	case "tr":
		if !m.dissolves {
			m.Diffuse.A = 1 - unit(v[0])
		}
	case "ns":
		m.Shininess = shininess(v[0])
	case "pr":
		m.usePBR().Roughness = unit(v[0])
	case "pm":
		m.usePBR().Metalness = unit(v[0])
	}
	return nil
}

// cover gives a part the material, once that has been read to its end.
func (m *mtlMaterial) cover(part *Part) {
	m.tintGlow()
	part.Material = m.Material
	for i, at := range part.TexCoords {
		part.TexCoords[i] = texCoord(float64(at[0])+m.shift[0], float64(at[1])+m.shift[1])
	}
}

func (m *mtlMaterial) usePBR() *Material {
	if !m.PBR {
		m.PBR, m.Roughness = true, 0.5
	}
	return m.Material
}

func (m *mtlMaterial) readMap(place problem.Place, keyword string, words []string) {
	texture := func() *Texture {
		name, placed := m.readMapOptions(place, words)
		if keyword == "map_kd" || m.AlbedoMap == nil {
			m.Repeat, m.shift = placed.repeat, placed.shift()
		}
		return m.reading.texture(place, name, filepath.Dir(place.File), filepath.Dir(m.reading.path))
	}
	switch keyword {
	case "map_kd":
		m.AlbedoMap = texture()
	case "map_d":
		m.AlphaCutoff = halfAlpha
	case "map_ke":
		if m.EmissiveMap = texture(); m.EmissiveMap != nil && !m.glows {
			m.Emissive = grey(1)
		}
	case "norm", "bump", "map_bump":
		m.NormalMap = texture()
	case "map_pr":
		m.RoughnessMap, m.usePBR().Roughness = texture(), 1
	case "map_pm":
		m.MetalnessMap, m.usePBR().Metalness = texture(), 1
	}
}
