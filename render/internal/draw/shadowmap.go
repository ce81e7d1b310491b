package draw

import "github.com/go-gl/gl/v3.3-core/gl"

// mapMargin is the texels kept free round each view in a shadow map, for the filter and its clearance.
const mapMargin = 10

// shadowMap is a depth texture that shaders compare against.
type shadowMap struct {
	width, height        int32
	texture, framebuffer uint32
}

// begin gives the map a size, clears it and makes it the one drawn on.
func (m *shadowMap) begin(width, height int32) error {
	if m.width != width || m.height != height {
		m.free()
		if err := m.allocate(width, height); err != nil {
			m.free()
			return err
		}
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, m.framebuffer)
	gl.Clear(gl.DEPTH_BUFFER_BIT)
	return nil
}

func (m *shadowMap) allocate(width, height int32) error {
	m.width, m.height = width, height
	gl.GenTextures(1, &m.texture)
	gl.BindTexture(gl.TEXTURE_2D, m.texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT32F, width, height, 0, gl.DEPTH_COMPONENT, gl.FLOAT, nil)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 0)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_FUNC, gl.GEQUAL)
	gl.GenFramebuffers(1, &m.framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, m.framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, m.texture, 0)
	withoutColor()
	return checkFramebuffer()
}

// bind offers the map to the surface shader.
func (m *shadowMap) bind(p *programs) {
	// Materials take the units from 0 up, and every driver has sixteen.
	const unit = 15
	p.gls.ActiveTexture(gl.TEXTURE0 + unit)
	p.gls.BindTexture(gl.TEXTURE_2D, m.texture)
	mode := int32(gl.NONE)
	if p.variant.soft {
		mode = gl.COMPARE_REF_TO_TEXTURE
	}
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, mode)
	p.setInt("ShadowMap", unit)
}

func (m *shadowMap) free() {
	gl.DeleteFramebuffers(1, &m.framebuffer)
	gl.DeleteTextures(1, &m.texture)
	*m = shadowMap{}
}
