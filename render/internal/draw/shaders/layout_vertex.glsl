// This program draws nothing. See uploadGeometry in instances.go.
#include <vertex>

void main() {
	gl_Position = vec4(VertexPosition + VertexNormal + VertexTexcoord, 1.0);
}
