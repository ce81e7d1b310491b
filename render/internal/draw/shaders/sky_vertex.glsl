// One triangle that covers the picture, on the far plane.
layout(location = 0) in vec3 VertexPosition;

// Turns (x, y, 1) of the picture into a direction in the world.
uniform mat3 Rays;
uniform float FarDepth;

out vec3 ray;

void main() {
	ray = Rays * VertexPosition;
	gl_Position = vec4(VertexPosition.xy, FarDepth, 1.0);
}
