package mesh

// Color has red, green, blue and alpha, each from 0 to 1.
type Color struct{ R, G, B, A float64 }

// Material says how a surface looks. It is comparable, so it can key a cache.
type Material struct {
	Ambient, Diffuse, Specular, Emissive Color
	// Shininess is the exponent of the highlight.
	Shininess   float64
	Lighting    bool
	DoubleSided bool
	// PBR is true if Metalness and Roughness are given.
	PBR                  bool
	Metalness, Roughness float64

	// Each map may be nil. AlbedoMap multiplies Ambient and Diffuse, and EmissiveMap
	// multiplies Emissive. LightMap is baked light, which adds to the ambient light.
	AlbedoMap, EmissiveMap, LightMap *Texture
	// NormalMap is in tangent space, with green towards the top of the picture.
	NormalMap *Texture
	// The green of RoughnessMap multiplies Roughness, and the blue of MetalnessMap
	// multiplies Metalness, so one picture may serve as both.
	RoughnessMap, MetalnessMap *Texture
	// Repeat multiplies the texture coordinates. Zero stands for one.
	Repeat [2]float64
	// The surface is cut away where the alpha of AlbedoMap is below AlphaCutoff.
	// Otherwise that alpha is ignored: only that of Diffuse blends.
	AlphaCutoff float64
}

func rgba(r, g, b, a float64) Color { return Color{unit(r), unit(g), unit(b), unit(a)} }
func grey(level float64) Color      { return Color{level, level, level, 1} }

// newMaterial returns Gazebo's values for what a mesh's material leaves out.
func newMaterial() *Material {
	return &Material{Ambient: grey(0.4), Diffuse: grey(0.5), Specular: grey(0), Emissive: grey(0), Lighting: true}
}

// halfAlpha is where a cut-out texture is cut, unless its file says.
const halfAlpha = 0.5

func shininess(exponent float64) float64 {
	const highest = 1024
	return unit(exponent/highest) * highest
}

// tintGlow makes the texture colour the material's glow too. Files from before PBR were
// drawn that way, and many that glow would otherwise be plain white.
func (m *Material) tintGlow() {
	if m.EmissiveMap == nil && max(m.Emissive.R, m.Emissive.G, m.Emissive.B) > 0 {
		m.EmissiveMap = m.AlbedoMap
	}
}
