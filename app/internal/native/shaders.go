package native

import (
	"fmt"
	"regexp"
	"sync"
	_ "unsafe" // for go:linkname
)

// These are the sources of Fyne's shaders. They are empty where it paints with OpenGL ES.
var (
	//go:linkname textureVertex fyne.io/fyne/v2/internal/painter/gl.shaderSimpleVert
	textureVertex []byte
	//go:linkname textureFragment fyne.io/fyne/v2/internal/painter/gl.shaderSimpleFrag
	textureFragment []byte
	//go:linkname rectangleVertex fyne.io/fyne/v2/internal/painter/gl.shaderRectangleVert
	rectangleVertex []byte
	//go:linkname rectangleFragment fyne.io/fyne/v2/internal/painter/gl.shaderRectangleFrag
	rectangleFragment []byte
	//go:linkname roundedFragment fyne.io/fyne/v2/internal/painter/gl.shaderRoundrectangleFrag
	roundedFragment []byte
)

// quickenShaders has Fyne's pixels read no uniforms. Mesa's software renderer loads each anew
// for every pixel, which is most of the cost of a window, while a varying is nearly free.
var quickenShaders = sync.OnceFunc(func() {
	relayUniforms(&textureVertex, &textureFragment)
	relayUniforms(&rectangleVertex, &rectangleFragment, &roundedFragment)
})

var (
	uniformLine = regexp.MustCompile(`(?m)^uniform (float|vec[234]) (\w+);.*$`)
	mainLine    = regexp.MustCompile(`void main\(\) \{`)
)

// relayUniforms moves the uniforms of fragment shaders to their vertex shader, which hands them on.
func relayUniforms(vertex *[]byte, fragments ...*[]byte) {
	if !mainLine.Match(*vertex) {
		return
	}
	var declarations, assignments []byte
	relayed := map[string]bool{}
	for _, fragment := range fragments {
		for _, found := range uniformLine.FindAllSubmatch(*fragment, -1) {
			if kind, name := found[1], string(found[2]); !relayed[name] {
				relayed[name] = true
				declarations = fmt.Appendf(declarations, "uniform %[1]s %[2]s;\nvarying %[1]s relayed_%[2]s;\n", kind, name)
				assignments = fmt.Appendf(assignments, "\nrelayed_%[1]s = %[1]s;", name)
			}
		}
		*fragment = uniformLine.ReplaceAll(*fragment, []byte("varying $1 relayed_$2;\n#define $2 relayed_$2"))
	}
	*vertex = mainLine.ReplaceAll(*vertex, fmt.Appendf(declarations, "$0%s", assignments))
}
