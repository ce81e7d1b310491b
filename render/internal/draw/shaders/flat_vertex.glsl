// The vertices are in the picture already. See Vertex in package flat.
layout(location = 0) in vec4 Clip;
layout(location = 1) in vec4 Color;
layout(location = 2) in vec4 Stroke;

out vec4 paint;
out vec4 stroke;

void main() {
	gl_Position = Clip;
	paint = vec4(Color.rgb * Color.a, Color.a);
	stroke = Stroke;
}
