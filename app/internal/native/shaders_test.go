package native

import (
	"strings"
	"testing"
)

func TestRelayedUniformsAreDeclaredOnceAndHandedOn(t *testing.T) {
	vertex := []byte("#version 110\nvoid main() {\n}")
	first := []byte("uniform sampler2D tex;\nuniform vec2 size; // pixels\n")
	second := []byte("uniform vec2 size;\nuniform float width;\n")
	relayUniforms(&vertex, &first, &second)
	want := "#version 110\nuniform vec2 size;\nvarying vec2 relayed_size;\nuniform float width;\nvarying float relayed_width;\n" +
		"void main() {\nrelayed_size = size;\nrelayed_width = width;\n}"
	if string(vertex) != want {
		t.Errorf("the vertex shader is\n%s", vertex)
	}
	if want := "uniform sampler2D tex;\nvarying vec2 relayed_size;\n#define size relayed_size\n"; string(first) != want {
		t.Errorf("the first fragment shader is\n%s", first)
	}
	if strings.Contains(string(second), "uniform") {
		t.Errorf("the second fragment shader is\n%s", second)
	}
}
