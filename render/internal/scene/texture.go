package scene

import (
	"cmp"
	"fmt"
	"image"

	"github.com/g3n/engine/gls"
	g3ntexture "github.com/g3n/engine/texture"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/problem"
)

type textureKey struct {
	// source is nil for a layer of a heightmap that has no picture.
	source *mesh.Texture
	role   role
	// layer keeps a picture apart in each place of a heightmap. g3n caches one place of a sampler array for a texture.
	layer int
}

// texture is a picture in one role, which becomes a g3n texture when it is first drawn.
type texture struct {
	textureKey
	users  int
	report problem.Reporter
	loaded *g3ntexture.Texture2D
}

// textures shares textures between finishes.
type textures struct {
	shared map[textureKey]*texture
	report problem.Reporter
}

func (all *textures) acquire(key textureKey) *texture {
	if all.shared[key] == nil {
		all.shared[key] = &texture{textureKey: key, report: all.report}
	}
	all.shared[key].users++
	return all.shared[key]
}

func (all *textures) release(t *texture) {
	if t.users--; t.users > 0 {
		return
	}
	if t.loaded != nil {
		t.loaded.Dispose()
	}
	delete(all.shared, t.textureKey)
}

func (t *texture) path() string {
	if t.source == nil {
		return ""
	}
	return t.source.Path()
}

func (t *texture) load(largest int) *g3ntexture.Texture2D {
	if t.loaded != nil {
		return t.loaded
	}
	picture, err := t.decode(largest)
	if err != nil && t.report != nil {
		t.report(problem.Place{}.Warningf("%v", err).Advise("the surface is drawn without this texture"))
	}
	if picture == nil {
		picture = t.role.neutral()
	}
	storage := gls.SRGB8_ALPHA8
	if t.role == normalMap || t.role == roughnessMap || t.role == metalnessMap {
		storage = gls.RGBA8 // These hold numbers, and not colours.
	}
	t.loaded = g3ntexture.NewTexture2DFromData(picture.Rect.Dx(), picture.Rect.Dy(), gls.RGBA, gls.UNSIGNED_BYTE, storage, packed(picture))
	t.loaded.SetUniformNames(MapNames[t.role], "")
	t.loaded.SetWrapS(gls.REPEAT)
	t.loaded.SetWrapT(gls.REPEAT)
	return t.loaded
}

func (t *texture) decode(largest int) (*image.NRGBA, error) {
	if t.source == nil {
		return nil, nil
	}
	picture, err := t.source.Image()
	if err != nil {
		return nil, err
	}
	if size := picture.Rect.Size(); picture.Rect.Empty() || max(size.X, size.Y) > largest {
		return nil, fmt.Errorf("%s is %dx%d, and this OpenGL driver takes 1 to %d a side", cmp.Or(t.path(), "a texture"), size.X, size.Y, largest)
	}
	return picture, nil
}

// neutral returns a picture that changes nothing in a role or, for a heightmap, is bare earth.
func (use role) neutral() *image.NRGBA {
	pixel := []byte{255, 255, 255, 255}
	switch use {
	case normalMap:
		pixel[0], pixel[1] = 128, 128
	case lightMap:
		clear(pixel)
	case layerMap:
		copy(pixel, []byte{150, 140, 120})
	default:
	}
	return &image.NRGBA{Pix: pixel, Stride: len(pixel), Rect: image.Rect(0, 0, 1, 1)}
}

// packed returns a picture's pixels with no gap between the rows.
func packed(picture *image.NRGBA) []byte {
	width := 4 * picture.Rect.Dx()
	if picture.Stride == width {
		return picture.Pix
	}
	var pixels []byte
	for row := range picture.Rect.Dy() {
		pixels = append(pixels, picture.Pix[row*picture.Stride:][:width]...)
	}
	return pixels
}
