package mesh

// gltfFile holds as much of glTF 2.0 as Pergola uses. Its fields have the names of
// the format's keys; an index that may be left out is a pointer.
type gltfFile struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              int
	Scenes             []struct{ Nodes []int }
	Nodes              []gltfNode
	Meshes             []gltfMesh
	Materials          []gltfMaterial
	Textures           []struct{ Source *int }
	Images             []gltfImage
	Skins              []gltfSkin
	Animations         []gltfAnimation
	Accessors          []gltfAccessor
	BufferViews        []gltfView
	Buffers            []struct{ URI string }
}

type gltfNode struct {
	Name               string
	Children           []int
	Mesh, Skin         *int
	Matrix             *[16]float64
	Translation, Scale *[3]float64
	Rotation           *[4]float64
}

type gltfMesh struct {
	Name       string
	Primitives []gltfPrimitive
}

type gltfPrimitive struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
}

type gltfMaterial struct {
	PBRMetallicRoughness struct {
		BaseColorFactor                            *[4]float64
		MetallicFactor, RoughnessFactor            *float64
		BaseColorTexture, MetallicRoughnessTexture *gltfTextureUse
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *gltfTextureUse

	EmissiveFactor [3]float64
	AlphaMode      string
	AlphaCutoff    *float64
	DoubleSided    bool
	Extensions     struct {
		Glossy       *struct{}                            `json:"KHR_materials_pbrSpecularGlossiness"`
		Unlit        *struct{}                            `json:"KHR_materials_unlit"`
		Transmission struct{ TransmissionFactor float64 } `json:"KHR_materials_transmission"`
	}
}

type gltfTextureUse struct {
	Index, TexCoord int
	Extensions      struct {
		Transform struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
		} `json:"KHR_texture_transform"`
	}
}

type gltfImage struct {
	URI        string
	BufferView *int
}

type gltfSkin struct {
	Joints              []int
	InverseBindMatrices *int
}

type gltfAnimation struct {
	Name     string
	Channels []struct {
		Sampler int
		Target  struct {
			Node *int
			Path string
		}
	}
	Samplers []gltfSampler
}

type gltfSampler struct {
	Input, Output int
	Interpolation string
}

// gltfRun is numbers of one type in a buffer view.
type gltfRun struct {
	BufferView    *int
	ByteOffset    uint32
	ComponentType int
	Normalized    bool
}

type gltfAccessor struct {
	gltfRun
	Count  uint32
	Type   string
	Sparse *struct {
		Count           uint32
		Indices, Values gltfRun
	}
}

type gltfView struct {
	Buffer                 int
	ByteOffset, ByteLength uint32
	ByteStride             uint8
}

// valueOr returns what a pointer points to, or the format's default.
func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}
