package draw

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/g3n/engine/gls"
	"github.com/g3n/engine/math32"
	"github.com/g3n/engine/renderer"

	"github.com/pergola-sim/pergola/render/internal/scene"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

//go:embed shaders/*.glsl
var shaderFiles embed.FS

// variant names a program, and the parts of the surface shader that it has.
// Software OpenGL pays for every part on every pixel, used or not.
type variant struct {
	name                    string
	lamp, shadow, soft, fog bool
	needs
}

// needs is what a program must be able to do for an item.
type needs struct {
	features scene.Features
	// traced is the kind of shape whose hull is drawn, if one is.
	traced sdf.Shape
}

// parameters returns how many of a light's parameters the variant reads.
func (v variant) parameters() int {
	switch {
	case v.lamp:
		return lampParameters
	case v.shadow:
		return sunParameters
	}
	return 0
}

// programs compiles each variant with g3n's shader manager when it is first
// needed, and sets the uniforms of the one in use.
type programs struct {
	gls     *gls.GLS
	manager *renderer.Shaman
	built   map[variant]*gls.Program
	// variant and current are the program in use.
	variant variant
	current *gls.Program
	// matrix is memory for a uniform, which would otherwise be allocated at each call into C.
	matrix math32.Matrix4
}

func newPrograms(state *gls.GLS) (*programs, error) {
	manager := renderer.NewShaman(state)
	err := fs.WalkDir(shaderFiles, "shaders", func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		source, err := shaderFiles.ReadFile(path)
		name := strings.TrimSuffix(file.Name(), ".glsl")
		manager.AddChunk(name, string(source))
		manager.AddShader(name, string(source))
		if program, ok := strings.CutSuffix(name, "_vertex"); ok {
			manager.AddProgram(program, name, program+"_fragment")
		}
		return err
	})
	return &programs{gls: state, manager: manager, built: make(map[variant]*gls.Program)}, err
}

func (p *programs) use(v variant) error {
	if p.built[v] == nil {
		program, err := p.manager.GenProgram(&renderer.ShaderSpecs{Name: v.name, Defines: v.defines()})
		if err != nil {
			// After the driver's first message, g3n lists the whole source.
			cause, _, _ := strings.Cut(err.Error(), "\n")
			return fmt.Errorf("the OpenGL driver refused the %s shader: %s", v.name, cause)
		}
		p.built[v] = program
	}
	p.variant, p.current = v, p.built[v]
	p.gls.UseProgram(p.current)
	return nil
}

func (v variant) defines() gls.ShaderDefines {
	defines := gls.ShaderDefines{"PARAMETERS": strconv.Itoa(v.parameters()), "LAYERS": strconv.Itoa(v.features.Layers)}
	switches := map[string]bool{
		"LAMP": v.lamp, "SHADOW": v.shadow, "SOFT": v.soft, "FOG": v.fog,
		"TEXTURED": v.features != scene.Features{}, "CUTOUT": v.features.Cutout,
		"TRACED": v.traced != "", "SPHERE": v.traced == sdf.Sphere,
	}
	for role, has := range v.features.Maps {
		switches["HAS_"+scene.MapNames[role]] = has
	}
	for name, on := range switches {
		if on {
			defines[name] = "1"
		}
	}
	return defines
}

func (p *programs) location(name string) int32 { return p.current.GetUniformLocation(name) }

func (p *programs) setInt(name string, value int32) { p.gls.Uniform1i(p.location(name), value) }

func (p *programs) setFloat(name string, value float64) {
	p.gls.Uniform1f(p.location(name), float32(value))
}

func (p *programs) setPair(name string, x, y float64) {
	p.gls.Uniform2f(p.location(name), float32(x), float32(y))
}

func (p *programs) setVector(name string, v spatial.Vec3) {
	p.gls.Uniform3f(p.location(name), float32(v.X), float32(v.Y), float32(v.Z))
}

func (p *programs) setQuad(name string, v math32.Vector4) {
	p.gls.Uniform4f(p.location(name), v.X, v.Y, v.Z, v.W)
}

func (p *programs) setColor(name string, c math32.Color) {
	p.gls.Uniform3f(p.location(name), c.R, c.G, c.B)
}

func (p *programs) setMatrix3(name string, m spatial.Mat3) {
	for i, row := range [...]spatial.Vec3{m.X, m.Y, m.Z} {
		p.matrix[i], p.matrix[3+i], p.matrix[6+i] = float32(row.X), float32(row.Y), float32(row.Z)
	}
	p.gls.UniformMatrix3fv(p.location(name), 1, false, &p.matrix[0])
}

// setView sets the uniforms that place vertices.
func (p *programs) setView(v *view) {
	p.matrix = v.viewProjection
	p.gls.UniformMatrix4fv(p.location("ViewProjection"), 1, false, &p.matrix[0])
	p.setVector("Eye", v.eye)
	p.setVector("ParallelRays", v.parallelRays)
	if p.variant.traced != "" {
		p.setPair("DepthRange", v.depthRange[0], v.depthRange[1])
	}
}
