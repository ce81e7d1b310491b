package mesh

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// mapping returns the use of a texture whose coordinates the part gets, as it has only one set.
func (m *gltfMaterial) mapping() gltfTextureUse {
	pbr := m.PBRMetallicRoughness
	return *cmp.Or(pbr.BaseColorTexture, m.NormalTexture, pbr.MetallicRoughnessTexture, m.EmissiveTexture, &gltfTextureUse{})
}

func (g *gltf) material(index int, source *gltfMaterial) *Material {
	if known := g.materials[index]; known != nil {
		return known
	}
	pbr, glow := source.PBRMetallicRoughness, source.EmissiveFactor
	base := valueOr(pbr.BaseColorFactor, [4]float64{1, 1, 1, 1})
	texture := func(use *gltfTextureUse) *Texture { return g.textureOf(use, source.mapping().TexCoord) }
	m := newMaterial()
	m.Ambient, m.Diffuse, m.Emissive = rgba(base[0], base[1], base[2], 1), rgba(base[0], base[1], base[2], 1), rgba(glow[0], glow[1], glow[2], 1)
	m.Lighting, m.DoubleSided = source.Extensions.Unlit == nil, source.DoubleSided
	m.PBR, m.Metalness, m.Roughness = true, unit(valueOr(pbr.MetallicFactor, 1)), unit(valueOr(pbr.RoughnessFactor, 1))
	m.AlbedoMap, m.NormalMap = texture(pbr.BaseColorTexture), texture(source.NormalTexture)
	m.EmissiveMap, m.RoughnessMap = texture(source.EmissiveTexture), texture(pbr.MetallicRoughnessTexture)
	m.MetalnessMap = m.RoughnessMap
	if source.OcclusionTexture != nil {
		g.report(g.line(0).Notef("occlusion textures are ignored"))
	}
	if source.Extensions.Glossy != nil {
		g.report(g.line(0).Warningf("KHR_materials_pbrSpecularGlossiness is not loaded").Advise("export the materials with metal and roughness"))
	}
	switch source.AlphaMode {
	case "MASK":
		m.AlphaCutoff = unit(valueOr(source.AlphaCutoff, halfAlpha))
	case "BLEND":
		m.Diffuse.A, m.AlphaCutoff = unit(base[3]), halfAlpha
	}
	m.Diffuse.A *= 1 - unit(source.Extensions.Transmission.TransmissionFactor)
	g.materials[index] = m
	return m
}

// textureOf returns nil if there is no use, or once it has reported a fault.
func (g *gltf) textureOf(use *gltfTextureUse, coordinates int) *Texture {
	if use == nil {
		return nil
	}
	if use.TexCoord != coordinates {
		g.report(g.line(0).Warningf("texture %d is not loaded: it needs a second set of texture coordinates", use.Index))
		return nil
	}
	source, err := entry(g.file.Textures, use.Index, "texture")
	if err == nil && source.Source == nil {
		err = unsupportedError("it has no PNG or JPEG picture")
	}
	var texture *Texture
	if err == nil {
		texture, err = g.image(*source.Source)
	}
	g.reportTexture(g.line(0), err)
	return texture
}

func (g *gltf) image(index int) (*Texture, error) {
	if texture, known := g.images[index]; known {
		return texture, nil
	}
	image, err := entry(g.file.Images, index, "image")
	var data []byte
	switch {
	case err != nil:
	case image.BufferView != nil:
		data, _, err = g.view(*image.BufferView)
	case strings.HasPrefix(image.URI, "data:"):
		data, err = g.buffer(image.URI)
	default:
		g.images[index] = g.texture(g.line(0), image.URI, filepath.Dir(g.path))
		return g.images[index], nil
	}
	if err := cmp.Or(err, g.spend(int64(len(data)/8))); err != nil {
		return nil, err
	}
	g.images[index] = g.embeddedTexture(slices.Clone(data)) // the copy lets the rest of the file go
	return g.images[index], nil
}
