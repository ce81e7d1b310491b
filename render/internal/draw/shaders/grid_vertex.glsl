// Each piece of a grid line is a strip on the ground, just wide enough to hold a smooth line.
uniform mat4 ViewProjection;
uniform vec3 Eye;
// The camera's axis if it is orthographic, or else zero.
uniform vec3 ParallelRays;
// A pixel's width at distance d is x + y * d.
uniform vec2 PixelSize;

// xy is a point of the line, and z says to which side the strip's edge lies.
layout(location = 0) in vec3 VertexPosition;
// The unit direction across the line.
layout(location = 1) in vec3 VertexNormal;

out float offLine;

vec3 directionToEye(vec3 position) {
	return -normalize(ParallelRays == vec3(0.0) ? position : ParallelRays);
}

void main() {
	vec3 position = vec3(VertexPosition.xy, 0.0) - Eye;
	float pixel = PixelSize.x + PixelSize.y * length(position);
	vec3 toEye = directionToEye(position);
	float foreshortening = length(cross(toEye, VertexNormal));
	offLine = VertexPosition.z * min(1.5 * pixel / max(foreshortening, 1e-3), 0.5);
	// Moving along the line of sight wins over the ground without moving the line in the picture.
	position += VertexNormal * offLine;
	position += directionToEye(position) * pixel;
	gl_Position = ViewProjection * vec4(position, 1.0);
}
