package mesh

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// material returns what a <material> stands for, which is nil if there is none.
func (c *collada) material(e *element) *Material {
	material, known := c.materials[e]
	if use := e.Child("instance_effect"); !known && use != nil {
		if effect, err := c.follow(use, "url", "effect"); c.tolerate(use, err) {
			material = c.readEffect(effect)
		}
		c.materials[e] = material
	}
	return material
}

func (c *collada) readEffect(effect *element) *Material {
	technique := effect.Child("profile_COMMON").Child("technique")
	shader := cmp.Or(technique.Child("lambert"), technique.Child("phong"), technique.Child("blinn"), technique.Child("constant"))
	m := newMaterial()
	m.Ambient = c.readColor(shader.Child("ambient"), m.Ambient)
	m.Diffuse = c.readColor(shader.Child("diffuse"), m.Diffuse)
	m.Specular = c.readColor(shader.Child("specular"), m.Specular)
	m.Emissive = c.readColor(shader.Child("emission"), m.Emissive)
	m.Shininess = shininess(c.readFloat(shader.Child("shininess"), 0))
	if m.AlbedoMap = c.readTexture(effect, shader.Child("diffuse")); m.AlbedoMap != nil {
		m.Diffuse = grey(1)
	}
	for _, other := range []string{"ambient", "emission", "specular"} {
		if texture := shader.Child(other).Child("texture"); texture != nil {
			c.report(texture.Place().Notef("the <texture> of <%s> is ignored, as in Gazebo", other))
		}
	}
	m.tintGlow()
	c.readTransparency(shader, m)
	for _, holder := range []*element{effect, technique.Parent(), technique} {
		for _, extra := range holder.Children("extra") {
			flag := extra.Child("technique").Child("double_sided").Text()
			m.DoubleSided = m.DoubleSided || flag == "1" || strings.EqualFold(flag, "true")
		}
	}
	return m
}

// readTransparency, like Gazebo, leaves a material opaque unless <transparent> says
// how it is meant: exporters disagree on the default.
func (c *collada) readTransparency(shader *element, m *Material) {
	transparent := shader.Child("transparent")
	mode := attr(transparent, "opaque")
	if mode == "" {
		return
	}
	if transparent.Child("texture") != nil {
		m.AlphaCutoff, m.DoubleSided = halfAlpha, true
		return
	}
	if transparent.Child("color") == nil {
		return
	}
	color := c.readColor(transparent, grey(1))
	amount := color.A
	if strings.HasPrefix(mode, "RGB") {
		amount = 0.212671*color.R + 0.715160*color.G + 0.072169*color.B
	}
	amount = unit(amount * c.readFloat(shader.Child("transparency"), 1))
	if strings.HasSuffix(mode, "ZERO") {
		amount = 1 - amount
	}
	m.Diffuse.A *= amount
}

func (c *collada) readColor(holder *element, fallback Color) Color {
	v := c.readSetting(holder.Child("color"), 3)
	if v == nil {
		return fallback
	}
	return rgba(v[0], v[1], v[2], append(v[3:len(v):len(v)], 1)[0])
}

func (c *collada) readFloat(holder *element, fallback float64) float64 {
	if v := c.readSetting(holder.Child("float"), 1); v != nil {
		return v[0]
	}
	return fallback
}

// readSetting returns at least so many numbers, or nil if the element is missing or wrong.
func (c *collada) readSetting(e *element, least int) []float64 {
	if e == nil {
		return nil
	}
	values, err := c.numbers(e)
	if err != nil || len(values) < least || !allFinite(values) {
		c.report(e.Place().Warningf("<%s> is ignored: found %.40q, expected numbers", e.Name(), e.Text()))
		return nil
	}
	return values
}

// readTexture follows a <texture> through its sampler and its surface to an <image>.
// Some exporters skip either step.
func (c *collada) readTexture(effect, holder *element) *Texture {
	texture := holder.Child("texture")
	if texture == nil {
		return nil
	}
	profile := effect.Child("profile_COMMON")
	params := slices.Concat(profile.Children("newparam"), profile.Child("technique").Children("newparam"), effect.Children("newparam"))
	param := func(sid string) *element {
		if i := slices.IndexFunc(params, func(p *element) bool { return attr(p, "sid") == sid }); i >= 0 {
			return params[i]
		}
		return nil
	}
	name := attr(texture, "texture")
	sampler := param(name).Child("sampler2D")
	name = cmp.Or(sampler.Child("source").Text(), attr(sampler.Child("instance_image"), "url"), name)
	name = cmp.Or(param(name).Child("surface").Child("init_from").Text(), name)
	from := c.find("image", name, texture).Child("init_from")
	file := cmp.Or(from.Child("ref").Text(), from.Text())
	if file == "" {
		c.report(texture.Place().Warningf("the texture %q is not loaded: it leads to no <image> with a file", attr(texture, "texture")))
		return nil
	}
	return c.texture(from.Place(), file, filepath.Dir(c.path))
}
