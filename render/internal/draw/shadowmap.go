package draw

import "github.com/go-gl/gl/v3.3-core/gl"

// shadowMap is a depth texture that shaders compare against: an array of layers,
// or a plain one if layers is 0.
type shadowMap struct {
	width, height, layers int32
	texture, framebuffer  uint32
}

func (m *shadowMap) target() uint32 {
	if m.layers > 0 {
		return gl.TEXTURE_2D_ARRAY
	}
	return gl.TEXTURE_2D
}

// resize reports whether the map was remade, and so lost its content.
func (m *shadowMap) resize(width, height, layers int32) bool {
	if m.width == width && m.height == height && m.layers == layers {
		return false
	}
	m.free()
	m.width, m.height, m.layers = width, height, layers
	gl.GenFramebuffers(1, &m.framebuffer)
	gl.GenTextures(1, &m.texture)
	target := m.target()
	gl.BindTexture(target, m.texture)
	if layers > 0 {
		gl.TexImage3D(target, 0, gl.DEPTH_COMPONENT32F, width, height, layers, 0, gl.DEPTH_COMPONENT, gl.FLOAT, nil)
	} else {
		gl.TexImage2D(target, 0, gl.DEPTH_COMPONENT32F, width, height, 0, gl.DEPTH_COMPONENT, gl.FLOAT, nil)
	}
	gl.TexParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(target, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	gl.TexParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
	gl.TexParameteri(target, gl.TEXTURE_COMPARE_FUNC, gl.LEQUAL)
	return true
}

// begin clears a layer and makes it the one drawn on.
func (m *shadowMap) begin(layer int32) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, m.framebuffer)
	if m.layers > 0 {
		gl.FramebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, m.texture, 0, layer)
	} else {
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, m.texture, 0)
	}
	withoutColor()
	if err := checkFramebuffer(); err != nil {
		m.free()
		return err
	}
	gl.Viewport(0, 0, m.width, m.height)
	gl.ClearDepth(1)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	return nil
}

// bind offers the map to shaders on a texture unit.
func (m *shadowMap) bind(unit uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(m.target(), m.texture)
}

func (m *shadowMap) free() {
	if m.texture != 0 {
		gl.DeleteFramebuffers(1, &m.framebuffer)
		gl.DeleteTextures(1, &m.texture)
	}
	*m = shadowMap{}
}
